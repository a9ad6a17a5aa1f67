//! The members and the events, for the site's own programs.

use actix_web::HttpRequest;
use actix_web::web::{Json, Path, Query};
use serde::Deserialize;
use utoipa::IntoParams;

use super::access::SiteKey;
use super::list::Items;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::data::members::listing::ListedMember;
use crate::features::accounts::diner;
use crate::features::keys::key::ApiKey;
use crate::features::webhooks::body::EventBody;
use crate::features::webhooks::log;
use crate::web::Db;

const PAGE_SIZE: usize = 100;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct After {
    /// The id of the last one that was read. Without it, the list starts from the oldest.
    after: Option<i64>,
}

/// `rows` has one more than a page if there is a next.
fn page_of<T>(request: &HttpRequest, mut rows: Vec<T>, id: fn(&T) -> i64) -> Json<Items<T>> {
    let after = rows.get(PAGE_SIZE).map(|_| id(&rows[PAGE_SIZE - 1]));
    rows.truncate(PAGE_SIZE);
    Items::new(request, rows, after)
}

/// Nothing is read unless the audit log has it.
async fn log_reading(key: ApiKey, store: &Db) -> Result<()> {
    if !key.has_unlogged_reading(store.now()) {
        return Ok(());
    }
    store.write(move |tx| key.log_reading_of_members(tx)).await
}

/// Everyone but the places, the invited and the suspended too
#[utoipa::path(get, path = "/members", tag = "site", params(After),
    responses((status = 200, description = "Up to 100, in the order of their ids", body = Items<ListedMember>)))]
pub async fn list_members(
    SiteKey(key): SiteKey,
    request: HttpRequest,
    Query(After { after }): Query<After>,
    store: Db,
) -> Result<Json<Items<ListedMember>>> {
    log_reading(key, &store).await?;
    let members = store.read(move |db| {
        let diners =
            diner::people_after(db.sql, DinerId(after.unwrap_or(0)), PAGE_SIZE as i64 + 1)?;
        ListedMember::load_all(db.sql, diners)
    });
    Ok(page_of(&request, members.await?, |member| member.id.0))
}

/// A member
#[utoipa::path(get, path = "/members/{id}", tag = "site", params(("id" = i64, Path)),
    responses((status = 200, description = "The member. One who is erased is not found", body = ListedMember)))]
pub async fn get_member(
    SiteKey(key): SiteKey,
    id: Path<DinerId>,
    store: Db,
) -> Result<Json<ListedMember>> {
    log_reading(key, &store).await?;
    let member = store.read(move |db| {
        let mut diners = diner::get_all(db.sql, &[*id])?;
        diners.retain(|diner| !diner.is_deleted() && !diner.summary.is_place);
        ListedMember::load_all(db.sql, diners)?
            .pop()
            .ok_or(Error::NotFound)
    });
    member.await.map(Json)
}

/// The last 30 days of events
///
/// If some after `after` are no longer kept, the answer is a 409 with the code `events-gone`.
#[utoipa::path(get, path = "/events", tag = "site", params(After),
    responses((status = 200, description = "Up to 100, the oldest first", body = Items<EventBody>)))]
pub async fn list_events(
    _: SiteKey,
    request: HttpRequest,
    Query(After { after }): Query<After>,
    store: Db,
) -> Result<Json<Items<EventBody>>> {
    let bodies = store.read(move |db| {
        let events = log::after(db.sql, after.unwrap_or(0), PAGE_SIZE + 1)?;
        if let Some(after) = after {
            log::ensure_none_pruned_after(db.sql, after)?;
        }
        Ok(EventBody::of_all(db.sql, &events)?)
    });
    Ok(page_of(&request, bodies.await?, |event| event.id))
}
