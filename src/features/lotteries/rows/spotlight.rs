//! Whom the stage shows. That is stored, so a phone can drive the projector.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::Deserialize;
use serde::Serialize;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::proof::record::Number;
use crate::store::sql::schema::draws;
use crate::store::{Reader, Sql, Tx};

/// The projector's poll, the longest drum roll in `stage_scene.css`, and a moment to read.
pub const ROOMS_HEAD_START: SignedDuration = SignedDuration::from_secs(7);

/// The last reveal or replacement.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spotlight {
    pub prize: usize,
    pub winners: Vec<Number>,
    pub in_place_of: Option<Number>,
}

/// Makes every open stage fetch its names again, with no second drum roll.
pub fn refresh_stage(tx: &mut Tx, id: LotteryId) -> Result<()> {
    set_spotlight(tx, id, None)
}

pub fn set_spotlight(tx: &mut Tx, id: LotteryId, spotlight: Option<&Spotlight>) -> Result<()> {
    let json = spotlight.map(serde_json::to_string).transpose()?;
    let columns = (draws::spotlight.eq(json), draws::spotlit_at.eq(tx.now));
    diesel::update(draws::table.find(id))
        .set(columns)
        .execute(tx.sql)?;
    Ok(())
}

pub fn spotlight(sql: &mut Sql, id: LotteryId) -> Result<Option<Spotlight>> {
    let json: Option<Option<String>> = draws::table
        .find(id)
        .select(draws::spotlight)
        .first(sql)
        .optional()?;
    Ok(json
        .flatten()
        .map(|json| serde_json::from_str(&json))
        .transpose()?)
}

/// When the stage last turned to something new. `None` until the draw.
pub fn last_turn(sql: &mut Sql, id: LotteryId) -> QueryResult<Option<Moment>> {
    draws::table
        .find(id)
        .select(draws::spotlit_at)
        .first(sql)
        .optional()
}

/// Whether the room may not yet have seen the last reveal.
pub fn is_in_suspense(db: &mut Reader, id: LotteryId) -> Result<bool> {
    Ok(is_too_soon(last_turn(db.sql, id)?, db.now))
}

pub fn is_too_soon(last_turn: Option<Moment>, now: Moment) -> bool {
    last_turn.is_some_and(|turned| now < turned + ROOMS_HEAD_START)
}
