//! Prize lotteries, from draft to collected prize. `docs/lotteries.md` specifies the draw.

pub mod awards;
pub mod beacon;
pub mod cards;
pub mod draw;
pub mod eligibility;
pub mod entrant_list;
pub mod entries;
pub mod lifecycle;
pub mod lottery;
pub mod pages;
pub mod plan;
pub mod record;
pub mod report;
pub mod results;
pub mod verify;
pub mod winner_mail;

pub use self::lottery::{Lottery, State};
