//! Replying to a note, and deleting a reply.

use actix_web::post;
use actix_web::web::{Data, Path};
use serde::Deserialize;

use super::note_page;
use crate::base::caller::Caller;
use crate::base::error::{Error, InField, Problems};
use crate::base::i18n::message;
use crate::base::ids::{NoteId, ReplyId};
use crate::base::paging::Cursor;
use crate::base::text;
use crate::features::notes::access::Onlooker;
use crate::features::notes::note;
use crate::features::notes::replies::replying::{self, MAX_BODY};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Form, NoFields, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReplyForm {
    body: String,
}

#[post("/notes/{id}/replies")]
pub async fn create(
    press: Press,
    me: Caller,
    Form(sent): Form<ReplyForm>,
    id: Path<NoteId>,
    limits: Data<Limits>,
) -> PageResult {
    let (me, id) = (me.id, *id);
    let attempt = async {
        let body = text::prose(&sent.body, MAX_BODY).in_field("body")?;
        if body.is_empty() {
            return Err(Error::invalid("body", message("problem-required")));
        }
        limits.spend(Limit::Reply, me)?;
        let written = press.write(move |tx| {
            let reply = replying::write(tx, me, id, &body)?;
            Ok(Answer::new(
                message("notice-replied"),
                format!("{}#reply-{reply}", note::path(id)),
            ))
        });
        written.await
    };
    let show_again = async |problems: &Problems| {
        note_page::render(
            &press,
            &press.store,
            Onlooker::Diner(me),
            (id, Cursor::default()),
            &sent.body,
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

#[post("/replies/{id}/delete")]
pub async fn delete(press: Press, me: Caller, _: Form<NoFields>, id: Path<ReplyId>) -> PageResult {
    let deleted = press.write(move |tx| {
        let note = replying::delete(tx, &me, *id)?;
        Ok(Answer::new(
            message("notice-reply-deleted"),
            format!("{}#replies", note::path(note)),
        ))
    });
    deleted.await
}
