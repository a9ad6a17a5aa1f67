//! The addresses that code redirects and links to.

use std::fmt::Display;

use url::form_urlencoded::byte_serialize;

pub fn diner(handle: &str) -> String {
    format!("/diners/{handle}")
}

pub fn lottery(id: impl Display) -> String {
    format!("/lotteries/{id}")
}

pub fn admin_lottery(id: impl Display) -> String {
    format!("/admin/lotteries/{id}")
}

pub fn stage(id: impl Display) -> String {
    format!("/admin/lotteries/{id}/draw")
}

pub fn picture(id: &str) -> String {
    format!("/pictures/{id}.jpg")
}

pub fn redeem(code: &str) -> String {
    format!("/redeem?code={}", encode(code))
}

/// Text as a value in a query string.
pub fn encode(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}

pub fn sign_in(next: &str) -> String {
    returning("/signin", next)
}

pub fn sign_up(next: &str) -> String {
    returning("/signup", next)
}

fn returning(path: &str, next: &str) -> String {
    // Nobody is on the way to the front page, or to another step of getting in.
    let is_nowhere =
        ["", "/"].contains(&next) || ["/sign", "/reset", "/setup"].iter().any(|step| next.starts_with(step));
    if is_nowhere { path.to_owned() } else { format!("{path}?next={}", encode(next)) }
}

/// `path`, unless a browser could read it as another site. Browsers take `\` for `/`, and skip tabs.
pub fn on_this_site(path: &str) -> Option<&str> {
    let is_plain = path.len() <= 2048 && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (is_plain && path.starts_with('/') && !path.starts_with("//")).then_some(path)
}
