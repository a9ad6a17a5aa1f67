//! What a lottery brought its host. Its cost grows with the entrants, so only the report's page asks.

use diesel::prelude::*;

use super::awards::{self, Claim};
use crate::base::error::Result;
use crate::features::lotteries::{ENTRANTS, Lottery};
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::store::sql::schema::{entries, follows};
use crate::store::sql::visibility::visible_in_bulk;

pub struct Report {
    pub entrants: u64,
    /// Entrants who first followed the host while the lottery was open.
    pub fans_gained: i64,
    pub fans_kept: i64,
    pub claimed: usize,
    pub waiting: usize,
    pub expired: usize,
}

pub fn of(db: &mut Reader, lottery: &Lottery) -> Result<Report> {
    let mut questions = Questions::default();
    let entrants = questions.count(ENTRANTS.of(lottery.id));

    let entered = entries::table.filter(entries::lottery_id.eq(lottery.id)).select(entries::diner_id);
    let (opened, closed) = (lottery.published_at.unwrap_or(db.now), lottery.closed_at.unwrap_or(db.now));
    let gained = follows::table
        .filter(follows::follow_diner_id.eq(lottery.plan.host).and(follows::diner_id.eq_any(entered)))
        .filter(follows::is_dated.and(follows::created_at.between(opened, closed)));
    let kept = gained.filter(follows::is_valid).filter(visible_in_bulk(follows::diner_id));

    let (awards, now) = (awards::held_in(db.sql, lottery.id)?, db.now);
    let count = |claim| awards.iter().filter(|award| award.claim(now) == claim).count();
    Ok(Report {
        entrants: db.ask(&questions)?[entrants],
        fans_gained: gained.count().get_result(db.sql)?,
        fans_kept: kept.count().get_result(db.sql)?,
        claimed: count(Claim::Claimed),
        waiting: count(Claim::Waiting),
        expired: count(Claim::Expired),
    })
}
