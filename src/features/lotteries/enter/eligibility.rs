//! A lottery's conditions, checked at entry and again at the close.

use std::collections::HashMap;

use diesel::prelude::*;

use super::{addresses, waivers};
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, roles};
use crate::features::follows::queries;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::entries::Standing;
use crate::features::lotteries::{ENTRANTS, Lottery};
use crate::features::places::team;
use crate::store::sql::conditions::{ColumnName, Condition, MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, entries};
use crate::store::sql::visibility::once_visible_row;
use crate::store::{Sql, Tx};

/// A condition that someone may meet at entry, and no longer at the close.
enum Bar {
    /// The host, its team, and the site's staff and admins.
    Team(Vec<DinerId>),
    RecentWinners {
        since: Moment,
    },
    NotFollowing(DinerSummary),
}

impl Bar {
    fn all_of(sql: &mut Sql, now: Moment, lottery: &Lottery) -> QueryResult<Vec<Self>> {
        let (host, conditions) = (lottery.plan.host, &lottery.plan.conditions);
        let mut bars = Vec::new();
        if conditions.bars_team {
            let mut barred = vec![host];
            barred.extend(
                team::members(sql, host)?
                    .iter()
                    .map(|(member, _)| member.id()),
            );
            barred.extend(roles::team(sql)?.iter().map(Diner::id));
            bars.push(Self::Team(barred));
        }
        if conditions.no_winners_within_days > 0 {
            let since = now - days(conditions.no_winners_within_days.into());
            bars.push(Self::RecentWinners { since });
        }
        if let Some(star) = waivers::required_follow(sql, lottery)? {
            bars.push(Self::NotFollowing(star));
        }
        Ok(bars)
    }

    /// The one rule, for a query whose `column` names a diner.
    fn keeps_out(&self, lottery: &Lottery, column: &'static str) -> Condition {
        match self {
            Self::Team(barred) => among(ColumnName::qualified(column), barred),
            Self::RecentWinners { since } => Condition::new(
                format!(
                    "EXISTS (SELECT 1 FROM awards won WHERE won.diner_id = {column} AND won.is_held = 1 AND won.created_at > ?)"
                ),
                vec![since.0],
            ),
            // Nobody can follow themselves.
            Self::NotFollowing(star) => among(ColumnName::qualified(column), &[star.id])
                .or_else(queries::is_fan_of(column, star.id))
                .or_else(waivers::has_one(column, lottery.id))
                .negated(),
        }
    }

    fn refusal(&self, lottery: &Lottery) -> EntryRefusal {
        match self {
            Self::Team(_) => EntryRefusal::OnTheTeam,
            Self::RecentWinners { .. } => EntryRefusal::RecentWinner {
                days: lottery.plan.conditions.no_winners_within_days,
            },
            Self::NotFollowing(star) if star.approves_fans => {
                EntryRefusal::MustBeApproved(star.clone())
            }
            Self::NotFollowing(star) => EntryRefusal::MustFollow(star.clone()),
        }
    }

    fn standing(&self) -> Standing {
        match self {
            Self::Team(_) => Standing::OnTheTeam,
            Self::RecentWinners { .. } => Standing::RecentWinner,
            Self::NotFollowing(_) => Standing::NotFollowing,
        }
    }
}

/// What keeps each of these diners out, if anything does.
pub fn obstacles(
    sql: &mut Sql,
    now: Moment,
    lottery: &Lottery,
    diners: &[Diner],
) -> Result<HashMap<DinerId, EntryRefusal>> {
    let ids: Vec<DinerId> = diners.iter().map(Diner::id).collect();
    let mut obstacles = HashMap::new();
    for bar in Bar::all_of(sql, now, lottery)? {
        let barred = diners::table
            .filter(among(diners::id, &ids))
            .filter(bar.keeps_out(lottery, "diners.id"))
            .select(diners::id);
        for diner in each_dialect!(sql, |sql| barred.load::<DinerId>(sql))? {
            obstacles
                .entry(diner)
                .or_insert_with(|| bar.refusal(lottery));
        }
    }
    for diner in diners {
        // A missing follow is named last, as it is the one that entering can mend.
        if matches!(
            obstacles.get(&diner.id()),
            None | Some(EntryRefusal::MustFollow(_))
        ) && let Some(obstacle) = obstacle_at_entry(sql, now, lottery, diner)?
        {
            obstacles.insert(diner.id(), obstacle);
        }
    }
    Ok(obstacles)
}

/// An account only gets older, and an address counts as it was at entry, so the close looks at neither.
fn obstacle_at_entry(
    sql: &mut Sql,
    now: Moment,
    lottery: &Lottery,
    diner: &Diner,
) -> QueryResult<Option<EntryRefusal>> {
    let conditions = &lottery.plan.conditions;
    let least_age = conditions.min_account_days;
    if least_age > 0 && now < diner.created_at + days(least_age.into()) {
        Ok(Some(EntryRefusal::AccountTooNew { days: least_age }))
    } else if conditions.needs_email {
        addresses::obstacle(sql, lottery.id, diner)
    } else {
        Ok(None)
    }
}

pub fn leave_out_the_ineligible(tx: &mut Tx, lottery: &Lottery) -> Result<()> {
    let of_lottery = entries::table.filter(entries::lottery_id.eq(lottery.id));
    let standing = of_lottery
        .filter(entries::standing.eq(Standing::Stands))
        .select(entries::diner_id);
    // MariaDB plans a SELECT well. For the same UPDATE, it would lock its way through every entry.
    let leave_out = |sql: &mut Sql, diners: Vec<DinerId>, reason: Standing| -> QueryResult<()> {
        for diners in diners.chunks(MAX_IDS) {
            diesel::update(of_lottery.filter(among(entries::diner_id, diners)))
                .set(entries::standing.eq(reason))
                .execute(sql)?;
        }
        Ok(())
    };

    let hidden = diners::table.filter(once_visible_row()).select(diners::id);
    let gone = standing
        .filter(entries::diner_id.eq_any(hidden))
        .load(tx.sql)?;
    leave_out(tx.sql, gone, Standing::AccountGone)?;
    for bar in Bar::all_of(tx.sql, tx.now, lottery)? {
        let barred = standing
            .filter(bar.keeps_out(lottery, "entries.diner_id"))
            .load(tx.sql)?;
        leave_out(tx.sql, barred, bar.standing())?;
    }

    let left_out = of_lottery
        .filter(entries::standing.gt(Standing::Stands))
        .select(entries::diner_id);
    tx.sets
        .remove(ENTRANTS.of(lottery.id), &left_out.load::<DinerId>(tx.sql)?);
    Ok(())
}
