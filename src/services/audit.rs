//! The permanent record of what admins and staff did.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::{Cursor, Key, Page};
use crate::store::sql::conditions::seek;
use crate::store::sql::schema::audit_log;
use crate::store::{Reader, Sql, Tx};

/// Who acts: `None` is the timer or the command line.
pub type Actor = Option<DinerId>;

pub struct Act<'a> {
    /// Its catalogue key, which is stored and so never renamed.
    key: &'static str,
    diner: Option<DinerId>,
    successor: Option<DinerId>,
    lottery: Option<LotteryId>,
    note: &'a str,
    api_key: Option<&'a str>,
}

pub fn act(key: &'static str) -> Act<'static> {
    Act {
        key,
        diner: None,
        successor: None,
        lottery: None,
        note: "",
        api_key: None,
    }
}

impl<'a> Act<'a> {
    pub fn on_diner(self, diner: impl Into<Option<DinerId>>) -> Self {
        Self {
            diner: diner.into(),
            ..self
        }
    }

    /// Whoever took the diner's place.
    pub fn in_favour_of(self, successor: Option<DinerId>) -> Self {
        Self { successor, ..self }
    }

    pub fn on_lottery(self, lottery: LotteryId) -> Self {
        Self {
            lottery: Some(lottery),
            ..self
        }
    }

    pub fn because(self, note: &'a str) -> Self {
        Self { note, ..self }
    }

    pub fn by_key(self, name: &'a str) -> Self {
        Self {
            api_key: Some(name),
            ..self
        }
    }

    /// For what an API key may do too.
    pub fn record_by(self, tx: &mut Tx, caller: &'a Caller) -> Result<()> {
        let api_key = caller.key.as_deref();
        Self { api_key, ..self }.record(tx, Some(caller.id))
    }

    pub fn record(self, tx: &mut Tx, actor: Actor) -> Result<()> {
        let row = (
            audit_log::actor_id.eq(actor),
            audit_log::act.eq(self.key),
            audit_log::diner_id.eq(self.diner),
            audit_log::lottery_id.eq(self.lottery),
            audit_log::note.eq(self.note),
            audit_log::successor_id.eq(self.successor),
            audit_log::key_name.eq(self.api_key),
            audit_log::created_at.eq(tx.now),
        );
        diesel::insert_into(audit_log::table)
            .values(row)
            .execute(tx.sql)?;
        Ok(())
    }
}

#[derive(Queryable)]
pub struct Record {
    pub id: i64,
    pub actor: Actor,
    pub key: String,
    pub diner: Option<DinerId>,
    pub lottery: Option<LotteryId>,
    pub note: String,
    pub at: Moment,
    pub successor: Option<DinerId>,
    /// The name of the API key that acted.
    pub api_key: Option<String>,
}

pub fn latest_on_diner(sql: &mut Sql, key: &str, diner: DinerId) -> QueryResult<Option<Record>> {
    let acts = audit_log::table
        .filter(audit_log::diner_id.eq(diner))
        .filter(audit_log::act.eq(key));
    acts.order(audit_log::id.desc()).first(sql).optional()
}

pub fn page(sql: &mut Sql, cursor: Cursor) -> QueryResult<Page<Record>> {
    let records = seek!(sql, audit_log::table, cursor, audit_log::id)?;
    Ok(Page::new(cursor, records, |record: &Record| {
        Key::of_id(record.id)
    }))
}

/// Why a diner was suspended or restored may be personal. A replacement's reason is public, and stays.
pub(super) fn forget_notes_on(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let about = audit_log::table
        .filter(audit_log::diner_id.eq(diner))
        .filter(audit_log::lottery_id.is_null());
    diesel::update(about)
        .set(audit_log::note.eq(""))
        .execute(tx.sql)?;
    Ok(())
}

/// An admin's notes are not the diner's to read.
pub(super) fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let about = audit_log::table
        .filter(audit_log::diner_id.eq(diner))
        .order(audit_log::id);
    let to_json = |record: Record| json!({"act": record.key, "lottery": record.lottery, "at": record.at.timestamp()});
    Ok(json!({"acts_by_admins": about.load(db.sql)?.into_iter().map(to_json).collect::<Value>()}))
}
