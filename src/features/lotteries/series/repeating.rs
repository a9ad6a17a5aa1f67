//! Publishing the coming weeks of a lottery. Each gets its own secret.

use std::collections::BTreeMap;

use super::calendar::{Calendar, Slot, Week};
use super::{revising, weeks};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::plan::drafts;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::lottery;
use crate::services::audit::Actor;
use crate::store::{Sql, Tx};
use crate::web::site::Site;

pub const MOST_WEEKS: u32 = 26;
/// They are all made under the write lock.
const MOST_AT_ONCE: usize = 300;

pub struct Repetition {
    pub weeks: Wanted,
    /// Places besides the original's host.
    pub also_at: Vec<DinerId>,
}

pub enum Wanted {
    /// So many new weeks. One that was cancelled or left out stays so.
    Next(usize),
    /// The hosts that are to have each week, by how many weeks after the original it comes.
    Chosen(BTreeMap<i64, Vec<DinerId>>),
}

/// A lottery that can be repeated.
pub fn original(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let original = lottery::requested(sql, id)?;
    original.ensure_not_superseded()?;
    if original.is_draft() {
        return Err(StepRefusal::NotPublished.into());
    }
    if original.plan.has_guests() {
        return Err(StepRefusal::RepeatedBanquet.into());
    }
    Ok(original)
}

/// Gives how many lotteries it published.
pub fn repeat(
    tx: &mut Tx,
    id: LotteryId,
    repetition: &Repetition,
    site: &Site,
    actor: Actor,
) -> Result<usize> {
    let original = original(tx.sql, id)?;
    let calendar = Calendar::load(tx.sql, tx.now, site, &original, &repetition.also_at)?;
    let slots = slots(&calendar, &repetition.weeks)?;
    ensure_few_enough(slots.len())?;
    let series = original.series_id.or(Some(id));
    weeks::join(tx, id, series, original.series_week)?;
    for (number, slot) in &slots {
        if let Some(skipped) = &slot.to_restore {
            revising::replace(tx, skipped, &slot.plan, actor)?;
            continue;
        }
        let week = drafts::draft_like(tx, &original, &slot.plan, actor)?;
        weeks::join(tx, week, series, original.series_week + number)?;
        drafts::publish(tx, week, actor)?;
    }
    Ok(slots.len())
}

pub fn ensure_few_enough(lotteries: usize) -> Result<()> {
    if lotteries > MOST_AT_ONCE {
        return Err(Error::invalid(
            "weeks",
            message("problem-too-many-weeks").number(MOST_AT_ONCE),
        ));
    }
    Ok(())
}

/// Each with its week's number.
fn slots(calendar: &Calendar, wanted: &Wanted) -> Result<Vec<(i64, Slot)>> {
    let mut slots = Vec::new();
    match wanted {
        Wanted::Next(count) => {
            for week in calendar.weeks(*count)?.into_iter().filter(Week::is_new) {
                let new = week.slots.into_iter().filter(|slot| !slot.was_skipped);
                slots.extend(new.map(|slot| (week.number, slot)));
            }
        }
        Wanted::Chosen(weeks) => {
            for (&number, hosts) in weeks {
                let open = calendar.week(number)?.slots.into_iter();
                let chosen = open.filter(|slot| hosts.contains(&slot.plan.host));
                slots.extend(chosen.map(|slot| (number, slot)));
            }
        }
    }
    Ok(slots)
}
