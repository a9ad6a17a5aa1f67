//! A note's photos, each in two sizes.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::ids::NoteId;
use crate::services::pictures::{self, Loose, Picture, Shape};
use crate::store::{Sql, Tx};

pub const MOST_PHOTOS: usize = 4;
pub const SIZES: [Shape; 2] = [Shape::Legible(720), Shape::Legible(1600)];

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

    pub fn descriptions(&self) -> String {
        let described = self.0.iter().map(|photo| photo.description.as_str());
        described
            .filter(|words| !words.is_empty())
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// `NotFound` unless the file is one of these.
    pub fn find(&self, sql: &mut Sql, file: &str) -> Result<Picture> {
        if !self.file_ids().contains(&file) {
            return Err(Error::NotFound);
        }
        pictures::find(sql, file)
    }

    pub fn hold(&self, tx: &mut Tx) -> Result<()> {
        self.file_ids()
            .into_iter()
            .try_for_each(|id| pictures::hold(tx, id))
    }

    pub fn release(&self, tx: &mut Tx) -> Result<()> {
        self.file_ids()
            .into_iter()
            .try_for_each(|id| pictures::release(tx, id))
    }
}

impl TryFrom<String> for Photos {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}

impl From<Loose> for PhotoFile {
    fn from(Loose { id, width, height }: Loose) -> Self {
        Self { id, width, height }
    }
}
