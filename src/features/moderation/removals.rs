//! An admin's removal of a note, a reply, a bio or a picture, and what its owner is told. Repeating one changes nothing.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::reports;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, NoteId, ReplyId};
use crate::features::accounts::{Diner, diner, profile};
use crate::features::notes::replies::{reply, replying};
use crate::features::notes::{note, prose, writing};
use crate::features::places::team;
use crate::services::audit::{self, Actor};
use crate::store::sql::conditions::among;
use crate::store::sql::schema::removals;
use crate::store::{Reader, Sql, Tx};

/// Enough for the owner to know which note it was.
const QUOTED: usize = 60;

enum_column! {
    Thing { Note = 0, Bio = 1, Picture = 2, Reply = 3 }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = removals)]
pub struct Removal {
    pub id: i64,
    pub thing: Thing,
    pub reason: String,
    pub quote: String,
    pub written_at: Option<Moment>,
}

impl Thing {
    /// The catalogue key of what its owner is told.
    pub fn news(self) -> &'static str {
        match self {
            Self::Note => "news-note-removed",
            Self::Reply => "news-reply-removed",
            Self::Bio => "news-bio-removed",
            Self::Picture => "news-picture-removed",
        }
    }

    fn act(self) -> &'static str {
        match self {
            Self::Note => "audit-note-removed",
            Self::Reply => "audit-reply-removed",
            Self::Bio => "audit-bio-removed",
            Self::Picture => "audit-picture-removed",
        }
    }
}

/// Its reports go with it.
pub fn remove_note(tx: &mut Tx, id: NoteId, reason: &str, actor: Actor) -> Result<()> {
    let Some(note) = note::find_unchecked(tx.sql, id)? else {
        return Ok(());
    };
    writing::destroy(tx, &note)?;
    let author = diner::get(tx.sql, note.author_id)?;
    let text = if note.body.is_empty() {
        note.photos.descriptions()
    } else {
        note.body
    };
    tell(
        tx,
        &author,
        Removed {
            thing: Thing::Note,
            text: &text,
            written_at: Some(note.created_at),
        },
        reason,
        actor,
    )
}

pub fn remove_reply(tx: &mut Tx, id: ReplyId, reason: &str, actor: Actor) -> Result<()> {
    let Some(reply) = reply::by_id_unchecked(tx.sql, &[id])?.pop() else {
        return Ok(());
    };
    replying::destroy(tx, &reply)?;
    reports::close_those_of_reply(tx, id)?;
    let writer = diner::get(tx.sql, reply.writer_id)?;
    tell(
        tx,
        &writer,
        Removed {
            thing: Thing::Reply,
            text: &reply.body,
            written_at: Some(reply.created_at),
        },
        reason,
        actor,
    )
}

pub fn remove_bio(tx: &mut Tx, diner: &Diner, reason: &str, actor: Actor) -> Result<()> {
    if diner.bio.is_empty() {
        return Ok(());
    }
    profile::set_name_and_bio(tx, diner.id(), &diner.summary.name, "")?;
    tell(
        tx,
        diner,
        Removed {
            thing: Thing::Bio,
            text: &diner.bio,
            written_at: None,
        },
        reason,
        actor,
    )
}

pub fn remove_picture(tx: &mut Tx, diner: &Diner, reason: &str, actor: Actor) -> Result<()> {
    if diner.summary.avatar.is_none() {
        return Ok(());
    }
    profile::set_avatar(tx, diner.id(), None)?;
    tell(
        tx,
        diner,
        Removed {
            thing: Thing::Picture,
            text: "",
            written_at: None,
        },
        reason,
        actor,
    )
}

/// What lets its owner know which it was.
struct Removed<'a> {
    thing: Thing,
    text: &'a str,
    written_at: Option<Moment>,
}

fn tell(
    tx: &mut Tx,
    owner: &Diner,
    Removed {
        thing,
        text,
        written_at,
    }: Removed,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    let mut quote = prose::excerpt(text, QUOTED);
    if owner.summary.is_place {
        quote = format!("@{} {quote}", owner.summary.handle);
    }
    for diner in team::speakers_for(tx.sql, &owner.summary)? {
        let row = (
            removals::diner_id.eq(diner),
            removals::thing.eq(thing),
            removals::reason.eq(reason),
            removals::quote.eq(&quote),
            removals::written_at.eq(written_at),
        );
        diesel::insert_into(removals::table)
            .values(row)
            .execute(tx.sql)?;
        let removal = tx.sql.last_insert_id()?;
        tx.announce(&[Event::ContentRemoved {
            removal,
            owner: diner,
        }])?;
    }
    audit::act(thing.act())
        .on_diner(owner.id())
        .because(reason)
        .record(tx, actor)
}

pub fn by_id(sql: &mut Sql, ids: &[i64]) -> QueryResult<Vec<Removal>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    removals::table
        .filter(among(removals::id, ids))
        .select(Removal::as_select())
        .load(sql)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(removals::table.filter(removals::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = removals::table
        .filter(removals::diner_id.eq(diner))
        .select(Removal::as_select())
        .load(db.sql)?;
    let to_json = |removal: Removal| json!({"thing": removal.thing, "began": removal.quote, "reason": removal.reason});
    Ok(json!({"removed_by_admins": theirs.into_iter().map(to_json).collect::<Value>()}))
}
