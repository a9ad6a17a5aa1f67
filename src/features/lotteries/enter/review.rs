//! The organiser's look over the entries: which share a browser, and striking one.

use std::collections::HashMap;

use diesel::dsl::count_star;
use diesel::prelude::*;

use super::withdrawing;
use crate::base::error::{InField, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::accounts::{Handle, diner};
use crate::features::arrivals::arrival::{self, Arrival};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::entries::{self, Entry, Standing};
use crate::features::lotteries::rows::lottery;
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::entries as rows;
use crate::store::{Sql, Tx};

const MOST_BROWSERS: i64 = 50;
const MOST_SHOWN_OF_ONE: i64 = 50;

/// A browser that made several entries.
pub struct SharedBrowser {
    pub count: i64,
    /// The first few.
    pub entries: Vec<Entry>,
}

/// Those with the most entries first.
pub fn shared_browsers(sql: &mut Sql, id: LotteryId) -> QueryResult<Vec<SharedBrowser>> {
    let marked = rows::table
        .filter(rows::lottery_id.eq(id))
        .filter(rows::browser.is_not_null());
    let shared = marked
        .group_by(rows::browser)
        .having(count_star().gt(1))
        .select((rows::browser, count_star()));
    let counts: Vec<(Option<i64>, i64)> = shared
        .order((count_star().desc(), rows::browser))
        .limit(MOST_BROWSERS)
        .load(sql)?;
    let with_entries = |(browser, count): (Option<i64>, i64)| {
        // Those that still stand come first, so that striking some brings up the rest.
        let its_own = marked
            .filter(rows::browser.eq(browser))
            .order((rows::standing, rows::created_at));
        let entries = its_own
            .limit(MOST_SHOWN_OF_ONE)
            .select(Entry::as_select())
            .load(sql)?;
        Ok(SharedBrowser { count, entries })
    };
    counts.into_iter().map(with_entries).collect()
}

/// Who brought each of these entrants, if that earns chances here.
pub fn inviters(
    sql: &mut Sql,
    lottery: &Lottery,
    browsers: &[SharedBrowser],
) -> QueryResult<HashMap<DinerId, DinerSummary>> {
    if lottery.plan.conditions.most_friend_chances == 0 {
        return Ok(HashMap::new());
    }
    let entrants: Vec<_> = browsers
        .iter()
        .flat_map(|browser| &browser.entries)
        .map(|entry| entry.diner_id)
        .collect();
    let arrivals = arrival::of_each(sql, &entrants)?;
    let summaries = Summaries::load(
        sql,
        arrivals.values().filter_map(|arrival| arrival.brought_by),
    )?;
    let with_inviter =
        |(friend, arrival): (DinerId, Arrival)| Some((friend, summaries.get(arrival.brought_by?)?));
    Ok(arrivals.into_iter().filter_map(with_inviter).collect())
}

pub fn strike(
    tx: &mut Tx,
    id: LotteryId,
    handle: &Handle,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    lottery::with_open_list(tx.sql, id)?;
    let entry = match diner::find(tx.sql, handle)? {
        Some(diner) => entries::find(tx.sql, id, diner.id())?,
        None => None,
    };
    let entry = entry
        .ok_or(message("problem-no-such-entry"))
        .in_field("handle")?;
    if entry.standing == Standing::Struck {
        return Ok(());
    }
    let struck = (
        rows::standing.eq(Standing::Struck),
        rows::strike_reason.eq(reason),
    );
    diesel::update(rows::table.find((id, entry.diner_id)))
        .set(struck)
        .execute(tx.sql)?;
    withdrawing::take_out_of_counts(tx, &entry)?;
    tx.announce(&[Event::EntryStruck {
        lottery: id,
        diner: entry.diner_id,
    }])?;
    audit::act("audit-struck")
        .on_lottery(id)
        .on_diner(entry.diner_id)
        .because(reason)
        .record(tx, actor)
}
