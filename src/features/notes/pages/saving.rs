//! Saving a note, and the list of those that I have saved.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::i18n::message;
use crate::base::ids::NoteId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Viewer;
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{self, NoteCard};
use crate::features::notes::{note, saved};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

#[derive(Template)]
#[template(path = "notes/saved.html")]
struct SavedPage<'a> {
    f: &'a Frame,
    page: Page<NoteCard>,
}

#[get("/saved")]
pub async fn view(f: Frame, me: Viewer, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let page = store.read(move |db| {
        let notes = saved::page(db.sql, me.id, cursor)?;
        cards::load_page(db, Onlooker::Diner(me.id), notes)
    });
    show(&SavedPage {
        f: &f,
        page: page.await?,
    })
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Saving {
    Save,
    Unsave,
}

#[post("/notes/{id}/{button:save|unsave}")]
pub async fn set_saved(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(NoteId, Saving)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Like, me.id)?;
    let (id, button) = path.into_inner();
    let pressed = press.write(move |tx| {
        Ok(match button {
            Saving::Save => {
                saved::save(tx, me.id, id)?;
                Answer::new(message("notice-note-saved"), note::path(id))
            }
            Saving::Unsave => {
                saved::unsave(tx, me.id, id)?;
                Answer::new(message("notice-note-unsaved"), "/saved")
            }
        })
    });
    pressed.await
}
