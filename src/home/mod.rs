//! The front page, for guests and for diners, and a diner's notifications.

mod front;
mod news;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((front::view, news::view));
}
