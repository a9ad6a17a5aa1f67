//! The stage, the proof and the record.

pub mod proof;
pub mod record_files;
pub mod scenery;
pub mod stage;
pub mod steps;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        proof::view,
        record_files::rules_file,
        record_files::entrants_file,
        record_files::proof_file,
    ));
    site.service((
        steps::close,
        steps::draw,
        steps::reveal,
        steps::show_everyone,
        steps::rehearse,
        steps::replace,
    ));
    site.service((stage::view, scenery::view, scenery::change));
}
