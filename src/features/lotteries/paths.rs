//! The addresses of a lottery's pages.

use std::fmt::Display;

pub fn lottery(id: impl Display) -> String {
    format!("/lotteries/{id}")
}

pub fn admin_lottery(id: impl Display) -> String {
    format!("/admin/lotteries/{id}")
}

pub fn guests(id: impl Display) -> String {
    format!("/admin/lotteries/{id}/guests")
}

pub fn stage(id: impl Display) -> String {
    format!("/admin/lotteries/{id}/draw")
}
