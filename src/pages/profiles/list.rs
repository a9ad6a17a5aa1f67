//! The one page behind all six lists.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;

use super::header::{self, Header};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page, RowIds};
use crate::features::accounts::summary::Summaries;
use crate::features::accounts::{Handle, Viewer, diner};
use crate::features::follows::lists::List;
use crate::features::follows::rows::{DinerRow, Relationships};
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "profiles/list.html")]
struct ListPage<'a> {
    f: &'a Frame,
    header: Header,
    list: List,
    rows: Page<DinerRow>,
}

#[get("/diners/{handle}/{list:fans|following|friends|common|known-fans|discover}")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    path: Path<(Handle, List)>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    f.ensure_may_see_people()?;
    let (me, (handle, list)) = (me.map(|me| me.id), path.into_inner());
    let pinned = f.pinned_rows();
    let (header, rows) = store
        .read(move |db| load(db, me, &handle, list, cursor, &pinned))
        .await?;
    if header.row.is_me && list.loses_the_unfollowed() {
        f.pin(&rows.items.iter().map(|row| row.summary.id).collect());
    }
    show(&ListPage {
        f: &f,
        header,
        list,
        rows,
    })
}

fn load(
    db: &mut Reader,
    me: Option<DinerId>,
    handle: &Handle,
    list: List,
    cursor: Cursor,
    pinned: &RowIds,
) -> Result<(Header, Page<DinerRow>)> {
    let diner = diner::visible(db.sql, handle)?;
    let mut ids = list.page(db, &diner, me, cursor)?;
    // Whoever I have just unfollowed keeps their row, with the button that undoes it.
    if me == Some(diner.id()) && list.loses_the_unfollowed() {
        ids.items.retain(|id| !pinned.contains(*id));
        ids.items.splice(..0, pinned.0.iter().copied().map(DinerId));
    }
    let mut questions = Questions::default();
    let (header, relationships) = (
        header::Asked::new(&mut questions, me, diner),
        Relationships::ask(&mut questions, me, &ids.items),
    );
    let answers = db.ask(&questions)?;
    let mut summaries =
        Summaries::recall(db, [header.named(&answers), ids.items.clone()].concat())?;
    let rows = relationships.rows(db.sql, &answers, summaries.in_order(&ids.items))?;
    Ok((header.finish(db, &answers, &mut summaries)?, ids.with(rows)))
}
