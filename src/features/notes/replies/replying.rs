//! Who may reply, and writing and deleting a reply.

use diesel::prelude::*;

use super::{Reply, reply};
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, NoteId, ReplyId};
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::follows::{blocks, graph};
use crate::features::notes::access::{self, Onlooker, Readership, Repliers};
use crate::features::notes::refusal::NoteRefusal;
use crate::features::notes::{Note, note};
use crate::features::places::team;
use crate::services::audit;
use crate::store::sql::conditions::among;
use crate::store::sql::schema::{notes, replies};
use crate::store::{Sql, Tx};

pub const MAX_BODY: usize = 300;
/// To one note. They all go in the commit that deletes it.
const MOST_REPLIES: i64 = 1000;

/// The one rule, for someone who may read the note. `is_followed` says whether its author follows them.
pub fn obstacle(
    sql: &mut Sql,
    note: &Note,
    me: DinerId,
    is_followed: bool,
) -> QueryResult<Option<NoteRefusal>> {
    Ok(match note.repliers {
        Repliers::Nobody => Some(NoteRefusal::NoReplies),
        Repliers::Followed if !is_followed && me != note.author_id => {
            Some(NoteRefusal::RepliesOfFollowed)
        }
        _ if note.reply_count >= MOST_REPLIES => Some(NoteRefusal::RepliesFull),
        _ if !is_followed
            && !blocks::standing_between(sql, &[(me, note.author_id)])?.is_empty() =>
        {
            Some(NoteRefusal::ReplyBlocked)
        }
        _ => None,
    })
}

pub fn write(tx: &mut Tx, me: DinerId, id: NoteId, body: &str) -> Result<ReplyId> {
    diner::ensure_active(tx, me)?;
    let note = note::readable(tx.sql, id, Onlooker::Diner(me))?;
    let is_followed = graph::is_following(tx.sql, note.author_id, me)?;
    if let Some(obstacle) = obstacle(tx.sql, &note, me, is_followed)? {
        return Err(obstacle.into());
    }
    let told = those_answered(tx.sql, &note, me)?;
    let row = (
        replies::note_id.eq(id),
        replies::writer_id.eq(me),
        replies::body.eq(body),
        replies::audience.eq(note.audience),
        replies::created_at.eq(tx.now),
    );
    diesel::insert_into(replies::table)
        .values(row)
        .execute(tx.sql)?;
    let reply = ReplyId(tx.sql.last_insert_id()?);
    count_in(tx, id, 1)?;
    let to_event = |to| Event::Replied {
        reply,
        writer: me,
        to,
    };
    tx.announce(&told.into_iter().map(to_event).collect::<Vec<_>>())?;
    Ok(reply)
}

/// The author, or a place's managers, and whoever wrote the last reply, if they may still read the note.
fn those_answered(sql: &mut Sql, note: &Note, me: DinerId) -> Result<Vec<DinerId>> {
    let author = diner::get(sql, note.author_id)?.summary;
    let mut told = team::speakers_for(sql, &author)?;
    told.extend(
        reply::latest_of_each(sql, &[note], Some(me), 1)?
            .iter()
            .map(|last| last.writer_id),
    );
    told.sort_unstable();
    told.dedup();
    let blocked = blocks::standing_between(
        sql,
        &told.iter().map(|other| (me, *other)).collect::<Vec<_>>(),
    )?;
    told.retain(|other| *other != me && !blocked.contains(&(me, *other)));
    let readings: Vec<_> = told.iter().map(|other| (note.id, *other)).collect();
    let readable = note::readable_by_each(sql, &readings)?;
    let readers = told
        .into_iter()
        .zip(readable)
        .filter(|(_, note)| note.is_ok());
    Ok(readers.map(|(other, _)| other).collect())
}

/// Others' replies must reach no more readers than they were written for.
pub fn ensure_may_open(sql: &mut Sql, note: &Note, audience: Readership) -> Result<()> {
    let by_others = replies::table
        .filter(replies::note_id.eq(note.id))
        .filter(replies::writer_id.ne(note.author_id));
    let written_for: Vec<Readership> = by_others.select(replies::audience).distinct().load(sql)?;
    if written_for
        .into_iter()
        .any(|theirs| audience.is_wider_than(theirs))
    {
        return Err(Error::invalid(
            "audience",
            message("problem-replied-to-fewer"),
        ));
    }
    Ok(())
}

/// `author` is its note's.
pub fn may_delete(caller: &Caller, reply: &Reply, author: &DinerSummary) -> bool {
    reply.writer_id == caller.id || access::speaks_for(caller, author)
}

/// Its writer may, even once the note is hidden from them. Gives the note's id.
pub fn delete(tx: &mut Tx, caller: &Caller, id: ReplyId) -> Result<NoteId> {
    let reply = reply::by_id_unchecked(tx.sql, &[id])?
        .pop()
        .ok_or(Error::NotFound)?;
    if reply.writer_id != caller.id {
        let note = note::readable(tx.sql, reply.note_id, Onlooker::Diner(caller.id))?;
        let author = diner::get(tx.sql, note.author_id)?.summary;
        if !may_delete(caller, &reply, &author) {
            return Err(NoteRefusal::NotYourReply.into());
        }
        if author.is_place {
            audit::act("audit-reply-deleted")
                .on_diner(author.id)
                .because(&note::path(note.id))
                .record(tx, Some(caller.id))?;
        }
    }
    destroy(tx, &reply)?;
    Ok(reply.note_id)
}

/// Does not check who is asking.
pub fn destroy(tx: &mut Tx, reply: &Reply) -> Result<()> {
    erase(tx, &[reply.id])?;
    count_in(tx, reply.note_id, -1)
}

pub fn erase_all_of_note(tx: &mut Tx, note: NoteId) -> Result<()> {
    let ids: Vec<ReplyId> = replies::table
        .filter(replies::note_id.eq(note))
        .select(replies::id)
        .load(tx.sql)?;
    erase(tx, &ids)
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let some = replies::table
        .filter(replies::writer_id.eq(diner))
        .limit(50)
        .select(Reply::as_select())
        .load(tx.sql)?;
    some.iter().try_for_each(|reply| destroy(tx, reply))?;
    Ok(!some.is_empty())
}

fn erase(tx: &mut Tx, ids: &[ReplyId]) -> Result<()> {
    tx.announce(
        &ids.iter()
            .copied()
            .map(Event::ReplyDeleted)
            .collect::<Vec<_>>(),
    )?;
    diesel::delete(replies::table.filter(among(replies::id, ids))).execute(tx.sql)?;
    Ok(())
}

fn count_in(tx: &mut Tx, note: NoteId, more: i64) -> Result<()> {
    diesel::update(notes::table.find(note))
        .set((
            notes::reply_count.eq(notes::reply_count + more),
            notes::thread_version.eq(rand::random::<i64>()),
        ))
        .execute(tx.sql)?;
    Ok(())
}
