//! The buttons on a note.

use actix_web::post;
use actix_web::web::{Data, Path};
use serde::Deserialize;

use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::NoteId;
use crate::features::accounts::{Viewer, diner};
use crate::features::notes::access::Onlooker;
use crate::features::notes::likes::{self, Like};
use crate::features::notes::{note, writing};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::resumable::{Resumable, USUAL_WAIT};
use crate::store::sql::batch::Batch;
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
    wait: USUAL_WAIT,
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
    perform: |tx, me, id, _, _| {
        let like = Like {
            note: parse_id(id)?,
            me,
        };
        like.run_alone(tx)
            .map(|outcome| answer_like(&like, outcome))
    },
};

fn parse_id(text: &str) -> Result<NoteId> {
    text.parse().map(NoteId).map_err(|_| Error::NotFound)
}

fn answer_like(like: &Like, (): ()) -> Answer {
    Answer::new(message("notice-liked"), note::path(like.note))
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
    match path.into_inner() {
        (note, Liking::Like) => {
            press
                .write_with_others(Like { note, me: me.id }, answer_like)
                .await
        }
        (id, Liking::Unlike) => {
            let unliked = press.write(move |tx| {
                likes::unlike(tx, me.id, id)?;
                Ok(Answer::new(message("notice-unliked"), note::path(id)))
            });
            unliked.await
        }
    }
}

#[post("/notes/{id}/delete")]
pub async fn delete(
    press: Press,
    author: Caller,
    _: Form<NoFields>,
    id: Path<NoteId>,
) -> PageResult {
    let deleted = press.write(move |tx| {
        if note::find_unchecked(tx.sql, *id)?.is_none() {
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
    manager: Caller,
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
