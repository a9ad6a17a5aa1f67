//! The organiser's pages for codes and entries.

pub mod codes_page;
pub mod review_page;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        codes_page::view,
        codes_page::issue,
        codes_page::slips,
        codes_page::sheet,
    ));
    site.service((review_page::view, review_page::strike));
}
