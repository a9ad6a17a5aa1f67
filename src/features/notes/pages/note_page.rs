//! One note, and its photos.

use actix_web::http::StatusCode;
use actix_web::http::header::{CACHE_CONTROL, ETAG, IfNoneMatch};
use actix_web::web::{Path, Query};
use actix_web::{HttpMessage, HttpRequest, HttpResponse, get};
use askama::Template;

use crate::base::caller::Caller;
use crate::base::error::{Error, Problems, Refusal};
use crate::base::ids::NoteId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::notes::access::{self, Onlooker};
use crate::features::notes::cards::{NoteCard, ReplyCard};
use crate::features::notes::refusal::NoteRefusal;
use crate::features::notes::replies::thread::Thread;
use crate::features::notes::replies::{Reply, replying};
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
    replies: Page<ReplyCard>,
    obstacle: Option<NoteRefusal>,
    me: Option<&'a Caller>,
    is_saved: bool,
    /// A reply that came back with a problem.
    typed: &'a str,
    problems: &'a Problems,
}

impl NotePage<'_> {
    fn is_public(&self) -> bool {
        is_public(self.f, &self.card.note, &self.card.author)
    }

    fn may_edit(&self) -> bool {
        self.me
            .is_some_and(|me| access::speaks_for(me, &self.card.author))
    }

    fn may_remove(&self) -> bool {
        let is_mine = self.me.is_some_and(|me| me.id == self.card.author.id);
        self.f.is_admin() && !is_mine
    }

    fn may_delete(&self, reply: &Reply) -> bool {
        self.me
            .is_some_and(|me| replying::may_delete(me, reply, &self.card.author))
    }

    fn is_mine(&self, reply: &Reply) -> bool {
        self.me.is_some_and(|me| me.id == reply.writer_id)
    }

    fn manages_its_place(&self) -> bool {
        self.me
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
    id: Path<NoteId>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    render(&f, &store, reader, (*id, cursor), "", &Problems::default()).await
}

pub(super) async fn render(
    f: &Frame,
    store: &Db,
    reader: Onlooker,
    (id, cursor): (NoteId, Cursor),
    typed: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        let note = note::readable(db.sql, id, reader)?;
        let is_saved = match reader.id() {
            Some(me) => saved::is_saved(db.sql, me, id)?,
            None => false,
        };
        Ok((
            Thread::load(db, reader, note, cursor)?.ok_or(Error::NotFound)?,
            is_saved,
        ))
    });
    let (
        Thread {
            card,
            replies,
            obstacle,
        },
        is_saved,
    ) = found.await?;
    show(&NotePage {
        f,
        card,
        replies,
        obstacle,
        me: f.caller(),
        is_saved,
        typed,
        problems,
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
    // A proxy may have made the tag a weak one.
    let is_cached = matches!(
        request.get_header(),
        Some(IfNoneMatch::Items(known)) if known.iter().any(|known| known.tag() == file)
    );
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
