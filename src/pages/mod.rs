//! Screens that span features.

pub mod admin;
pub mod home;
mod installing;
pub mod joining;
pub mod mailed_data;
pub mod notifications;
pub mod profiles;
pub mod public;
pub mod search;
pub mod settings;
pub mod visit;
pub mod wallet;

use actix_web::web::ServiceConfig;

use crate::services::feature::Feature;

pub static FEATURE: Feature = Feature {
    routes,
    resumable: &[visit::VISIT],
    ..Feature::EMPTY
};

fn routes(site: &mut ServiceConfig) {
    site.configure(profiles::routes).service((
        home::view,
        home::view_feed,
        notifications::view,
        notifications::mark_all_read,
    ));
    site.service((public::serve_picture, public::site_page, public::robots));
    site.service((search::everything, search::only_notes));
    site.service((mailed_data::view, mailed_data::fetch));
    site.service((visit::view, visit::count, wallet::view));
    site.configure(joining::routes)
        .configure(installing::routes)
        .configure(settings::routes)
        .configure(admin::routes);
}
