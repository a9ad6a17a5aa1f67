//! Prize lotteries, from draft to collected prize. `docs/lotteries.md` specifies the draw.

pub mod board;
pub mod cards;
pub mod collect;
pub mod draw;
pub mod enter;
pub mod lottery;
pub mod pages;
pub mod plan;
pub mod refusal;

pub use self::lottery::{Lottery, State};

use actix_web::web::ServiceConfig;

pub fn routes(site: &mut ServiceConfig) {
    // `/admin/lotteries/new` must be tried before `/admin/lotteries/{id}`.
    site.configure(enter::pages::routes).configure(plan::pages::routes).configure(pages::routes);
    site.configure(draw::pages::routes).configure(collect::pages::routes);
}
