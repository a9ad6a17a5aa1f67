//! The organiser's pages for a guest list.

pub mod handouts;
pub mod list_page;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        list_page::view,
        list_page::replace,
        list_page::erase,
        handouts::view,
    ));
}
