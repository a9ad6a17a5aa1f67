//! The notifications page. Seeing it marks them read.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Viewer;
use crate::features::follows::rows::{self, Row};
use crate::features::lotteries::{Lottery, lottery};
use crate::features::notifications::inbox::{self, Kind};
use crate::store::Reader;
use crate::web::frame::Masthead;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "home/notifications.html")]
struct NotificationsPage<'a> {
    f: &'a Frame,
    page: Page<Item>,
}

struct Item {
    id: i64,
    kind: Kind,
    at: Moment,
    is_unread: bool,
    fan: Option<Row>,
    lottery: Option<Lottery>,
}

#[get("/notifications")]
pub async fn view(f: Frame, me: Viewer, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let page = store.read(move |db| load(db, me.id, cursor)).await?;
    if let Some(newest) = page.items.first().filter(|item| item.is_unread).map(|item| item.id) {
        store.write(move |tx| Ok(inbox::mark_read(tx, me.id, newest)?)).await?;
        f.set_masthead(f.masthead().map(|masthead| Masthead { unread: String::new(), ..masthead }));
    }
    show(&NotificationsPage { f: &f, page })
}

fn load(db: &mut Reader, me: DinerId, cursor: Cursor) -> Result<Page<Item>> {
    let (found, read_through) = (inbox::page(db.sql, me, cursor)?, inbox::read_through(db.sql, me)?);
    let fans = rows::load(db, Some(me), &Vec::from_iter(found.items.iter().filter_map(|item| item.fan_id)))?;
    let lotteries = lottery::by_id(db.sql, found.items.iter().filter_map(|item| item.lottery_id))?;
    Ok(found.map(|item| Item {
        id: item.id,
        kind: item.kind,
        at: item.created_at,
        is_unread: item.id > read_through,
        fan: fans.iter().find(|row| Some(row.summary.id) == item.fan_id).cloned(),
        lottery: item.lottery_id.and_then(|id| lotteries.get(&id).cloned()),
    }))
}
