//! The list of places, and the pages on which they are run.

pub mod directory;
pub mod form;
pub mod manage;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        directory::view,
        manage::index,
        manage::create,
        manage::view,
        manage::edit,
    ));
    site.service((manage::appoint, manage::table_card));
}
