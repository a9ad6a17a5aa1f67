//! The pages on which a place runs its cards, codes and visits.

mod access;
mod card_form;
mod cards_page;
mod codes_page;
mod till;
mod visits_page;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        cards_page::index,
        cards_page::create,
        cards_page::view,
        cards_page::change,
        cards_page::end,
    ));
    site.service((
        codes_page::view,
        codes_page::make,
        codes_page::void,
        codes_page::slips,
        codes_page::sheet,
    ));
    site.service((visits_page::view, visits_page::void));
    site.service((till::view, till::poll));
}
