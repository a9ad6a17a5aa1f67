//! Changing weeks that have yet to open. Published rules never change, so each gives way to a new lottery.

use diesel::prelude::*;

use super::weeks::{self, LaterWeeks, Scope};
use crate::base::error::Result;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::enter::visit_codes;
use crate::features::lotteries::plan::drafts;
use crate::features::lotteries::proof::record::Prize;
use crate::features::lotteries::rows::plan::Plan;
use crate::features::lotteries::rows::{guest_list, stage_pictures};
use crate::services::audit::Actor;
use crate::store::Tx;
use crate::store::sql::schema::lotteries;

/// What is `None` stays as each week has it.
#[derive(Clone)]
pub struct Changes {
    pub title: Option<String>,
    pub description: Option<String>,
    pub terms: Option<String>,
    pub prizes: Option<Vec<Prize>>,
    /// The prizes that those were edited from. One that was not edited stays as each week has it.
    pub prizes_before: Vec<Prize>,
}

impl Changes {
    /// Without those that this plan has already.
    pub fn new_to(self, plan: &Plan) -> Self {
        Self {
            title: self.title.filter(|title| *title != plan.title),
            description: self.description.filter(|text| *text != plan.description),
            terms: self.terms.filter(|terms| *terms != plan.terms),
            prizes: self.prizes.filter(|prizes| *prizes != plan.prizes),
            prizes_before: plan.prizes.clone(),
        }
    }

    fn applied_to(self, plan: Plan) -> Plan {
        let has_same_rows = self.prizes_before.len() == plan.prizes.len();
        let own_if_unedited =
            |prize: Prize| match self.prizes_before.iter().position(|old| *old == prize) {
                Some(row) if has_same_rows => plan.prizes[row].clone(),
                _ => prize,
            };
        let prizes = self
            .prizes
            .map(|prizes| prizes.into_iter().map(own_if_unedited).collect());
        Plan {
            title: self.title.unwrap_or(plan.title),
            description: self.description.unwrap_or(plan.description),
            terms: self.terms.unwrap_or(plan.terms),
            prizes: prizes.unwrap_or(plan.prizes),
            ..plan
        }
    }
}

/// Gives how many lotteries it changed.
pub fn revise(
    tx: &mut Tx,
    weeks: &LaterWeeks,
    scope: &Scope,
    changes: &Changes,
    actor: Actor,
) -> Result<usize> {
    let mut changed = 0;
    for week in weeks.within(scope) {
        let plan = changes.clone().applied_to(week.plan.clone());
        if plan != week.plan {
            replace(tx, week, &plan, actor)?;
            changed += 1;
        }
    }
    Ok(changed)
}

/// The new lottery takes over all that may have been printed. The entry code is part of the plan.
pub fn replace(tx: &mut Tx, old: &Lottery, plan: &Plan, actor: Actor) -> Result<()> {
    let new = drafts::draft_like(tx, old, plan, actor)?;
    stage_pictures::follow_prizes(tx, new, &old.plan.prizes, &plan.prizes)?;
    visit_codes::hand_over(tx, old.id, new)?;
    guest_list::hand_over(tx, old.id, new)?;
    weeks::join(tx, new, old.series_id, old.series_week)?;
    drafts::publish_in_place_of(tx, new, old, actor)?;
    closing::cancel(tx, old.id, "", actor)?;

    // Its own forerunners too, so that every old page is one step from the present one.
    let superseded = lotteries::table
        .filter(lotteries::host_id.eq(old.plan.host))
        .filter(
            lotteries::id
                .eq(old.id)
                .nullable()
                .or(lotteries::successor_id.eq(old.id)),
        );
    diesel::update(superseded)
        .set(lotteries::successor_id.eq(new))
        .execute(tx.sql)?;
    Ok(())
}
