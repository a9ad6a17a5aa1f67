//! A diner as others see them: the profile, its lists, and the directory.

mod directory;
mod header;
mod list;
mod notes;
mod photos;
mod profile;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        profile::view,
        list::view,
        notes::view,
        photos::view,
        profile::view_qr,
        directory::view,
    ));
}
