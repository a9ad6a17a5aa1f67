//! Running the community. The organiser's pages are with the lotteries.

mod diners;
mod finding;
mod first_steps;
mod invitation_letter;
mod log;
mod mail;
mod member_sheet;
mod members;
mod overview;
mod paper_stamps;
mod requests;
mod site_access;
mod site_languages;
mod site_look;
mod site_pages;

use actix_web::web::ServiceConfig;

const MEMBERS_DESK: &str = "/admin/members";
const SITE_SETTINGS: &str = "/admin/site";

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        site_look::view,
        site_look::set_look,
        site_languages::choose,
        site_access::set_sign_ups,
        site_access::set_access,
        site_access::require_two_step,
        site_pages::page_form,
        site_pages::write_page,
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
    site.service((requests::erase, requests::stop_offers, requests::mail_data));
    site.service(paper_stamps::add);
    site.service((invitation_letter::view, invitation_letter::save));
    site.service((mail::view, mail::send_test, mail::resend, mail::set_pace));
    site.service((overview::view, log::view));
    site.service((
        finding::find,
        diners::view,
        diners::moderate,
        diners::set_role,
        diners::make_place,
        diners::uninvite,
        diners::issue_reset_link,
    ));
}
