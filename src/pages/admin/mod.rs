//! Running the community. The organiser's pages are with the lotteries.

mod diners;
mod log;
mod overview;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((overview::view, overview::set_sign_ups, log::view));
    site.service((
        diners::find,
        diners::view,
        diners::moderate,
        diners::set_role,
        diners::issue_reset_link,
    ));
}
