//! The organiser's changes to a guest list.

use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::State;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::guest_list::{self, Guest};
use crate::features::lotteries::rows::{lottery, spotlight};
use crate::services::audit::{self, Actor};
use crate::store::Tx;

pub fn replace(tx: &mut Tx, id: LotteryId, list: &[Guest], actor: Actor) -> Result<()> {
    guest_list::lottery_of(tx.sql, id)?;
    lottery::with_open_list(tx.sql, id)?;
    guest_list::set(tx, id, list)?;
    audit::act("audit-guests")
        .on_lottery(id)
        .because(&list.len().to_string())
        .record(tx, actor)
}

/// The numbers and chances stay, and the record never held more.
pub fn erase_names(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<()> {
    if guest_list::lottery_of(tx.sql, id)?.state < State::Drawn {
        return Err(StepRefusal::NotDrawn.into());
    }
    if guest_list::blank_names(tx, id)? > 0 {
        spotlight::refresh_stage(tx, id)?;
        audit::act("audit-guests-erased")
            .on_lottery(id)
            .record(tx, actor)?;
    }
    Ok(())
}
