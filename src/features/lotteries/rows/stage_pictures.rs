//! The stage's backdrop, and each prize's own photo. They are no part of the rules, so they may change at any time.

use diesel::prelude::*;

use super::lottery;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::lotteries::proof::record::Prize;
use crate::services::audit::{self, Actor};
use crate::services::pictures;
use crate::store::sql::schema::stage_pictures;
use crate::store::{Sql, Tx};

/// Any other slot is a prize's index.
pub const BACKDROP: i64 = -1;

/// Each picture's id, with its slot.
pub struct StagePictures(Vec<(i64, String)>);

impl StagePictures {
    pub fn load(sql: &mut Sql, id: LotteryId) -> QueryResult<Self> {
        let rows = stage_pictures::table.filter(stage_pictures::lottery_id.eq(id));
        rows.select((stage_pictures::slot, stage_pictures::picture))
            .load(sql)
            .map(Self)
    }

    pub fn backdrop(&self) -> Option<&str> {
        self.in_slot(BACKDROP)
    }

    pub fn of_prize(&self, prize: &usize) -> Option<&str> {
        self.in_slot(*prize as i64)
    }

    pub fn in_slot(&self, slot: i64) -> Option<&str> {
        self.0
            .iter()
            .find(|(found, _)| *found == slot)
            .map(|(_, picture)| picture.as_str())
    }
}

/// `None` empties the slot.
pub fn set(
    tx: &mut Tx,
    id: LotteryId,
    slot: i64,
    picture: Option<&str>,
    actor: Actor,
) -> Result<()> {
    let prizes = lottery::requested(tx.sql, id)?.plan.prizes.len() as i64;
    if !(BACKDROP..prizes).contains(&slot) {
        return Err(Error::invalid("slot", message("problem-choice")));
    }
    let mut after = StagePictures::load(tx.sql, id)?.0;
    after.retain(|(other, _)| *other != slot);
    if let Some(picture) = picture {
        after.push((slot, picture.to_owned()));
    }
    replace_all(tx, id, &after)?;
    audit::act("audit-photo").on_lottery(id).record(tx, actor)
}

pub fn copy(tx: &mut Tx, from: LotteryId, to: LotteryId) -> Result<()> {
    let shared = StagePictures::load(tx.sql, from)?;
    replace_all(tx, to, &shared.0)
}

/// Keeps each photo with its prize when a draft's prizes are edited.
pub fn follow_prizes(tx: &mut Tx, id: LotteryId, before: &[Prize], after: &[Prize]) -> Result<()> {
    let old = StagePictures::load(tx.sql, id)?;
    let mut kept = old.0.clone();
    kept.retain(|(slot, _)| *slot == BACKDROP);
    for index in 0..after.len() {
        let picture = former_index(index, before, after).and_then(|former| old.of_prize(&former));
        if let Some(picture) = picture {
            kept.push((index as i64, picture.to_owned()));
        }
    }
    replace_all(tx, id, &kept)
}

/// A prize is known by its name. A new name on the row of one that has gone is the same prize, renamed.
fn former_index(index: usize, before: &[Prize], after: &[Prize]) -> Option<usize> {
    let position = |name: &str, among: &[Prize]| among.iter().position(|prize| prize.name == name);
    let name = &after[index].name;
    match before.get(index) {
        Some(former) if former.name == *name => Some(index),
        Some(former) if position(&former.name, after).is_none() => {
            position(name, before).or(Some(index))
        }
        _ => position(name, before),
    }
}

pub fn clear(tx: &mut Tx, id: LotteryId) -> Result<()> {
    replace_all(tx, id, &[])
}

/// The new pictures are held before the old are let go, as some may be both.
fn replace_all(tx: &mut Tx, id: LotteryId, by_slot: &[(i64, String)]) -> Result<()> {
    let old = StagePictures::load(tx.sql, id)?;
    diesel::delete(stage_pictures::table.filter(stage_pictures::lottery_id.eq(id)))
        .execute(tx.sql)?;
    for (slot, picture) in by_slot {
        pictures::hold(tx, picture)?;
        let row = (
            stage_pictures::lottery_id.eq(id),
            stage_pictures::slot.eq(slot),
            stage_pictures::picture.eq(picture),
        );
        diesel::insert_into(stage_pictures::table)
            .values(row)
            .execute(tx.sql)?;
    }
    for (_, picture) in &old.0 {
        pictures::release(tx, picture)?;
    }
    Ok(())
}
