//! Building and checking the site's own addresses.

use actix_web::HttpRequest;
use url::form_urlencoded::byte_serialize;

use crate::base::picture_files;

pub const SECOND_STEP: &str = "/signin/code";

pub fn picture(id: &str) -> String {
    format!("/pictures/{}", picture_files::name(id))
}

/// Text as a value in a query string.
pub fn encode(text: &str) -> String {
    byte_serialize(text.as_bytes()).collect()
}

pub fn sign_in(next: &str) -> String {
    returning("/signin", next)
}

pub fn second_step(next: &str) -> String {
    returning(SECOND_STEP, next)
}

pub fn sign_up(next: &str) -> String {
    returning("/signup", next)
}

fn returning(path: &str, next: &str) -> String {
    if next.is_empty() || next == "/" || is_step_of_getting_in(next) {
        path.to_owned()
    } else {
        format!("{path}?next={}", encode(next))
    }
}

/// Nobody is on the way to one of these.
pub fn is_step_of_getting_in(path: &str) -> bool {
    ["/sign", "/reset", "/setup", "/invitation"]
        .iter()
        .any(|step| path.starts_with(step))
}

/// The page above a form's address, such as `/settings` for `/settings/sessions/end`.
pub fn page_above(request: &HttpRequest) -> &str {
    let mut path = request.path();
    while let Some((parent, _)) = path.rsplit_once('/') {
        if request.resource_map().has_resource(parent) {
            return on_this_site(parent).unwrap_or("/");
        }
        path = parent;
    }
    "/"
}

/// `path`, unless a browser could read it as another site. Browsers take `\` for `/`, and skip tabs.
pub fn on_this_site(path: &str) -> Option<&str> {
    let is_plain = path.len() <= 2048
        && path
            .bytes()
            .all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    (is_plain && path.starts_with('/') && !path.starts_with("//")).then_some(path)
}
