//! The organiser's pages for a series.

mod repeat;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((repeat::dates, repeat::repeat));
}
