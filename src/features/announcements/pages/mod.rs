//! Announcing a note, following an announcement's link, and muting a place.

mod desk;
mod fans;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((fans::open, fans::set_muted));
    site.service((desk::view, desk::announce, desk::call_off, desk::send_trial));
}
