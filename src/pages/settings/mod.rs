//! What a diner may change about their own account.

mod news;
mod page;
mod profile;
mod security;
mod two_step;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((news::view, news::subscribe, news::set_offers));
    site.service((
        page::view,
        page::view_blocks,
        profile::edit,
        profile::upload_avatar,
        profile::remove_avatar,
    ));
    site.service((
        profile::privacy,
        profile::change_handle,
        security::ask_for_code,
        security::change_password,
        security::change_email,
        security::end_sessions,
    ));
    site.service((
        two_step::view,
        two_step::save_codes,
        two_step::turn_on,
        two_step::alter,
    ));
    site.service((security::download_my_data, security::delete));
}
