//! Writing, changing and deleting notes. What someone does in a place's name goes in the audit log.

use diesel::prelude::*;

use super::access::{self, Onlooker, Readership, Repliers};
use super::photos::Photos;
use super::refusal::NoteRefusal;
use super::replies::replying;
use super::sweep::Sweep;
use super::{Note, note, search};
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::services::audit;
use crate::store::sql::schema::notes;
use crate::store::{Sql, Tx};

/// What an author decides.
#[derive(Clone)]
pub struct Content {
    pub body: String,
    pub place: Option<DinerId>,
    pub audience: Readership,
    pub repliers: Repliers,
    pub photos: Photos,
}

/// `account` is whose note it becomes: the author's own, or their place's. Its photos must be stored, and loose.
pub fn post(
    tx: &mut Tx,
    author: &Caller,
    account: &DinerSummary,
    content: &Content,
) -> Result<NoteId> {
    diner::ensure_active(tx, author.id)?;
    if !access::speaks_for(author, account) {
        return Err(NoteRefusal::NotYourPlace.into());
    }
    content.ensure_not_empty()?;
    ensure_may_choose(account, content.audience)?;
    let row = (
        (
            notes::author_id.eq(account.id),
            notes::place_id.eq(content.place),
            notes::audience.eq(content.audience),
            notes::repliers.eq(content.repliers.for_account(account)),
        ),
        (
            notes::body.eq(&content.body),
            notes::photos.eq(serde_json::to_string(&content.photos)?),
        ),
        notes::created_at.eq(tx.now),
        notes::may_have_likes.eq(false),
    );
    diesel::insert_into(notes::table)
        .values(row)
        .execute(tx.sql)?;
    let id = NoteId(tx.sql.last_insert_id()?);
    content.photos.hold(tx)?;
    search::index(tx, id, &content.body, &content.photos)?;
    record_for_place(tx, "audit-note-posted", author, account, id)?;
    Ok(id)
}

/// A note, with the account whose it is.
pub struct OwnNote {
    pub note: Note,
    pub account: DinerSummary,
}

/// A note that the author may change.
pub fn own(sql: &mut Sql, author: &Caller, id: NoteId) -> Result<OwnNote> {
    let note = note::readable(sql, id, Onlooker::Diner(author.id))?;
    let account = diner::get(sql, note.author_id)?.summary;
    if access::speaks_for(author, &account) {
        Ok(OwnNote { note, account })
    } else {
        Err(NoteRefusal::NotYourNote.into())
    }
}

/// `content` may leave photos out, and can't add any.
pub fn edit(
    tx: &mut Tx,
    author: &Caller,
    OwnNote { note, account }: &OwnNote,
    content: &Content,
) -> Result<()> {
    content.ensure_not_empty()?;
    // Another place could otherwise take it off its own page in turn, which would put it back on the first.
    if content.place.is_some()
        && content.place != note.place_id
        && note
            .off_page_of
            .is_some_and(|off| Some(off) != content.place)
    {
        return Err(Error::invalid("place", message("problem-taken-off")));
    }
    // A diner who became a place may have left notes for friends.
    if content.audience != note.audience {
        ensure_may_choose(account, content.audience)?;
        replying::ensure_may_open(tx.sql, note, content.audience)?;
    }
    // This alone does not mark it as edited.
    diesel::update(notes::table.find(note.id))
        .set(notes::repliers.eq(content.repliers.for_account(account)))
        .execute(tx.sql)?;
    if (&note.body, note.place_id, note.audience, &note.photos)
        == (
            &content.body,
            content.place,
            content.audience,
            &content.photos,
        )
    {
        return Ok(());
    }
    let row = (
        (
            notes::place_id.eq(content.place),
            notes::audience.eq(content.audience),
            notes::edited_at.eq(tx.now),
        ),
        (
            notes::body.eq(&content.body),
            notes::photos.eq(serde_json::to_string(&content.photos)?),
        ),
    );
    diesel::update(notes::table.find(note.id))
        .set(row)
        .execute(tx.sql)?;
    content.photos.hold(tx)?;
    note.photos.release(tx)?;
    search::forget(tx, note.id)?;
    search::index(tx, note.id, &content.body, &content.photos)?;
    record_for_place(tx, "audit-note-edited", author, account, note.id)
}

pub fn delete(tx: &mut Tx, author: &Caller, OwnNote { note, account }: &OwnNote) -> Result<()> {
    destroy(tx, note)?;
    record_for_place(tx, "audit-note-deleted", author, account, note.id)
}

/// Deletes a note with its photos, likes and replies. Does not check who is asking.
pub fn destroy(tx: &mut Tx, note: &Note) -> Result<()> {
    tx.announce(&[Event::NoteDeleted {
        note: note.id,
        author: note.author_id,
    }])?;
    replying::erase_all_of_note(tx, note.id)?;
    search::forget(tx, note.id)?;
    diesel::delete(notes::table.find(note.id)).execute(tx.sql)?;
    note.photos.release(tx)?;
    Sweep::start(tx, note.id)
}

/// A place has at most one pinned note.
pub fn set_pinned(tx: &mut Tx, author: &Caller, id: NoteId, is_pinned: bool) -> Result<()> {
    let OwnNote { note, account } = own(tx.sql, author, id)?;
    if !access::manages(author, &account) {
        return Err(NoteRefusal::NotYourPlace.into());
    }
    if note.is_pinned == is_pinned {
        return Ok(());
    }
    let pinned = notes::table
        .filter(notes::author_id.eq(account.id))
        .filter(notes::is_pinned.eq(true));
    diesel::update(pinned)
        .set(notes::is_pinned.eq(false))
        .execute(tx.sql)?;
    diesel::update(notes::table.find(id))
        .set(notes::is_pinned.eq(is_pinned))
        .execute(tx.sql)?;
    record_for_place(
        tx,
        if is_pinned {
            "audit-note-pinned"
        } else {
            "audit-note-unpinned"
        },
        author,
        &account,
        id,
    )
}

/// Takes a note off the page of the place that it is about, or puts it back. It stays everywhere else.
pub fn set_off_page(tx: &mut Tx, manager: &Caller, id: NoteId, is_off: bool) -> Result<()> {
    let note = note::readable(tx.sql, id, Onlooker::Diner(manager.id))?;
    let place = note
        .place_id
        .map(|place| diner::get(tx.sql, place))
        .transpose()?;
    let place = place
        .map(|place| place.summary)
        .filter(|place| access::manages(manager, place))
        .ok_or(NoteRefusal::NotYourPlace)?;
    if note.is_off_page() == is_off {
        return Ok(());
    }
    diesel::update(notes::table.find(id))
        .set(notes::off_page_of.eq(is_off.then_some(place.id)))
        .execute(tx.sql)?;
    record_for_place(
        tx,
        if is_off {
            "audit-note-taken-off"
        } else {
            "audit-note-put-back"
        },
        manager,
        &place,
        id,
    )
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let some = notes::table
        .filter(notes::author_id.eq(diner))
        .limit(20)
        .select(Note::as_select())
        .load(tx.sql)?;
    some.iter().try_for_each(|note| destroy(tx, note))?;
    Ok(!some.is_empty())
}

fn record_for_place(
    tx: &mut Tx,
    act: &'static str,
    author: &Caller,
    account: &DinerSummary,
    id: NoteId,
) -> Result<()> {
    if account.is_place {
        audit::act(act)
            .on_diner(account.id)
            .because(&note::path(id))
            .record(tx, Some(author.id))
    } else {
        Ok(())
    }
}

fn ensure_may_choose(account: &DinerSummary, audience: Readership) -> Result<()> {
    if account.is_place && audience != Readership::Everyone {
        Err(Error::invalid(
            "audience",
            message("problem-place-audience"),
        ))
    } else {
        Ok(())
    }
}

impl Content {
    fn ensure_not_empty(&self) -> Result<()> {
        if self.body.is_empty() && self.photos.0.is_empty() {
            Err(Error::invalid("body", message("problem-note-empty")))
        } else {
            Ok(())
        }
    }
}
