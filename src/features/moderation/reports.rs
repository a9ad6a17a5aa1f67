//! Reports that wait for an admin. One that is dealt with is deleted, and the audit log says how.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, NoteId, ReplyId};
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, Handle, diner, roles};
use crate::features::notes::access::Onlooker;
use crate::features::notes::note;
use crate::features::notes::photos::Photos;
use crate::features::notes::replies::{Reply, reply};
use crate::services::audit;
use crate::store::sql::conditions::{Condition, compare, seek, unindexed};
use crate::store::sql::schema::reports;
use crate::store::{Reader, Sql, Tx};

#[derive(Queryable, Selectable)]
#[diesel(table_name = reports)]
pub struct Report {
    pub id: i64,
    pub reporter_id: DinerId,
    /// Who is reported, or whose note or reply is.
    pub diner_id: DinerId,
    pub note_id: Option<NoteId>,
    pub reply_id: Option<ReplyId>,
    pub reason: String,
    /// The note or the bio as it read then: its author may have changed it since.
    pub quote: String,
    photos: Option<String>,
    pub created_at: Moment,
}

impl Report {
    /// The note's, as they were then. The report holds them, so an edit can't take them away.
    pub fn photos(&self) -> Result<Photos> {
        Ok(self
            .photos
            .clone()
            .map(Photos::try_from)
            .transpose()?
            .unwrap_or_default())
    }
}

#[derive(Clone)]
pub enum Target {
    Note(NoteId),
    Reply(ReplyId),
    Diner(Handle),
}

/// A target as its reporter sees it.
pub struct Subject {
    pub diner: DinerSummary,
    pub note: Option<NoteId>,
    pub reply: Option<Reply>,
    pub quote: String,
    photos: Photos,
}

impl Target {
    pub fn find(&self, sql: &mut Sql, reporter: DinerId) -> Result<Subject> {
        let words_of = |diner: Diner, quote: String| Subject {
            diner: diner.summary,
            note: None,
            reply: None,
            quote,
            photos: Photos::default(),
        };
        Ok(match self {
            Self::Note(id) => {
                let note = note::readable(sql, *id, Onlooker::Diner(reporter))?;
                Subject {
                    note: Some(*id),
                    photos: note.photos,
                    ..words_of(diner::get(sql, note.author_id)?, note.body)
                }
            }
            Self::Reply(id) => {
                let (reply, _) = reply::readable(sql, *id, reporter)?;
                Subject {
                    reply: Some(reply.clone()),
                    ..words_of(diner::get(sql, reply.writer_id)?, reply.body)
                }
            }
            Self::Diner(handle) => {
                let diner = diner::visible(sql, handle)?;
                words_of(diner.clone(), diner.bio)
            }
        })
    }
}

impl Subject {
    /// The page on which it is shown.
    pub fn path(&self) -> String {
        let note = self.note.or(self.reply.as_ref().map(|reply| reply.note_id));
        note.map_or_else(|| self.diner.path(), note::path)
    }
}

/// A diner's second report of the same thing takes the first one's place.
pub fn file(tx: &mut Tx, reporter: DinerId, subject: &Subject, reason: &str) -> Result<()> {
    diner::ensure_active(tx, reporter)?;
    let reply = subject.reply.as_ref().map(|reply| reply.id);
    let mut earlier = matching(tx.sql, compare(reports::reporter_id, "=", reporter.0))?;
    earlier.retain(|report| {
        (report.diner_id, report.note_id, report.reply_id)
            == (subject.diner.id, subject.note, reply)
    });
    subject.photos.hold(tx)?;
    close(tx, &earlier)?;
    let row = (
        (
            reports::reporter_id.eq(reporter),
            reports::diner_id.eq(subject.diner.id),
            reports::note_id.eq(subject.note),
            reports::reply_id.eq(reply),
        ),
        (
            reports::reason.eq(reason),
            reports::quote.eq(&subject.quote),
            reports::photos.eq(serde_json::to_string(&subject.photos)?),
            reports::created_at.eq(tx.now),
        ),
    );
    diesel::insert_into(reports::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

/// A report about an admin is for the other admins alone.
fn is_for(admin: DinerId) -> Condition {
    unindexed(reports::diner_id, "<>", admin.0)
}

pub fn find(sql: &mut Sql, id: i64, admin: DinerId) -> QueryResult<Option<Report>> {
    Ok(matching(sql, compare(reports::id, "=", id).and_also(is_for(admin)))?.pop())
}

fn matching(sql: &mut Sql, which: Condition) -> QueryResult<Vec<Report>> {
    reports::table
        .filter(which)
        .select(Report::as_select())
        .load(sql)
}

pub fn page(sql: &mut Sql, admin: DinerId, cursor: Cursor) -> QueryResult<Page<Report>> {
    let waiting = reports::table
        .filter(is_for(admin))
        .select(Report::as_select());
    let rows = seek!(sql, waiting, cursor, reports::id)?;
    Ok(Page::new(cursor, rows, |report: &Report| {
        Key::of_id(report.id)
    }))
}

pub fn count(sql: &mut Sql, admin: DinerId) -> QueryResult<i64> {
    reports::table.filter(is_for(admin)).count().get_result(sql)
}

pub fn dismiss(tx: &mut Tx, id: i64, admin: DinerId) -> Result<()> {
    let Some(report) = find(tx.sql, id, admin)? else {
        return Ok(());
    };
    close(tx, std::slice::from_ref(&report))?;
    // An admin reads the log, and the reason may say who reported them.
    let is_about_admin = roles::active_admins(tx.sql)?.contains(&report.diner_id);
    audit::act("audit-report-dismissed")
        .on_diner(report.diner_id)
        .because(if is_about_admin { "" } else { &report.reason })
        .record(tx, Some(admin))
}

fn close(tx: &mut Tx, reports: &[Report]) -> Result<()> {
    for report in reports {
        diesel::delete(reports::table.find(report.id)).execute(tx.sql)?;
        report.photos()?.release(tx)?;
    }
    Ok(())
}

fn close_matching(tx: &mut Tx, which: Condition) -> Result<()> {
    let found = matching(tx.sql, which)?;
    close(tx, &found)
}

/// A note's reports go with it. Those of a reply outlast it, as all its words are in them.
pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::NoteDeleted { note, .. } = event {
            close_matching(tx, compare(reports::note_id, "=", note.0))?;
        }
    }
    Ok(())
}

pub(super) fn close_those_of_reply(tx: &mut Tx, reply: ReplyId) -> Result<()> {
    close_matching(tx, compare(reports::reply_id, "=", reply.0))
}

/// Those that the diner made, and those about them.
pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    close_matching(tx, compare(reports::reporter_id, "=", diner.0))?;
    close_matching(tx, compare(reports::diner_id, "=", diner.0))
}

/// Only those that they made: the others would say who reported them.
pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = matching(db.sql, compare(reports::reporter_id, "=", diner.0))?;
    let to_json = |report: Report| json!({"diner": report.diner_id, "note": report.note_id, "reply": report.reply_id, "reason": report.reason});
    Ok(json!({"open_reports": theirs.into_iter().map(to_json).collect::<Value>()}))
}
