//! Announcing a note, following an announcement's link, and muting a place.

mod desk;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((desk::view, desk::announce, desk::call_off, desk::send_trial));
}
