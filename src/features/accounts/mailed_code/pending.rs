//! A row of `mailed_codes`, and the secret by which a browser finds its own.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::schema::mailed_codes;
use crate::store::{Sql, Tx};
use crate::web::Frame;

pub const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

/// Worked out from a secret in the browser's cookie. The database has it only until the letter has gone, and
/// without it a stored digest gives no code away.
#[derive(Clone, Serialize, Deserialize)]
pub struct BrowserKey(String);

impl BrowserKey {
    /// Both halves of a double tap have the same CSRF token, and signing in or out retires it.
    pub fn of(f: &Frame) -> Self {
        Self(secrets::sha(format!("mailed code:{}", f.csrf())))
    }

    pub(super) fn browser(&self) -> String {
        secrets::sha(&self.0)
    }

    pub(super) fn digest_of(&self, code: &str) -> String {
        secrets::sha(format!("{}:{code}", self.0))
    }

    pub(super) fn forget(&self, tx: &mut Tx) -> QueryResult<()> {
        diesel::delete(mailed_codes::table.find(self.browser())).execute(tx.sql)?;
        Ok(())
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = mailed_codes)]
pub(super) struct Pending {
    pub stamp: i64,
    pub address: String,
    pub diner_id: Option<DinerId>,
    pub digest: Option<String>,
    pub wrong_tries: i64,
    pub is_proved: bool,
}

impl Pending {
    pub fn find(sql: &mut Sql, now: Moment, key: &BrowserKey) -> QueryResult<Option<Self>> {
        mailed_codes::table
            .find(key.browser())
            .filter(mailed_codes::expires_at.gt(now))
            .select(Self::as_select())
            .first(sql)
            .optional()
    }
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(mailed_codes::table.filter(mailed_codes::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub(super) fn prune(tx: &mut Tx) -> QueryResult<usize> {
    diesel::delete(mailed_codes::table.filter(mailed_codes::expires_at.le(tx.now))).execute(tx.sql)
}
