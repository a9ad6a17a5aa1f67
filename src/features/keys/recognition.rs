//! Knowing a key that a request brings, and keeping track of its use.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::key::{self, ApiKey};
use super::refusal::KeyRefusal;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::secrets;
use crate::services::audit;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::api_keys;
use crate::store::sql::versions::Versions;
use crate::store::sql::visibility::visible;
use crate::store::{Sql, Tx};

const USE_NOTED_EVERY: SignedDuration = SignedDuration::from_mins(1);
/// A sync reads thousands of pages, which would bury every other line of the log.
const READING_LOGGED_EVERY: SignedDuration = SignedDuration::from_hours(1);

/// It gives the versions too, which spares the request a statement.
pub fn recognise(sql: &mut Sql, sent: &str) -> Result<(ApiKey, Versions)> {
    let found: Option<(ApiKey, bool, Versions)> = each_dialect!(sql, |sql| {
        key::with_makers()
            .filter(api_keys::digest.eq(secrets::sha(sent)))
            .select((
                ApiKey::as_select(),
                visible(api_keys::owner_id),
                Versions::columns(),
            ))
            .get_result(sql)
            .optional()
    })?;
    let (key, is_owner_visible, versions) = found.ok_or(Error::SignInFirst)?;
    // A hidden diner has no keys, so the owner is a place.
    if !is_owner_visible {
        return Err(KeyRefusal::PlaceClosed.into());
    }
    if key.is_stopped(sql)? {
        return Err(KeyRefusal::Stopped.into());
    }
    Ok((key, versions))
}

impl ApiKey {
    pub fn has_unnoted_use(&self, now: Moment) -> bool {
        self.used_at.is_none_or(|at| at + USE_NOTED_EVERY <= now)
    }

    pub fn has_unlogged_reading(&self, now: Moment) -> bool {
        self.audited_at + READING_LOGGED_EVERY <= now
    }

    pub fn note_use(&self, tx: &mut Tx) -> Result<()> {
        diesel::update(api_keys::table.find(self.id))
            .set(api_keys::used_at.eq(tx.now))
            .execute(tx.sql)?;
        Ok(())
    }

    pub fn log_reading_of_members(&self, tx: &mut Tx) -> Result<()> {
        let unlogged = api_keys::table
            .find(self.id)
            .filter(api_keys::audited_at.le(tx.now - READING_LOGGED_EVERY));
        let changed = diesel::update(unlogged)
            .set(api_keys::audited_at.eq(tx.now))
            .execute(tx.sql)?;
        if changed == 0 {
            return Ok(());
        }
        audit::act("audit-members-read")
            .by_key(&self.name)
            .record(tx, None)
    }
}
