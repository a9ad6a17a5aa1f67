//! A note as its author types it.

use serde::Deserialize;

use crate::base::caller::Caller;
use crate::base::error::{Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::text;
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::notes::Note;
use crate::features::notes::access::{self, Readership, Repliers};
use crate::features::notes::photos::{Photo, Photos};
use crate::features::notes::refusal::NoteRefusal;
use crate::features::notes::writing::Content;
use crate::features::places::place;
use crate::store::Sql;

pub const MAX_BODY: usize = 1000;
pub const MAX_DESCRIPTION: usize = 150;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct NoteForm {
    pub body: String,
    pub place: String,
    /// The handle of a place in whose name to post.
    #[serde(rename = "as")]
    pub account: String,
    pub audience: String,
    pub replies: String,
    /// Of each photo, in order.
    pub description: Vec<String>,
    /// The large files' ids of the photos that an edit leaves out.
    pub remove: Vec<String>,
    /// The large files' ids of the photos that an edit's descriptions are of.
    pub described: Vec<String>,
}

impl NoteForm {
    pub fn of(note: &Note, place: Option<DinerSummary>) -> Self {
        Self {
            body: note.body.clone(),
            place: place.map(|place| place.handle).unwrap_or_default(),
            audience: note.audience.tag().to_owned(),
            replies: note.repliers.tag().to_owned(),
            ..Self::default()
        }
    }

    pub fn description(&self, photo: usize) -> &str {
        self.description.get(photo).map_or("", String::as_str)
    }

    /// What an edit says of a stored photo. It goes by id, as another edit may have removed one meanwhile.
    pub fn description_of<'a>(&'a self, photo: &'a Photo) -> &'a str {
        let typed = self.described.iter().position(|id| *id == photo.large.id);
        typed.map_or(&photo.description, |position| self.description(position))
    }

    /// All but its photos.
    pub fn parse(&self, sql: &mut Sql) -> Result<Content> {
        let mut problems = Problems::default();
        let audience = match self.audience.as_str() {
            "" => Some(Readership::Everyone),
            tag => Readership::ALL
                .into_iter()
                .find(|audience| audience.tag() == tag),
        };
        let repliers = match self.replies.as_str() {
            "" => Some(Repliers::Followed),
            tag => Repliers::ALL
                .into_iter()
                .find(|repliers| repliers.tag() == tag),
        };
        for description in &self.description {
            problems.check("photo", text::optional_line(description, MAX_DESCRIPTION));
        }
        let content = Content {
            body: problems.or_default("body", text::prose(&self.body, MAX_BODY)),
            place: problems
                .or_default("place", named_place(sql, &self.place)?)
                .map(|place| place.id),
            audience: problems
                .check("audience", audience.ok_or(message("problem-choice")))
                .unwrap_or(Readership::Everyone),
            repliers: problems
                .check("replies", repliers.ok_or(message("problem-choice")))
                .unwrap_or(Repliers::Nobody),
            photos: Photos::default(),
        };
        problems.ensure_none()?;
        Ok(content)
    }

    /// Whose note it is to be.
    pub fn account(&self, sql: &mut Sql, author: &Caller) -> Result<DinerSummary> {
        match named_place(sql, &self.account)? {
            Ok(None) => Ok(diner::get(sql, author.id)?.summary),
            Ok(Some(place)) if access::manages(author, &place) => Ok(place),
            _ => Err(NoteRefusal::NotYourPlace.into()),
        }
    }

    /// An edit leaves alone what its form did not offer: a place's note has no audience to choose, and a suspended
    /// place is not listed.
    pub fn revise(&self, sql: &mut Sql, note: &Note) -> Result<Content> {
        let mut content = Content {
            photos: self.kept(&note.photos),
            ..self.parse(sql)?
        };
        if self.audience.is_empty() {
            content.audience = note.audience;
        }
        if self.replies.is_empty() {
            content.repliers = note.repliers;
        }
        if let (None, Some(place)) = (content.place, note.place_id)
            && !diner::get(sql, place)?.is_active()
        {
            content.place = Some(place);
        }
        Ok(content)
    }

    /// The stored photos that an edit keeps, with their new descriptions.
    fn kept(&self, stored: &Photos) -> Photos {
        let kept = stored
            .0
            .iter()
            .filter(|photo| !self.remove.contains(&photo.large.id));
        Photos(
            kept.map(|photo| Photo {
                description: self.description_of(photo).trim().to_owned(),
                ..photo.clone()
            })
            .collect(),
        )
    }
}

fn named_place(sql: &mut Sql, typed: &str) -> Result<Result<Option<DinerSummary>, Message>> {
    if typed.trim().is_empty() {
        return Ok(Ok(None));
    }
    let place = diner::typed(sql, typed)?.filter(|found| found.summary.is_place);
    Ok(place
        .map(|place| Some(place.summary))
        .ok_or(message("problem-no-such-place")))
}

/// What the form needs in order to be drawn.
pub struct Composer {
    pub sent: NoteForm,
    pub places: Vec<DinerSummary>,
    /// Those in whose name the author is offered to post.
    pub own_places: Vec<DinerSummary>,
}

impl Composer {
    /// An admin may post as any place, and is offered only the one that `sent` names.
    pub fn load(sql: &mut Sql, author: &Caller, sent: NoteForm) -> Result<Self> {
        let places = place::summaries(sql)?;
        let is_own = |place: &&DinerSummary| {
            author.manages.places().contains(&place.id)
                || access::manages(author, place) && place.handle == sent.account
        };
        Ok(Self {
            own_places: places.iter().filter(is_own).cloned().collect(),
            places,
            sent,
        })
    }
}
