//! All of an account's photos, as a grid.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;

use super::header::Header;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::{Handle, diner};
use crate::features::notes::access::Onlooker;
use crate::features::notes::{Note, lists};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "profiles/photos.html")]
struct PhotosPage<'a> {
    f: &'a Frame,
    header: Header,
    page: Page<Note>,
}

#[get("/diners/{handle}/photos")]
pub async fn view(
    f: Frame,
    reader: Onlooker,
    handle: Path<Handle>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let diner = diner::visible_to(db.sql, &handle, reader == Onlooker::Outsider)?;
        let page = lists::with_photos(db.sql, diner.id(), reader, cursor)?;
        Ok((Header::load(db, reader.id(), diner)?, page))
    });
    let (header, page) = found.await?;
    show(&PhotosPage {
        f: &f,
        header,
        page,
    })
}
