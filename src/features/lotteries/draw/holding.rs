//! A suspended place's lotteries are held: they are in no public list, take no entries, and don't draw themselves.
//! Their clocks run on.

use diesel::prelude::*;

use super::auto_draw::AutoDraw;
use super::closing;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::diner;
use crate::features::lotteries::State;
use crate::features::lotteries::rows::selection;
use crate::services::audit::Actor;
use crate::services::jobs;
use crate::store::Tx;
use crate::store::sql::schema::lotteries;

pub fn hear_visibility_changes(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::VisibilityChanged { diner, .. } = *event {
            follow_host(tx, diner)?;
        }
    }
    Ok(())
}

/// Holds or releases a place's lotteries, as the place now stands.
pub fn follow_host(tx: &mut Tx, host: DinerId) -> Result<()> {
    let account = diner::get(tx.sql, host)?;
    if !account.summary.is_place {
        return Ok(());
    }
    if account.is_active() {
        for lottery in selection::on_hold(tx.sql, Some(host))? {
            if lottery.state == State::Closed && lottery.plan.auto_draw {
                jobs::enqueue(
                    tx,
                    &AutoDraw {
                        lottery: lottery.id,
                    },
                )?;
            }
        }
    }
    diesel::update(lotteries::table.filter(lotteries::host_id.eq(host)))
        .set(lotteries::is_held.eq(!account.is_active()))
        .execute(tx.sql)?;
    Ok(())
}

/// Those that are not yet drawn. Gives how many there were.
pub fn cancel_all(tx: &mut Tx, host: DinerId, reason: &str, actor: Actor) -> Result<usize> {
    let held = selection::on_hold(tx.sql, Some(host))?;
    for lottery in &held {
        closing::cancel(tx, lottery.id, reason, actor)?;
    }
    Ok(held.len())
}
