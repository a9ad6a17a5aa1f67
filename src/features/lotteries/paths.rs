//! The addresses of a lottery's pages.

use std::fmt::Display;

use crate::web::urls;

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

pub fn redeem(code: &str) -> String {
    format!("/redeem?code={}", urls::encode(code))
}
