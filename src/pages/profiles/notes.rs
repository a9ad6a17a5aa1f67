//! All of an account's notes, and all those about a place.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use serde::Deserialize;

use super::header::Header;
use crate::base::caller::Caller;
use crate::base::error::Error;
use crate::base::paging::{AlreadyShown, Cursor, Page, RowIds};
use crate::features::accounts::{Handle, diner};
use crate::features::notes::access::{self, Onlooker};
use crate::features::notes::cards::{self, NoteCard};
use crate::features::notes::refusal::NoteRefusal;
use crate::features::notes::{lists, mentions};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "profiles/notes.html")]
struct NotesPage<'a> {
    f: &'a Frame,
    header: Header,
    /// A catalogue key.
    title: &'static str,
    page: Page<NoteCard>,
    shown: RowIds,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Whose {
    Notes,
    Mentions,
    TakenOff,
}

#[get("/diners/{handle}/{whose:notes|mentions|taken-off}")]
pub async fn view(
    f: Frame,
    reader: Onlooker,
    caller: Option<Caller>,
    path: Path<(Handle, Whose)>,
    Query(cursor): Query<Cursor>,
    Query(AlreadyShown { shown }): Query<AlreadyShown>,
    store: Db,
) -> PageResult {
    let (handle, whose) = path.into_inner();
    let found = store.read(move |db| {
        let diner = diner::visible_to(db.sql, &handle, reader == Onlooker::Outsider)?;
        let (title, notes) = match whose {
            Whose::Notes => (
                "notes",
                lists::by_author(db.sql, diner.id(), reader, cursor)?,
            ),
            Whose::TakenOff
                if !access::manages(caller.as_ref().ok_or(Error::SignInFirst)?, &diner.summary) =>
            {
                return Err(NoteRefusal::NotYourPlace.into());
            }
            Whose::TakenOff => (
                "taken-off",
                mentions::taken_off(db.sql, diner.id(), reader, cursor)?,
            ),
            Whose::Mentions if !diner.summary.is_place => return Err(Error::NotFound),
            Whose::Mentions if reader == Onlooker::Outsider => return Err(Error::SignInFirst),
            Whose::Mentions => (
                "mentions",
                mentions::page(db.sql, diner.id(), reader, caller.as_ref(), cursor)?
                    .map(|(_, note)| note),
            ),
        };
        Ok((
            Header::load(db, reader.id(), diner)?,
            title,
            cards::load_page(db, reader, notes)?,
        ))
    });
    let (header, title, mut page) = found.await?;
    page.items.retain(|card| !shown.contains(card.note.id));
    show(&NotesPage {
        f: &f,
        header,
        title,
        page,
        shown,
    })
}
