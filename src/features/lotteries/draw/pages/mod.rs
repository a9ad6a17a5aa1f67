//! The stage, the proof and the record.

pub mod proof;
pub mod record_files;
pub mod stage;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        proof::view,
        record_files::rules_file,
        record_files::entrants_file,
        record_files::proof_file,
    ));
    site.service((
        stage::view,
        stage::close,
        stage::draw,
        stage::reveal_prize,
        stage::rehearse,
        stage::replace,
    ));
}
