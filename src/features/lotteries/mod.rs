//! Prize lotteries, from draft to collected prize. `docs/lotteries.md` specifies the draw.

pub mod cards;
pub mod collect;
pub mod draw;
pub mod enter;
pub mod lottery;
pub mod pages;
pub mod plan;

pub use self::lottery::{Lottery, State};
