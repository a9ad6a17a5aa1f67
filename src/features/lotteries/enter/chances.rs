//! A lottery's `extra_chances`: those beyond each entrant's first. Until the close, they are only the visible
//! entrants', as its set is.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::rows::entries::Standing;
use crate::store::Tx;
use crate::store::sql::schema::{entries, lotteries};

pub(super) fn add_extra(tx: &mut Tx, id: LotteryId, more: i16) -> QueryResult<()> {
    let sum = lotteries::extra_chances.eq(lotteries::extra_chances + i64::from(more));
    diesel::update(lotteries::table.find(id))
        .set(sum)
        .execute(tx.sql)
        .map(drop)
}

pub fn hear_visibility_changes(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::VisibilityChanged { diner, is_visible } = *event {
            follow_visibility(tx, diner, is_visible)?;
        }
    }
    Ok(())
}

fn follow_visibility(tx: &mut Tx, diner: DinerId, is_visible: bool) -> Result<()> {
    let with_extras: Vec<(LotteryId, i16)> = entries::table
        .inner_join(lotteries::table)
        .filter(entries::diner_id.eq(diner))
        .filter(entries::standing.eq(Standing::Stands))
        .filter(entries::chances.gt(1))
        .filter(lotteries::closed_at.is_null())
        .select((entries::lottery_id, entries::chances))
        .load(tx.sql)?;
    for (lottery, chances) in with_extras {
        let extra = chances - 1;
        add_extra(tx, lottery, if is_visible { extra } else { -extra })?;
    }
    Ok(())
}
