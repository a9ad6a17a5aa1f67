//! One note, and its photos.

use actix_web::http::StatusCode;
use actix_web::http::header::{CACHE_CONTROL, ETAG, IF_NONE_MATCH};
use actix_web::web::Path;
use actix_web::{HttpRequest, HttpResponse, get};
use askama::Template;

use crate::base::caller::Caller;
use crate::base::error::Error;
use crate::base::ids::NoteId;
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::notes::access::{self, Onlooker};
use crate::features::notes::cards::{self, NoteCard};
use crate::features::notes::{Note, note, saved};
use crate::web::{Db, Frame, PageResult, show};

/// A deleted note's photos are gone from every cache after this long.
const PUBLIC_PHOTO: &str = "public, max-age=3600";
/// The browser asks each time, so that the reader is judged each time.
const GUARDED_PHOTO: &str = "private, no-cache";

#[derive(Template)]
#[template(path = "notes/note.html")]
struct NotePage<'a> {
    f: &'a Frame,
    card: NoteCard,
    me: Option<Caller>,
    is_saved: bool,
}

impl NotePage<'_> {
    fn is_public(&self) -> bool {
        is_public(self.f, &self.card.note, &self.card.author)
    }

    fn may_edit(&self) -> bool {
        self.me
            .as_ref()
            .is_some_and(|me| access::speaks_for(me, &self.card.author))
    }

    fn may_remove(&self) -> bool {
        let is_mine = self
            .me
            .as_ref()
            .is_some_and(|me| me.id == self.card.author.id);
        self.f.is_admin() && !is_mine
    }

    fn manages_its_place(&self) -> bool {
        self.me
            .as_ref()
            .zip(self.card.place.as_ref())
            .is_some_and(|(me, place)| access::manages(me, place))
    }
}

/// Whether anyone at all may read it.
fn is_public(f: &Frame, note: &Note, author: &DinerSummary) -> bool {
    note.is_for_everyone() && (author.is_place || !f.site.choices.members_only)
}

#[get("/notes/{id}")]
pub async fn view(
    f: Frame,
    reader: Onlooker,
    me: Option<Caller>,
    id: Path<NoteId>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let note = note::readable(db.sql, *id, reader)?;
        let is_saved = match reader.id() {
            Some(me) => saved::is_saved(db.sql, me, note.id)?,
            None => false,
        };
        Ok((
            cards::load(db, reader, vec![note])?
                .pop()
                .ok_or(Error::NotFound)?,
            is_saved,
        ))
    });
    let (card, is_saved) = found.await?;
    show(&NotePage {
        f: &f,
        card,
        me,
        is_saved,
    })
}

#[get("/notes/{id}/photos/{file}.jpg")]
pub async fn serve_photo(
    f: Frame,
    reader: Onlooker,
    request: HttpRequest,
    path: Path<(NoteId, String)>,
    store: Db,
) -> PageResult {
    let (id, file) = path.into_inner();
    let tag = format!("\"{file}\"");
    let is_cached = request
        .headers()
        .get(IF_NONE_MATCH)
        .is_some_and(|known| *known == tag);
    let found = store.read(move |db| {
        let note = note::readable(db.sql, id, reader)?;
        let is_unchanged = is_cached && note.photos.file_ids().contains(&file.as_str());
        let picture = if is_unchanged {
            None
        } else {
            Some(note.photos.find(db.sql, &file)?)
        };
        Ok((diner::get(db.sql, note.author_id)?.summary, note, picture))
    });
    let (author, note, picture) = found.await?;
    let caching = if is_public(&f, &note, &author) {
        PUBLIC_PHOTO
    } else {
        GUARDED_PHOTO
    };
    let mut response = HttpResponse::Ok();
    response
        .insert_header((CACHE_CONTROL, caching))
        .insert_header((ETAG, tag));
    match picture {
        Some(picture) => picture.respond(&store, response).await,
        None => Ok(response.status(StatusCode::NOT_MODIFIED).finish()),
    }
}
