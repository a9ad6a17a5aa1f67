//! Search, and with no query the list of everyone.

use actix_web::get;
use actix_web::web::{Data, Query};
use askama::Template;

use crate::base::paging::{Cursor, Page};
use crate::features::accounts::{Viewer, search};
use crate::features::follows::rows::{self, DinerRow};
use crate::services::rate_limit::Limits;
use crate::store::Reader;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, SearchQuery, show};

#[derive(Template)]
#[template(path = "profiles/directory.html")]
struct DirectoryPage<'a> {
    f: &'a Frame,
    query: &'a SearchQuery,
    rows: Page<DinerRow>,
}

#[get("/diners")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    query: Query<SearchQuery>,
    Query(cursor): Query<Cursor>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    f.ensure_may_see_people()?;
    let (me, text) = (me.map(|me| me.id), query.q.clone());
    let is_search = !text.trim().is_empty();
    if is_search {
        limits.spend_search(me, f.address)?;
    }
    let load = move |db: &mut Reader| {
        let ids = search::page(db.sql, &text, Audience::Everyone, cursor)?;
        rows::load_page(db, me, &ids)
    };
    // The plain list is cheap and has no limit, so it must not fill the searches' queue.
    let rows = if is_search {
        store.scan(load).await?
    } else {
        store.read(load).await?
    };
    show(&DirectoryPage {
        f: &f,
        rows,
        query: &query,
    })
}
