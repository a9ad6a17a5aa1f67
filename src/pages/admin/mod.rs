//! Running the community. The organiser's pages are with the lotteries.

mod diners;
mod log;
mod mail;
mod member_sheet;
mod members;
mod overview;
pub mod site;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        site::view,
        site::set_look,
        site::set_access,
        site::require_two_step,
        site::page_form,
        site::write_page,
    ));
    site.service((
        members::view,
        members::upload,
        members::download_all,
        members::download_links,
        members::mail,
        members::stop_mail,
    ));
    site.service((
        member_sheet::view,
        member_sheet::start,
        member_sheet::discard,
    ));
    site.service((mail::view, mail::send_test, mail::resend));
    site.service((overview::view, overview::set_sign_ups, log::view));
    site.service((
        diners::find,
        diners::view,
        diners::moderate,
        diners::set_role,
        diners::make_place,
        diners::uninvite,
        diners::issue_reset_link,
    ));
}
