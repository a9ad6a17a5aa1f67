//! The pages of lotteries: for diners, for the organiser and for staff.

mod board;
mod downloads;
mod entering;
mod lists;
mod lottery_page;
mod organiser;
mod planning;
mod proof;
mod redeem;
mod stage;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((entering::enter, entering::withdraw, entering::ask_for_mail));
    site.service((
        lists::index,
        lists::my_entries,
        lottery_page::view,
        lists::entrant_list,
        lists::left_out_list,
    ));
    site.service((proof::view, downloads::rules_file, downloads::entrants_file, downloads::proof_file));
    site.service((downloads::entrants_sheet, downloads::winners_sheet, redeem::look_up, redeem::confirm));
    site.service((
        planning::new_form,
        planning::create,
        planning::edit_form,
        planning::edit,
        planning::duplicate,
    ));
    site.service((
        organiser::index,
        organiser::view,
        organiser::view_report,
        organiser::poster,
        organiser::upload_photo,
    ));
    site.service((organiser::publish, organiser::discard, organiser::cancel));
    site.service((
        stage::view,
        stage::close,
        stage::draw,
        stage::reveal_prize,
        stage::rehearse,
        stage::replace,
    ));
}
