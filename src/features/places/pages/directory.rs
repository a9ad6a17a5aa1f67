//! Every place, by city.

use actix_web::get;
use actix_web::web::{Data, Query};
use askama::Template;

use crate::base::paging::{Cursor, Key, Page};
use crate::base::text;
use crate::features::accounts::Viewer;
use crate::features::follows::rows::{self, DinerRow};
use crate::features::places::{Place, place};
use crate::services::rate_limit::Limits;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, SearchQuery, show};

#[derive(Template)]
#[template(path = "places/directory.html")]
struct DirectoryPage<'a> {
    f: &'a Frame,
    query: &'a SearchQuery,
    page: Page<(Place, DinerRow)>,
}

impl DirectoryPage<'_> {
    fn by_city(&self) -> impl Iterator<Item = &[(Place, DinerRow)]> {
        let city = |place: &Place| text::searchable(&place.details.city);
        self.page
            .items
            .chunk_by(move |(one, _), (next, _)| city(one) == city(next))
    }
}

#[get("/places")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    query: Query<SearchQuery>,
    Query(cursor): Query<Cursor>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let (me, sought) = (me.map(|me| me.id), text::searchable(&query.q));
    if !sought.is_empty() {
        limits.spend_search(me, f.address)?;
    }
    let found = store.read(move |db| {
        let words = sought.split_whitespace().collect();
        let all = (0..).zip(place::all(db.sql, Audience::Everyone)?);
        let matching = all.filter(|(_, place)| place.matches(&words)).collect();
        let page = Page::slice(cursor, matching, |(position, _): &(i64, Place)| {
            Key::of_id(-position)
        });
        let rows = rows::load(
            db,
            me,
            &page
                .items
                .iter()
                .map(|(_, place)| place.id())
                .collect::<Vec<_>>(),
        )?;
        let with_row = |(_, place): &(i64, Place)| {
            Some((
                place.clone(),
                rows.iter()
                    .find(|row| row.summary.id == place.id())?
                    .clone(),
            ))
        };
        Ok(page.with(page.items.iter().filter_map(with_row).collect()))
    });
    show(&DirectoryPage {
        f: &f,
        query: &query,
        page: found.await?,
    })
}
