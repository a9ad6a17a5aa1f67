//! A note's photos, each the size of the screen, in a row that swipes.

use actix_web::get;
use actix_web::web::Path;
use askama::Template;

use crate::base::ids::NoteId;
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::notes::access::Onlooker;
use crate::features::notes::{Note, note};
use crate::web::{Db, Frame, PageResult, see_other, show};

#[derive(Template)]
#[template(path = "notes/viewer.html")]
struct ViewerPage<'a> {
    f: &'a Frame,
    note: Note,
    author: DinerSummary,
}

#[get("/notes/{id}/photos")]
pub async fn view(f: Frame, reader: Onlooker, id: Path<NoteId>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let note = note::readable(db.sql, *id, reader)?;
        Ok((diner::get(db.sql, note.author_id)?.summary, note))
    });
    let (author, note) = found.await?;
    if !note.has_photos() {
        return Ok(see_other(&note::path(note.id)));
    }
    show(&ViewerPage {
        f: &f,
        note,
        author,
    })
}
