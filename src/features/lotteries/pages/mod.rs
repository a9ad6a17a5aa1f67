//! The pages that show a lottery as a whole, in any state.

pub mod buttons;
pub mod desk;
pub mod lists;
pub mod lottery_page;
pub mod organisers_list;
pub mod version;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((buttons::enter, buttons::withdraw, buttons::ask_for_mail));
    site.service((
        lists::index,
        lists::all_open,
        lists::my_entries,
        lists::entrant_list,
        lists::left_out_list,
    ));
    site.service((
        organisers_list::index,
        organisers_list::cancel_held,
        desk::view,
        desk::poster,
        desk::upload_photo,
        desk::remove_photo,
        desk::cancel,
    ));
    site.service((lottery_page::view, lists::this_weeks));
}
