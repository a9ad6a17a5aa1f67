//! Notes' photos. Their bytes are stored before the note is, so that no other write waits for them.
//! Until the note claims them they are *loose*, and they go if it never does.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::Note;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::NoteId;
use crate::base::secrets;
use crate::services::pictures::{Jpeg, Rendition, Shape};
use crate::services::pruning;
use crate::store::sql::schema::{loose_photos, photo_files};
use crate::store::{Sql, Store, Tx};

pub const MOST_PHOTOS: usize = 4;
pub const SIZES: [Shape; 2] = [Shape::AtMost(720), Shape::AtMost(1600)];
const LOOSE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// Stored as JSON: a new field needs `#[serde(default)]`.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Photos(pub Vec<Photo>);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Photo {
    pub description: String,
    pub small: PhotoFile,
    pub large: PhotoFile,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct PhotoFile {
    pub id: String,
    pub width: u32,
    pub height: u32,
}

impl PhotoFile {
    pub fn path(&self, note: &NoteId) -> String {
        format!("/notes/{note}/photos/{}.jpg", self.id)
    }
}

impl Photos {
    pub fn file_ids(&self) -> Vec<&str> {
        self.0
            .iter()
            .flat_map(|photo| [photo.small.id.as_str(), photo.large.id.as_str()])
            .collect()
    }
}

impl TryFrom<String> for Photos {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

/// A photo whose files have ids, and are not stored yet.
pub struct NewPhoto {
    pub photo: Photo,
    jpegs: [Jpeg; 2],
}

impl NewPhoto {
    /// From a rendition in each of [`SIZES`].
    pub fn new(renditions: [Rendition; 2], description: String) -> Self {
        let [small, large] = renditions.each_ref().map(|size| PhotoFile {
            id: secrets::token(),
            width: size.width,
            height: size.height,
        });
        Self {
            photo: Photo {
                description,
                small,
                large,
            },
            jpegs: renditions.map(|size| size.jpeg),
        }
    }

    pub fn store_loose(&self, sql: &mut Sql, now: Moment) -> QueryResult<()> {
        for (file, jpeg) in [&self.photo.small, &self.photo.large]
            .into_iter()
            .zip(&self.jpegs)
        {
            let bytes = (photo_files::id.eq(&file.id), photo_files::jpeg.eq(&jpeg.0));
            diesel::insert_into(photo_files::table)
                .values(bytes)
                .execute(sql)?;
            let loose = (
                loose_photos::file_id.eq(&file.id),
                loose_photos::expires_at.eq(now + LOOSE_LIFETIME),
            );
            diesel::insert_into(loose_photos::table)
                .values(loose)
                .execute(sql)?;
        }
        Ok(())
    }
}

/// Keeps these files for as long as their note.
pub fn claim(tx: &mut Tx, files: &[&str]) -> QueryResult<()> {
    for file in files {
        diesel::delete(loose_photos::table.find(file)).execute(tx.sql)?;
    }
    Ok(())
}

pub fn delete(tx: &mut Tx, files: &[&str]) -> QueryResult<()> {
    for file in files {
        diesel::delete(photo_files::table.find(file)).execute(tx.sql)?;
    }
    Ok(())
}

pub fn load(sql: &mut Sql, file: &str) -> QueryResult<Option<Jpeg>> {
    photo_files::table
        .find(file)
        .select(photo_files::jpeg)
        .first(sql)
        .map(Jpeg)
        .optional()
}

/// `NotFound` unless the file is one of this note's.
pub fn of_note(sql: &mut Sql, note: &Note, file: &str) -> Result<Jpeg> {
    if !note.photos.file_ids().contains(&file) {
        return Err(Error::NotFound);
    }
    load(sql, file)?.ok_or(Error::NotFound)
}

pub fn prune(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        let expired = loose_photos::table
            .filter(loose_photos::expires_at.le(tx.now))
            .limit(20);
        let files: Vec<String> = expired.select(loose_photos::file_id).load(tx.sql)?;
        let files = Vec::from_iter(files.iter().map(String::as_str));
        claim(tx, &files)?;
        delete(tx, &files)?;
        Ok(files.len())
    })
}
