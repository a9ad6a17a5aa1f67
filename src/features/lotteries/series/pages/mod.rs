//! The organiser's pages for a series.

mod repeat;
mod revise;
mod scope;
mod skip;

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        repeat::dates,
        repeat::repeat,
        skip::cancel_weeks,
        revise::form,
        revise::revise,
    ));
}
