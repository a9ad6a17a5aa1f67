//! The admins' pages for webhooks.

mod all;
mod one;

use actix_web::web::ServiceConfig;

/// A key in the encrypted cookie.
const NEW_SECRET: &str = "new_webhook_secret";

pub fn routes(site: &mut ServiceConfig) {
    site.service((all::view, all::add));
    site.service((one::view, one::choose_kinds, one::resend, one::act));
}
