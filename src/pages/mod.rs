//! Screens that span features.

pub mod admin;
pub mod home;
pub mod notifications;
pub mod profiles;
pub mod settings;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((home::view, notifications::view));
}
