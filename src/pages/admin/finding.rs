//! The admin's list of members, and its search.

use std::collections::HashMap;

use actix_web::get;
use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::member_record::{self, MemberRecord};
use crate::features::accounts::{Admin, Diner, diner, search};
use crate::store::sql::visibility::{Audience, Status};
use crate::web::{Db, Frame, PageResult, SearchQuery, show};

#[derive(Template)]
#[template(path = "admin/diners.html")]
struct FindPage<'a> {
    f: &'a Frame,
    query: &'a SearchQuery,
    /// Empty for all.
    state: &'a str,
    diners: Page<Diner>,
    records: HashMap<DinerId, MemberRecord>,
}

/// Each one's value in the query is also the catalogue key of its label.
const STATES: [(&str, Status); 3] = [
    ("active", Status::Active),
    ("invited", Status::Invited),
    ("suspended", Status::Suspended),
];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Filter {
    state: String,
}

#[get("/admin/diners")]
pub async fn find(
    f: Frame,
    _: Admin,
    query: Query<SearchQuery>,
    filter: Query<Filter>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let text = query.q.clone();
    let chosen = STATES.into_iter().find(|(state, _)| *state == filter.state);
    let audience = chosen.map_or(Audience::Admins, |(_, status)| Audience::Seeking(status));
    let found = store.scan(move |db| {
        let ids = search::for_admins(db.sql, &text, audience, cursor)?;
        let diners = ids.items.iter().map(|id| diner::get(db.sql, *id));
        let diners = ids.with(diners.collect::<Result<_, _>>()?);
        Ok((diners, member_record::of_each(db.sql, &ids.items)?))
    });
    let (diners, records) = found.await?;
    show(&FindPage {
        f: &f,
        query: &query,
        state: chosen.map_or("", |(state, _)| state),
        diners,
        records,
    })
}
