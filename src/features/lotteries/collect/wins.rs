//! Awards as a diner's pages show them: each with its lottery.

use diesel::dsl::{max, min};
use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::follows::queries;
use crate::features::lotteries::rows::awards::Award;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::{Lottery, State};
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{awards, lotteries};
use crate::store::{Reader, Sql};

const LOTTERIES_SEARCHED: i64 = 16;

/// An award with the lottery that it came from.
pub struct Win {
    pub award: Award,
    pub lottery: Lottery,
}

impl Win {
    pub fn prize(&self) -> &str {
        self.lottery.plan.prize_name(self.award.prize)
    }
}

pub fn of_diner(sql: &mut Sql, diner: DinerId, limit: i64) -> Result<Vec<Win>> {
    let held = awards::table
        .filter(awards::diner_id.eq(diner))
        .filter(awards::is_held);
    let awards = each_dialect!(sql, |sql| {
        held.order(awards::id.desc())
            .limit(limit)
            .select(Award::as_select())
            .load(sql)
    })?;
    with_lotteries(sql, awards)
}

/// Leaves out wins in unlisted lotteries, which a page that anyone sees must not name.
pub fn listed(mut wins: Vec<Win>) -> Vec<Win> {
    wins.retain(|win| !win.lottery.plan.is_unlisted);
    wins
}

/// Of each of the latest lotteries, up to two awards to people whom `me` follows. The newest come first.
pub fn of_followed(sql: &mut Sql, me: DinerId) -> QueryResult<Vec<Award>> {
    let drawn = lotteries::table
        .filter(lotteries::state.eq(State::Drawn))
        .filter(lotteries::is_unlisted.eq(false));
    let latest: Vec<LotteryId> = drawn
        .order(lotteries::closes_at.desc())
        .limit(LOTTERIES_SEARCHED)
        .select(lotteries::id)
        .load(sql)?;
    if latest.is_empty() {
        return Ok(Vec::new());
    }
    let is_followed = queries::is_followed_by("awards.diner_id", me);
    let ends: Vec<(Option<i64>, Option<i64>)> = awards::table
        .filter(among(awards::lottery_id, &latest))
        .filter(awards::is_held.and(is_followed))
        .group_by(awards::lottery_id)
        .select((min(awards::id), max(awards::id)))
        .load(sql)?;
    let ids: Vec<_> = ends
        .into_iter()
        .flat_map(|(first, last)| [first, last])
        .flatten()
        .collect();
    awards::table
        .filter(among(awards::id, &ids))
        .order(awards::id.desc())
        .select(Award::as_select())
        .load(sql)
}

pub fn with_lotteries(sql: &mut Sql, awards: Vec<Award>) -> Result<Vec<Win>> {
    let lotteries = lottery::by_id(sql, awards.iter().map(|award| award.lottery_id))?;
    Ok(awards
        .into_iter()
        .filter_map(|award| {
            Some(Win {
                lottery: lotteries.get(&award.lottery_id)?.clone(),
                award,
            })
        })
        .collect())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let to_json = |win: Win| {
        json!({
            "lottery": win.lottery.id,
            "title": win.lottery.plan.title,
            "prize": win.prize(),
            "claimed_at": win.award.claimed_at.map(Moment::timestamp),
        })
    };
    Ok(
        json!({"wins": of_diner(db.sql, diner, i64::MAX)?.into_iter().map(to_json).collect::<Value>()}),
    )
}
