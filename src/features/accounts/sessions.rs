//! Sign-ins. The cookie holds a random token and SQL holds its digest, so the server can end any of them.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::{Diner, Viewer};
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::dialect::columns_of;
use crate::store::sql::schema::{diners, sessions};
use crate::store::{Reader, Sql, Tx};

/// A session that is not used for this long ends.
pub const LONGEST_IDLE: SignedDuration = days(90);
/// An admin's or a manager's ends this long after the sign-in, however much it is used.
const ORGANISERS_LIFETIME: SignedDuration = days(30);
/// Use is noted no more often than this.
const RENEWED_EVERY: SignedDuration = days(1);
const MAX_BROWSER: usize = 255;

#[derive(Queryable, Selectable)]
#[diesel(table_name = sessions)]
pub struct Session {
    pub id: i64,
    /// Its User-Agent header.
    pub browser: String,
    #[diesel(embed)]
    pub term: Term,
}

/// When a session began, and when it ends unless it is used.
#[derive(Clone, Copy, Queryable, Selectable)]
#[diesel(table_name = sessions)]
pub struct Term {
    pub created_at: Moment,
    expires_at: Moment,
}

impl Term {
    pub fn is_too_old_for_an_organiser(&self, now: Moment) -> bool {
        self.created_at + ORGANISERS_LIFETIME <= now
    }

    pub fn is_due_for_renewal(&self, now: Moment) -> bool {
        self.expires_at + RENEWED_EVERY <= now + LONGEST_IDLE
    }
}

pub fn start(tx: &mut Tx, diner: DinerId, token: &str, browser: &str) -> Result<()> {
    let row = (
        sessions::token_hash.eq(secrets::sha(token)),
        sessions::diner_id.eq(diner),
        sessions::browser.eq(browser.chars().take(MAX_BROWSER).collect::<String>()),
        sessions::created_at.eq(tx.now),
        sessions::expires_at.eq(tx.now + LONGEST_IDLE),
    );
    diesel::insert_into(sessions::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

pub fn renew(tx: &mut Tx, session: i64) -> Result<()> {
    diesel::update(sessions::table.find(session))
        .set(sessions::expires_at.eq(tx.now + LONGEST_IDLE))
        .execute(tx.sql)?;
    Ok(())
}

pub fn viewer(db: &mut Reader, token: &str) -> QueryResult<Option<Viewer>> {
    let session = with_diners().filter(sessions::token_hash.eq(secrets::sha(token)));
    let found: Option<SignIn> = session
        .select(columns_of::<SignIn>())
        .first(db.sql)
        .optional()?;
    Ok(found.and_then(|sign_in| sign_in.viewer(db.now)))
}

#[diesel::dsl::auto_type(no_type_alias)]
pub fn with_diners() -> _ {
    sessions::table.inner_join(diners::table)
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = sessions)]
pub struct SignIn {
    #[diesel(embed)]
    pub term: Term,
    id: i64,
    #[diesel(embed)]
    diner: Diner,
}

impl SignIn {
    /// `None` if it no longer stands.
    pub fn viewer(self, now: Moment) -> Option<Viewer> {
        let stands = now < self.term.expires_at && self.diner.is_active();
        stands.then(|| Viewer {
            id: self.diner.id(),
            session: self.id,
            diner: self.diner,
        })
    }
}

/// For a query on another table, whose `column` holds a session's id.
pub fn is_unexpired(column: &'static str, now: Moment) -> Condition {
    Condition::new(
        format!("(SELECT expires_at FROM sessions WHERE sessions.id = {column}) > ?"),
        vec![now.0],
    )
}

pub fn term(sql: &mut Sql, session: i64) -> QueryResult<Term> {
    sessions::table
        .find(session)
        .select(Term::as_select())
        .first(sql)
}

pub fn id_of(sql: &mut Sql, token: &str) -> QueryResult<i64> {
    sessions::table
        .filter(sessions::token_hash.eq(secrets::sha(token)))
        .select(sessions::id)
        .first(sql)
}

pub fn of_diner(db: &mut Reader, diner: DinerId) -> QueryResult<Vec<Session>> {
    let live = sessions::table
        .filter(sessions::diner_id.eq(diner))
        .filter(sessions::expires_at.gt(db.now));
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

pub fn end_by_token(tx: &mut Tx, token: &str) -> Result<()> {
    diesel::delete(sessions::table.filter(sessions::token_hash.eq(secrets::sha(token))))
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
    tx.announce(&[Event::SignedOutEverywhere(diner)])
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let to_json = |session: Session| json!({"browser": session.browser, "since": session.term.created_at.timestamp()});
    Ok(json!({"sessions": of_diner(db, diner)?.into_iter().map(to_json).collect::<Value>()}))
}

/// Deletes a batch of expired sessions, and says how many.
pub fn prune(tx: &mut Tx) -> QueryResult<usize> {
    let expired: Vec<i64> = sessions::table
        .filter(sessions::expires_at.le(tx.now))
        .limit(1000)
        .select(sessions::id)
        .load(tx.sql)?;
    diesel::delete(sessions::table.filter(among(sessions::id, &expired))).execute(tx.sql)
}
