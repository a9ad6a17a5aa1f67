//! Lotteries whose automatic draws could share a winner.

use jiff::SignedDuration;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::features::lotteries::rows::selection::Selection;
use crate::features::lotteries::{Lottery, State};
use crate::store::Sql;

/// Longer than an automatic draw takes, with its wait for drand.
const CLASH: SignedDuration = SignedDuration::from_mins(10);

/// When another lottery closes that could share a winner with this one, though both bar recent winners.
/// A win counts from its reveal, so the one that closes second may not yet see the first one's.
pub fn closing_time(sql: &mut Sql, lottery: &Lottery) -> Result<Option<Moment>> {
    let could_clash = |lottery: &Lottery| {
        lottery.state <= State::Open
            && lottery.plan.auto_draw
            && lottery.plan.conditions.no_winners_within_days > 0
    };
    if !could_clash(lottery) {
        return Ok(None);
    }
    let closes_at = lottery.plan.closes_at;
    let near = Selection::within(&Reach::WholeSite).closing_between(
        sql,
        closes_at - CLASH,
        closes_at + CLASH,
    )?;
    let other = near
        .iter()
        .find(|other| other.id != lottery.id && could_clash(other));
    Ok(other.map(|other| other.plan.closes_at))
}
