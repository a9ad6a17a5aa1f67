//! How quickly announcements are mailed, by all places and servers together.

use diesel::QueryResult;
use jiff::SignedDuration;

use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::services::audit::{self, Actor};
use crate::services::site_settings;
use crate::store::{Sql, Tx};

/// The letters an hour that an admin can choose from.
pub const PACES: [u32; 4] = [300, 1200, 7200, 36_000];
const USUAL_PACE: u32 = 1200;
const TURNS_PER_HOUR: u32 = 720;
/// A job starts about this late, which should not slow the pace.
const LATENESS: SignedDuration = SignedDuration::from_secs(1);
const PACE_SETTING: &str = "letters_per_hour";
const NEXT_TURN_SETTING: &str = "next_letters_at";

pub fn per_hour(sql: &mut Sql) -> QueryResult<u32> {
    let stored = site_settings::get(sql, PACE_SETTING)?;
    Ok(stored
        .and_then(|pace| pace.parse().ok())
        .unwrap_or(USUAL_PACE))
}

pub fn set(tx: &mut Tx, per_hour: u32, actor: Actor) -> Result<()> {
    if !PACES.contains(&per_hour) {
        return Err(Error::Malformed);
    }
    site_settings::set(tx, PACE_SETTING, &per_hour.to_string())?;
    audit::act("audit-pace-set")
        .because(&per_hour.to_string())
        .record(tx, actor)
}

/// When the next few letters may go.
pub struct Turn {
    pub at: Moment,
    per_hour: u32,
}

impl Turn {
    pub fn next(sql: &mut Sql) -> QueryResult<Self> {
        let stored = site_settings::get(sql, NEXT_TURN_SETTING)?;
        Ok(Self {
            at: Moment(stored.and_then(|at| at.parse().ok()).unwrap_or(0)),
            per_hour: per_hour(sql)?,
        })
    }

    pub fn most_letters(&self) -> usize {
        self.per_hour.div_ceil(TURNS_PER_HOUR) as usize
    }

    /// Gives the time of the turn after it.
    pub fn take(self, tx: &mut Tx, letters: usize) -> QueryResult<Moment> {
        let pause = SignedDuration::from_hours(letters as i64) / self.per_hour as i32;
        let next = self.at.max(tx.now - LATENESS) + pause;
        site_settings::set(tx, NEXT_TURN_SETTING, &next.0.to_string())?;
        Ok(next)
    }
}
