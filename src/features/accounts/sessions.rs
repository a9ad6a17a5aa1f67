//! Sign-ins. The cookie holds a random token and SQL holds its digest, so the server can end any of them.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{Diner, Viewer};
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, sessions};
use crate::store::{Reader, Tx};

pub const LIFETIME: SignedDuration = days(30);
const MAX_BROWSER: usize = 255;

#[derive(Queryable, Selectable)]
#[diesel(table_name = sessions)]
pub struct Session {
    pub id: i64,
    /// Its User-Agent header.
    pub browser: String,
    pub created_at: Moment,
}

pub fn start(tx: &mut Tx, diner: DinerId, token: &str, browser: &str) -> Result<()> {
    let row = (
        sessions::token_hash.eq(secrets::sha(token)),
        sessions::diner_id.eq(diner),
        sessions::browser.eq(browser.chars().take(MAX_BROWSER).collect::<String>()),
        sessions::created_at.eq(tx.now),
    );
    diesel::insert_into(sessions::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

pub fn viewer(db: &mut Reader, token: &str) -> QueryResult<Option<Viewer>> {
    let found = each_dialect!(db.sql, |sql| with_token(token)
        .select(SignIn::as_select())
        .first::<SignIn>(sql)
        .optional())?;
    Ok(found.and_then(|sign_in| sign_in.viewer(db.now)))
}

#[diesel::dsl::auto_type(no_type_alias)]
pub fn with_token(token: &str) -> _ {
    let digest: String = secrets::sha(token);
    sessions::table
        .inner_join(diners::table)
        .filter(sessions::token_hash.eq(digest))
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = sessions)]
pub struct SignIn {
    id: i64,
    created_at: Moment,
    #[diesel(embed)]
    diner: Diner,
}

impl SignIn {
    /// `None` if it no longer stands.
    pub fn viewer(self, now: Moment) -> Option<Viewer> {
        let stands = now < self.created_at + LIFETIME && self.diner.is_active();
        stands.then(|| Viewer {
            id: self.diner.id(),
            session: self.id,
            diner: self.diner,
        })
    }
}

pub fn of_diner(db: &mut Reader, diner: DinerId) -> QueryResult<Vec<Session>> {
    let live = sessions::table
        .filter(sessions::diner_id.eq(diner))
        .filter(sessions::created_at.gt(db.now - LIFETIME));
    live.order(sessions::id.desc())
        .limit(100)
        .select(Session::as_select())
        .load(db.sql)
}

pub fn end(tx: &mut Tx, diner: DinerId, session: i64) -> Result<()> {
    diesel::delete(
        sessions::table
            .find(session)
            .filter(sessions::diner_id.eq(diner)),
    )
    .execute(tx.sql)?;
    Ok(())
}

pub fn end_others(tx: &mut Tx, diner: DinerId, kept: i64) -> Result<()> {
    let others = sessions::table
        .filter(sessions::diner_id.eq(diner))
        .filter(sessions::id.ne(kept));
    diesel::delete(others).execute(tx.sql)?;
    Ok(())
}

pub fn end_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(sessions::table.filter(sessions::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let to_json = |session: Session| json!({"browser": session.browser, "since": session.created_at.timestamp()});
    Ok(json!({"sessions": of_diner(db, diner)?.into_iter().map(to_json).collect::<Value>()}))
}

/// Deletes a batch of expired sessions, and says how many.
pub fn prune(tx: &mut Tx) -> QueryResult<usize> {
    let oldest = sessions::table
        .order(sessions::id)
        .limit(1000)
        .select((sessions::id, sessions::created_at));
    let oldest: Vec<(i64, Moment)> = oldest.load(tx.sql)?;
    let last = oldest
        .iter()
        .take_while(|(_, started)| *started + LIFETIME <= tx.now)
        .last()
        .map_or(0, |(id, _)| *id);
    diesel::delete(sessions::table.filter(sessions::id.le(last))).execute(tx.sql)
}
