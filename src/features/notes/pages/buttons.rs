//! The buttons on a note.

use actix_web::post;
use actix_web::web::{Data, Path};
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::{Viewer, diner};
use crate::features::notes::access::{Author, Onlooker};
use crate::features::notes::{likes, note, writing};
use crate::services::intents::Resumable;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;
use crate::web::{Form, NoFields, PageResult};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Liking {
    Like,
    Unlike,
}

pub const LIKE: Resumable = Resumable {
    before: "/notes/",
    after: "/like",
    fields: &[],
    describe: |db, id, hides_people| {
        let reader = if hides_people {
            Onlooker::Outsider
        } else {
            Onlooker::Guest
        };
        let note = note::readable(db.sql, parse_id(id)?, reader).map_err(|error| match error {
            Error::SignInFirst => Error::NotFound,
            other => other,
        })?;
        Ok(message("intent-like").with("name", diner::get(db.sql, note.author_id)?.summary.name))
    },
    perform: |tx, me, id, _, _| Liking::Like.act(tx, me, parse_id(id)?),
};

fn parse_id(text: &str) -> Result<NoteId> {
    text.parse().map(NoteId).map_err(|_| Error::NotFound)
}

impl Liking {
    fn act(self, tx: &mut Tx, me: DinerId, id: NoteId) -> Result<Answer> {
        let notice = match self {
            Self::Like => likes::like(tx, me, id).map(|()| "notice-liked")?,
            Self::Unlike => likes::unlike(tx, me, id).map(|()| "notice-unliked")?,
        };
        Ok(Answer::new(message(notice), note::path(id)))
    }
}

#[post("/notes/{id}/{button:like|unlike}")]
pub async fn set_liked(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(NoteId, Liking)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Like, me.id)?;
    let (id, button) = path.into_inner();
    press.write(move |tx| button.act(tx, me.id, id)).await
}

#[post("/notes/{id}/delete")]
pub async fn delete(
    press: Press,
    author: Author,
    _: Form<NoFields>,
    id: Path<NoteId>,
) -> PageResult {
    let deleted = press.write(move |tx| {
        if note::find(tx.sql, *id)?.is_none() {
            return Ok(Answer::new(message("notice-note-gone"), "/"));
        }
        let own = writing::own(tx.sql, &author, *id)?;
        writing::delete(tx, &author, &own)?;
        Ok(Answer::new(
            message("notice-note-deleted"),
            own.account.path(),
        ))
    });
    deleted.await
}

/// What a manager may do about a place's page.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Arrangement {
    Pin,
    Unpin,
    TakeOff,
    PutBack,
}

#[post("/notes/{id}/{button:pin|unpin|take-off|put-back}")]
pub async fn arrange(
    press: Press,
    manager: Author,
    _: Form<NoFields>,
    path: Path<(NoteId, Arrangement)>,
) -> PageResult {
    let (id, button) = path.into_inner();
    let arranged = press.write(move |tx| {
        let notice = match button {
            Arrangement::Pin => {
                writing::set_pinned(tx, &manager, id, true).map(|()| "notice-pinned")?
            }
            Arrangement::Unpin => {
                writing::set_pinned(tx, &manager, id, false).map(|()| "notice-unpinned")?
            }
            Arrangement::TakeOff => {
                writing::set_off_page(tx, &manager, id, true).map(|()| "notice-taken-off")?
            }
            Arrangement::PutBack => {
                writing::set_off_page(tx, &manager, id, false).map(|()| "notice-put-back")?
            }
        };
        Ok(Answer::new(message(notice), note::path(id)))
    });
    arranged.await
}
