//! A lottery's conditions, checked at entry and again at the close.

use std::collections::HashMap;

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use super::addresses;
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, Role, diner, roles};
use crate::features::follows::graph;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::entries::Standing;
use crate::features::lotteries::{ENTRANTS, Lottery};
use crate::features::places::team;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{awards, diners, entries, follow_waivers, follows};
use crate::store::sql::visibility::once_visible_row;
use crate::store::{Sql, Tx};

/// What keeps each of these diners out, if anything does.
pub fn obstacles(
    sql: &mut Sql,
    now: Moment,
    lottery: &Lottery,
    diners: &[Diner],
) -> Result<HashMap<DinerId, EntryRefusal>> {
    let facts = Facts::load(
        sql,
        now,
        lottery,
        &Vec::from_iter(diners.iter().map(Diner::id)),
    )?;
    let mut obstacles = HashMap::new();
    for diner in diners {
        obstacles.extend(
            facts
                .obstacle(sql, now, lottery, diner)?
                .map(|obstacle| (diner.id(), obstacle)),
        );
    }
    Ok(obstacles)
}

/// About some diners, as far as the lottery's conditions ask.
#[derive(Default)]
struct Facts {
    /// With the host.
    hosts_team: Vec<DinerId>,
    recent_winners: Vec<Option<DinerId>>,
    must_follow: Option<DinerSummary>,
    /// They follow that diner, or need not.
    fans: Vec<DinerId>,
}

impl Facts {
    fn load(sql: &mut Sql, now: Moment, lottery: &Lottery, diners: &[DinerId]) -> Result<Self> {
        let mut facts = Self {
            must_follow: required_follow(sql, lottery)?,
            ..Self::default()
        };
        if lottery.plan.conditions.bars_team {
            let members = team::members(sql, lottery.plan.host)?;
            facts.hosts_team = members
                .iter()
                .map(|(member, _)| member.id())
                .chain([lottery.plan.host])
                .collect();
        }
        if let Some(since) = winners_barred_since(lottery, now) {
            facts.recent_winners = wins_since(since)
                .filter(among(awards::diner_id, diners))
                .select(awards::diner_id)
                .load(sql)?;
        }
        if let Some(star) = &facts.must_follow {
            // Nobody can follow themselves.
            facts.fans = [
                graph::fans_among(sql, star.id, diners)?,
                waived_among(sql, lottery.id, diners)?,
                vec![star.id],
            ]
            .concat();
        }
        Ok(facts)
    }

    /// A missing follow comes last, as it is the one that entering can mend.
    fn obstacle(
        &self,
        sql: &mut Sql,
        now: Moment,
        lottery: &Lottery,
        diner: &Diner,
    ) -> Result<Option<EntryRefusal>> {
        let conditions = &lottery.plan.conditions;
        if conditions.bars_team
            && (diner.role > Role::Diner || self.hosts_team.contains(&diner.id()))
        {
            return Ok(Some(EntryRefusal::OnTheTeam));
        }
        if conditions.min_account_days > 0
            && now < diner.created_at + days(conditions.min_account_days.into())
        {
            return Ok(Some(EntryRefusal::AccountTooNew {
                days: conditions.min_account_days,
            }));
        }
        if self.recent_winners.contains(&Some(diner.id())) {
            return Ok(Some(EntryRefusal::RecentWinner {
                days: conditions.no_winners_within_days,
            }));
        }
        if conditions.needs_email
            && let Some(obstacle) = addresses::obstacle(sql, lottery.id, diner)?
        {
            return Ok(Some(obstacle));
        }
        Ok(self
            .must_follow
            .clone()
            .filter(|_| !self.fans.contains(&diner.id()))
            .map(EntryRefusal::MustFollow))
    }
}

/// The condition lapses while that diner is suspended or deleted, since nobody could meet it.
pub fn required_follow(sql: &mut Sql, lottery: &Lottery) -> QueryResult<Option<DinerSummary>> {
    let star = lottery
        .plan
        .conditions
        .must_follow
        .map(|id| diner::get(sql, id))
        .transpose()?;
    Ok(star.filter(Diner::is_active).map(|star| star.summary))
}

/// An entry that is made while the condition has lapsed stays free of it, also once that diner is restored.
pub fn waive_if_lapsed(tx: &mut Tx, lottery: &Lottery, diners: &[DinerId]) -> QueryResult<()> {
    if lottery.plan.conditions.must_follow.is_some() && required_follow(tx.sql, lottery)?.is_none()
    {
        let rows = Vec::from_iter(diners.iter().map(|diner| {
            (
                follow_waivers::lottery_id.eq(lottery.id),
                follow_waivers::diner_id.eq(*diner),
            )
        }));
        each_dialect!(tx.sql, |sql| diesel::insert_into(follow_waivers::table)
            .values(rows)
            .execute(sql))?;
    }
    Ok(())
}

pub fn waived_among(
    sql: &mut Sql,
    lottery: LotteryId,
    diners: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    let waivers = follow_waivers::table.filter(follow_waivers::lottery_id.eq(lottery));
    waivers
        .filter(among(follow_waivers::diner_id, diners))
        .select(follow_waivers::diner_id)
        .load(sql)
}

pub fn end_waiver(tx: &mut Tx, lottery: LotteryId, diner: DinerId) -> QueryResult<()> {
    diesel::delete(follow_waivers::table.find((lottery, diner))).execute(tx.sql)?;
    Ok(())
}

pub fn erase_waivers(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(follow_waivers::table.filter(follow_waivers::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}

/// An account only gets older, and an address counts as it was at entry, so neither needs a second look.
pub fn leave_out_the_ineligible(tx: &mut Tx, lottery: &Lottery) -> Result<()> {
    let of_lottery = entries::table.filter(entries::lottery_id.eq(lottery.id));
    let standing = || {
        of_lottery
            .filter(entries::standing.eq(Standing::Stands))
            .select(entries::diner_id)
    };
    // MariaDB plans a SELECT well. For the same UPDATE, it would lock its way through every entry.
    let leave_out = |sql: &mut Sql, diners: Vec<DinerId>, reason: Standing| {
        diners.chunks(MAX_IDS).try_for_each(|diners| {
            diesel::update(of_lottery.filter(among(entries::diner_id, diners)))
                .set(entries::standing.eq(reason))
                .execute(sql)
                .map(drop)
        })
    };

    let gone = diners::table.filter(once_visible_row()).select(diners::id);
    let left_out = standing()
        .filter(entries::diner_id.eq_any(gone))
        .load(tx.sql)?;
    leave_out(tx.sql, left_out, Standing::AccountGone)?;
    if lottery.plan.conditions.bars_team {
        let of_host = team::members(tx.sql, lottery.plan.host)?
            .into_iter()
            .map(|(member, _)| member);
        let barred = Vec::from_iter(
            of_host
                .chain(roles::team(tx.sql)?)
                .map(|member| member.id()),
        );
        let left_out = standing()
            .filter(among(entries::diner_id, &barred))
            .load(tx.sql)?;
        leave_out(tx.sql, left_out, Standing::OnTheTeam)?;
    }
    if let Some(star) = required_follow(tx.sql, lottery)? {
        let pair = follows::diner_id
            .eq(entries::diner_id)
            .and(follows::follow_diner_id.eq(star.id));
        let waived = follow_waivers::table.filter(follow_waivers::lottery_id.eq(lottery.id));
        let left_out = standing()
            .filter(entries::diner_id.ne(star.id))
            .filter(entries::diner_id.ne_all(waived.select(follow_waivers::diner_id)))
            .filter(not(exists(
                follows::table.filter(pair).filter(follows::is_valid),
            )))
            .load(tx.sql)?;
        leave_out(tx.sql, left_out, Standing::NotFollowing)?;
    }
    if let Some(since) = winners_barred_since(lottery, tx.now) {
        let left_out = standing()
            .filter(
                entries::diner_id
                    .nullable()
                    .eq_any(wins_since(since).select(awards::diner_id)),
            )
            .load(tx.sql)?;
        leave_out(tx.sql, left_out, Standing::RecentWinner)?;
    }

    let left_out = of_lottery
        .filter(entries::standing.gt(Standing::Stands))
        .select(entries::diner_id);
    tx.sets
        .remove(ENTRANTS.of(lottery.id), &left_out.load::<DinerId>(tx.sql)?);
    Ok(())
}

fn winners_barred_since(lottery: &Lottery, now: Moment) -> Option<Moment> {
    let within = lottery.plan.conditions.no_winners_within_days;
    (within > 0).then(|| now - days(within.into()))
}

#[diesel::dsl::auto_type]
fn wins_since(since: Moment) -> _ {
    awards::table
        .filter(awards::is_held)
        .filter(awards::created_at.gt(since))
}
