//! Reports that wait for an admin. One that is dealt with is deleted, and the audit log says how.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Handle, diner};
use crate::features::notes::access::Onlooker;
use crate::features::notes::note;
use crate::services::audit::{self, Actor};
use crate::store::sql::conditions::seek;
use crate::store::sql::schema::reports;
use crate::store::{Reader, Sql, Tx};

#[derive(Queryable, Selectable)]
#[diesel(table_name = reports)]
pub struct Report {
    pub id: i64,
    pub reporter_id: DinerId,
    /// Who is reported, or whose note is.
    pub diner_id: DinerId,
    pub note_id: Option<NoteId>,
    pub reason: String,
    /// The note or the bio as it read then: its author may have changed it since.
    pub quote: String,
    pub created_at: Moment,
}

#[derive(Clone)]
pub enum Target {
    Note(NoteId),
    Diner(Handle),
}

/// A target as its reporter sees it.
pub struct Subject {
    pub diner: DinerSummary,
    pub note: Option<NoteId>,
    pub quote: String,
}

impl Target {
    pub fn find(&self, sql: &mut Sql, reporter: DinerId) -> Result<Subject> {
        Ok(match self {
            Self::Note(id) => {
                let note = note::readable(sql, *id, Onlooker::Diner(reporter))?;
                Subject {
                    diner: diner::get(sql, note.author_id)?.summary,
                    note: Some(*id),
                    quote: note.body,
                }
            }
            Self::Diner(handle) => {
                let diner = diner::visible(sql, handle)?;
                Subject {
                    diner: diner.summary,
                    note: None,
                    quote: diner.bio,
                }
            }
        })
    }
}

impl Subject {
    pub fn path(&self) -> String {
        self.note.map_or_else(|| self.diner.path(), note::path)
    }
}

/// A diner's second report of the same thing takes the first one's place.
pub fn file(tx: &mut Tx, reporter: DinerId, subject: &Subject, reason: &str) -> Result<()> {
    diner::ensure_active(tx, reporter)?;
    let theirs = reports::table
        .filter(reports::reporter_id.eq(reporter))
        .filter(reports::diner_id.eq(subject.diner.id));
    match subject.note {
        Some(note) => diesel::delete(theirs.filter(reports::note_id.eq(note))).execute(tx.sql)?,
        None => diesel::delete(theirs.filter(reports::note_id.is_null())).execute(tx.sql)?,
    };
    let row = (
        (
            reports::reporter_id.eq(reporter),
            reports::diner_id.eq(subject.diner.id),
            reports::note_id.eq(subject.note),
        ),
        (
            reports::reason.eq(reason),
            reports::quote.eq(&subject.quote),
            reports::created_at.eq(tx.now),
        ),
    );
    diesel::insert_into(reports::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

pub fn find(sql: &mut Sql, id: i64) -> QueryResult<Option<Report>> {
    reports::table
        .find(id)
        .select(Report::as_select())
        .first(sql)
        .optional()
}

pub fn page(sql: &mut Sql, cursor: Cursor) -> QueryResult<Page<Report>> {
    let rows = seek!(
        sql,
        reports::table.select(Report::as_select()),
        cursor,
        reports::id
    )?;
    Ok(Page::new(cursor, rows, |report: &Report| {
        Key::of_id(report.id)
    }))
}

pub fn count(sql: &mut Sql) -> QueryResult<i64> {
    reports::table.count().get_result(sql)
}

pub fn dismiss(tx: &mut Tx, id: i64, actor: Actor) -> Result<()> {
    let Some(report) = find(tx.sql, id)? else {
        return Ok(());
    };
    diesel::delete(reports::table.find(id)).execute(tx.sql)?;
    audit::act("audit-report-dismissed")
        .on_diner(report.diner_id)
        .because(&report.reason)
        .record(tx, actor)
}

/// Those that the diner made, and those about them.
pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(reports::table.filter(reports::reporter_id.eq(diner))).execute(tx.sql)?;
    diesel::delete(reports::table.filter(reports::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

/// Only those that they made: the others would say who reported them.
pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = reports::table
        .filter(reports::reporter_id.eq(diner))
        .select(Report::as_select())
        .load(db.sql)?;
    let to_json = |report: Report| json!({"diner": report.diner_id, "note": report.note_id, "reason": report.reason});
    Ok(json!({"open_reports": theirs.into_iter().map(to_json).collect::<Value>()}))
}
