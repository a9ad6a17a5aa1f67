//! A row of `notes`.

use std::fmt;

use diesel::prelude::*;
use serde_json::{Value, json};

use super::access::{Onlooker, Readership, Repliers};
use super::photos::{Photo, Photos};
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::Key;
use crate::base::revision::Revision;
use crate::features::accounts::summary::Summaries;
use crate::services::personal_data;
use crate::store::sql::batch::Outcomes;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::notes;
use crate::store::{Reader, Sql};

const EXPORTED_AT_ONCE: i64 = 50;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = notes)]
pub struct Note {
    pub id: NoteId,
    pub author_id: DinerId,
    /// The place that it is about.
    pub place_id: Option<DinerId>,
    /// A place whose manager has taken it off their page.
    pub off_page_of: Option<DinerId>,
    pub audience: Readership,
    pub repliers: Repliers,
    /// Some of them may be hidden from a reader.
    pub reply_count: i64,
    /// It changes with its replies. It is random, as a count would repeat itself after a backup is restored.
    pub thread_version: i64,
    /// False until its first like, which spares a page its questions about them.
    pub(super) may_have_likes: bool,
    pub is_pinned: bool,
    pub created_at: Moment,
    pub edited_at: Option<Moment>,
    pub body: String,
    #[diesel(deserialize_as = String)]
    pub photos: Photos,
}

impl Note {
    pub fn is_for_everyone(&self) -> bool {
        self.audience == Readership::Everyone
    }

    pub fn has_photos(&self) -> bool {
        !self.photos.0.is_empty()
    }

    pub fn takes_replies(&self) -> bool {
        self.repliers != Repliers::Nobody
    }

    pub fn revision(&self) -> Revision {
        let content = (
            &self.body,
            self.place_id,
            self.audience,
            self.repliers,
            &self.photos,
        );
        Revision::of("note", content)
    }

    pub fn is_off_page(&self) -> bool {
        self.place_id.is_some() && self.off_page_of == self.place_id
    }
}

pub fn path(id: impl fmt::Display) -> String {
    format!("/notes/{id}")
}

/// Does not check that the viewer may read the note.
pub fn find_unchecked(sql: &mut Sql, id: NoteId) -> QueryResult<Option<Note>> {
    notes::table
        .find(id)
        .select(Note::as_select())
        .first(sql)
        .optional()
}

/// A note that is not for this reader is as one that does not exist. An outsider is asked to sign in for either.
pub fn readable(sql: &mut Sql, id: NoteId, reader: Onlooker) -> Result<Note> {
    let row = notes::table.find(id).filter(reader.may_read());
    let found = each_dialect!(sql, |sql| row
        .select(Note::as_select())
        .first(sql)
        .optional())?;
    found.ok_or(if reader == Onlooker::Outsider {
        Error::SignInFirst
    } else {
        Error::NotFound
    })
}

/// As [`readable`], for several diners, each with a note.
pub fn readable_by_each(sql: &mut Sql, readings: &[(NoteId, DinerId)]) -> Result<Outcomes<Note>> {
    let ids: Vec<_> = readings.iter().map(|(id, _)| *id).collect();
    // Every diner may read what a guest may.
    let rows = notes::table
        .filter(among(notes::id, &ids))
        .filter(Onlooker::Guest.may_read());
    let public: Vec<Note> = each_dialect!(sql, |sql| rows.select(Note::as_select()).load(sql))?;
    let find = |&(id, reader): &(NoteId, DinerId)| match public.iter().find(|note| note.id == id) {
        Some(note) => Ok(Ok(note.clone())),
        None => match readable(sql, id, Onlooker::Diner(reader)) {
            Err(Error::NotFound) => Ok(Err(Error::NotFound)),
            found => found.map(Ok),
        },
    };
    readings.iter().map(find).collect()
}

/// The newest first. Does not check that the viewer may read them.
pub fn by_id_unchecked(sql: &mut Sql, ids: &[NoteId]) -> QueryResult<Vec<Note>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let rows = notes::table
        .filter(among(notes::id, ids))
        .order(notes::id.desc());
    each_dialect!(sql, |sql| rows.select(Note::as_select()).load(sql))
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let older = notes::table
        .filter(notes::author_id.eq(diner))
        .filter(notes::id.lt(after.map_or(i64::MAX, |key| key.id)))
        .order(notes::id.desc())
        .limit(EXPORTED_AT_ONCE);
    let notes: Vec<Note> = older.select(Note::as_select()).load(db.sql)?;
    let places = Summaries::load(db.sql, notes.iter().filter_map(|note| note.place_id))?;
    let to_json = |note: &Note| {
        let photo_to_json = |photo: &Photo| {
            json!({
                "description": photo.description,
                "path": photo.large.path(&note.id),
                "picture": personal_data::picture(&photo.large.id),
            })
        };
        let place = note.place_id.and_then(|place| places.get(place));
        json!({
            "id": note.id,
            "body": note.body,
            "audience": note.audience,
            "replies": note.repliers.tag(),
            "place": place.map(|place| place.handle),
            "written_at": note.created_at.timestamp(),
            "edited_at": note.edited_at.map(Moment::timestamp),
            "photos": note.photos.0.iter().map(photo_to_json).collect::<Value>(),
        })
    };
    Ok(notes
        .iter()
        .map(|note| (Key::of_id(note.id), to_json(note)))
        .collect())
}
