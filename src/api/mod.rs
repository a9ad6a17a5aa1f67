//! JSON for other programs: the pages' verbs, with no rule of its own. `docs/api.md` is its manual.

mod access;
mod diners;
mod list;
mod lotteries;
mod openapi;
mod problem;
mod site;
mod till;
mod writing;

use actix_web::middleware::from_fn;
use actix_web::web::{self, PayloadConfig, ServiceConfig, resource};

const ROOT: &str = "/api/v1";
const MAX_BODY_BYTES: usize = 4096;

pub fn routes(site: &mut ServiceConfig) {
    let with_a_key = web::scope("")
        .configure(routes_with_a_key)
        .wrap(from_fn(access::recognise));
    site.service(
        web::scope(ROOT)
            .app_data(PayloadConfig::new(MAX_BODY_BYTES))
            .service(resource("/openapi.json").get(openapi::serve))
            .service(with_a_key)
            .wrap(from_fn(problem::explain)),
    );
}

/// A handler's permission is the kind of key that it takes.
fn routes_with_a_key(api: &mut ServiceConfig) {
    api.service((
        resource("/diners/{handle}").get(diners::get_diner),
        resource("/diners/{handle}/{list}").get(diners::list_diners),
        resource("/suggestions").get(diners::list_suggestions),
        resource("/following/{handle}")
            .put(diners::follow)
            .delete(diners::unfollow),
    ));
    api.service((
        resource("/lotteries").get(lotteries::list_lotteries),
        resource("/lotteries/{id}").get(lotteries::get_lottery),
        resource("/lotteries/{id}/entrants").get(lotteries::list_entrants),
        resource("/lotteries/{id}/winners").get(lotteries::list_winners),
        resource("/lotteries/{id}/entry")
            .put(lotteries::enter)
            .delete(lotteries::withdraw),
    ));
    api.service((
        resource("/visit-codes").post(till::make_visit_code),
        resource("/visit-codes/{receipt}").delete(till::void_visit_code),
        resource("/vouchers/{code}").get(till::get_voucher),
        resource("/vouchers/{code}/redemption").post(till::redeem_voucher),
    ));
    api.service((
        resource("/members").get(site::list_members),
        resource("/members/{id}").get(site::get_member),
        resource("/events").get(site::list_events),
    ));
}
