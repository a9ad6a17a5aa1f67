//! Getting in and out.

pub mod code_request;
mod details;
mod invitation;
mod offers;
pub mod proof;
mod recovery;
mod second_step;
mod sign_in;
mod sign_up;
pub mod signing_in;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        sign_in::form,
        sign_in::submit,
        sign_in::ask_for_code,
        sign_in::sign_out,
    ));
    site.service((offers::ask, offers::stop));
    site.service((second_step::form, second_step::submit));
    site.service((
        sign_up::form,
        sign_up::submit,
        sign_up::first_admin_form,
        sign_up::first_admin_submit,
    ));
    site.service((
        recovery::ask_form,
        recovery::ask,
        recovery::reset_form,
        recovery::reset,
    ));
    site.service((recovery::confirm_form, recovery::confirm));
    site.service((
        invitation::form,
        invitation::accept,
        sign_up::suggest_handle,
    ));
}
