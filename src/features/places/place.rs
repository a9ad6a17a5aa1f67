//! A place's details, and the ways to find places.

use std::collections::{BTreeSet, HashMap};

use diesel::prelude::*;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::team;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::revision::Revision;
use crate::base::text;
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, Handle};
use crate::features::accounts::{diner, profile};
use crate::features::follows::approval::{self, Decision};
use crate::features::follows::rows::{self, DinerRow};
use crate::services::audit::{self, Actor};
use crate::services::pictures;
use crate::store::sql::conditions::among;
use crate::store::sql::conditions::{Condition, MAX_IDS};
use crate::store::sql::dialect::{columns_of, each_dialect};
use crate::store::sql::schema::{diners, places};
use crate::store::sql::visibility::Audience;
use crate::store::{Reader, Sql, Tx};
use crate::web::site::{Site, SitePage};
use crate::web::urls;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = places)]
pub struct Place {
    #[diesel(embed)]
    pub account: Diner,
    #[diesel(embed)]
    pub details: Details,
    pub cover: Option<String>,
}

/// Any of these may be empty.
#[derive(Clone, Default, Queryable, Selectable, Insertable, AsChangeset, Serialize)]
#[diesel(table_name = places)]
pub struct Details {
    pub city: String,
    pub address: String,
    pub hours: String,
    pub phone: String,
    /// For booking: http or https.
    pub link: String,
    pub time_zone: String,
}

/// All that a manager may write about a place.
#[derive(Clone)]
pub struct Description {
    pub name: String,
    pub bio: String,
    pub details: Details,
}

impl Details {
    /// A phone opens its own map app. Any other browser gets OpenStreetMap.
    pub fn map_link(&self, user_agent: &str) -> String {
        let search = if user_agent.contains("Android") {
            "geo:0,0?q="
        } else if ["iPhone", "iPad", "Macintosh"]
            .iter()
            .any(|device| user_agent.contains(device))
        {
            "https://maps.apple.com/?q="
        } else {
            "https://www.openstreetmap.org/search?query="
        };
        let address = format!("{} {}", self.address, self.city);
        format!(
            "{search}{}",
            urls::encode(address.trim()).replace('+', "%20")
        )
    }

    /// For a `tel:` link.
    pub fn dialled(&self) -> String {
        self.phone
            .replace(|c: char| !c.is_ascii_digit() && c != '+', "")
    }
}

impl Place {
    pub fn id(&self) -> DinerId {
        self.account.id()
    }

    pub fn zone(&self, sites: &TimeZone) -> TimeZone {
        TimeZone::get(&self.details.time_zone).unwrap_or_else(|_| sites.clone())
    }

    pub fn revision(&self) -> Revision {
        let account = &self.account;
        Revision::of(
            "place",
            (&account.summary.name, &account.bio, &self.details),
        )
    }

    /// Whether every word is in its handle, name, city, address or bio. They must be [`text::searchable`].
    pub fn matches(&self, words: &BTreeSet<&str>) -> bool {
        let summary = &self.account.summary;
        let texts = [
            &summary.handle,
            &summary.name,
            &self.details.city,
            &self.details.address,
            &self.account.bio,
        ];
        let all = texts.map(|text| text::searchable(text)).join("\n");
        words.iter().all(|word| all.contains(word))
    }
}

pub fn create(
    tx: &mut Tx,
    handle: &Handle,
    description: &Description,
    actor: Actor,
) -> Result<DinerId> {
    let id = new_diner::create(tx, &NewDiner::named_after(handle.clone()))?;
    become_place(tx, id)?;
    describe(tx, id, description)?;
    audit::act("audit-place-created")
        .on_diner(id)
        .record(tx, actor)?;
    Ok(id)
}

/// Turns a diner into a place, with their fans and lotteries.
pub fn convert(tx: &mut Tx, diner: &Diner, actor: Actor) -> Result<()> {
    if diner.summary.is_place {
        return Ok(());
    }
    // Nobody would be there to approve a fan.
    approval::turn_off(tx, diner.id(), Some(Decision::Decline))?;
    become_place(tx, diner.id())?;
    team::erase(tx, diner.id())?;
    audit::act("audit-place-converted")
        .on_diner(diner.id())
        .record(tx, actor)
}

fn become_place(tx: &mut Tx, id: DinerId) -> Result<()> {
    profile::turn_into_place(tx, id)?;
    diesel::insert_into(places::table)
        .values((places::diner_id.eq(id), Details::default()))
        .execute(tx.sql)?;
    Ok(())
}

pub fn edit(tx: &mut Tx, id: DinerId, description: &Description, actor: Actor) -> Result<()> {
    describe(tx, id, description)?;
    audit::act("audit-place-edited")
        .on_diner(id)
        .record(tx, actor)
}

fn describe(tx: &mut Tx, id: DinerId, description: &Description) -> Result<()> {
    profile::set_name_and_bio(tx, id, &description.name, &description.bio)?;
    diesel::update(places::table.find(id))
        .set(&description.details)
        .execute(tx.sql)?;
    Ok(())
}

pub fn set_cover(tx: &mut Tx, id: DinerId, cover: Option<&str>) -> Result<()> {
    let old = get(tx.sql, id)?.cover;
    diesel::update(places::table.find(id))
        .set(places::cover.eq(cover))
        .execute(tx.sql)?;
    pictures::exchange(tx, old.as_deref(), cover)
}

pub fn get(sql: &mut Sql, id: DinerId) -> QueryResult<Place> {
    places::table
        .find(id)
        .inner_join(diners::table)
        .select(columns_of::<Place>())
        .first(sql)
}

/// A place that is active or suspended, or `NotFound`.
pub fn requested(sql: &mut Sql, handle: &Handle) -> Result<Place> {
    let id = diner::requested(sql, handle)?.id();
    get(sql, id).optional()?.ok_or(Error::NotFound)
}

/// By city and then name, with those of no city last. A site has hundreds at most, so they are read whole.
pub fn all(sql: &mut Sql, audience: Audience) -> QueryResult<Vec<Place>> {
    let seen = places::table
        .inner_join(diners::table)
        .filter(seen_by(audience));
    let mut all: Vec<Place> = seen.select(columns_of::<Place>()).load(sql)?;
    all.sort_by_cached_key(|place| {
        let city = &place.details.city;
        (
            city.is_empty(),
            text::searchable(city),
            text::searchable(&place.account.summary.name),
        )
    });
    Ok(all)
}

/// Whom an offer is from, and how to reach them, in a line or two. `host` need not be a place.
pub fn contact(sql: &mut Sql, host: DinerId, site: &Site, origin: &str) -> QueryResult<String> {
    let mut lines = match get(sql, host).optional()? {
        Some(Place {
            account, details, ..
        }) => {
            let parts = [
                account.summary.name,
                details.address,
                details.city,
                details.phone,
            ];
            parts
                .into_iter()
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(" · ")
        }
        None => site.name.clone(),
    };
    if site.pages().contains(&SitePage::Contact) {
        lines += &format!("\n{origin}/contact");
    }
    Ok(lines)
}

/// The picture of each of these places that has one.
pub fn covers(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<HashMap<DinerId, String>> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let pictured = places::table
        .filter(among(places::diner_id, ids))
        .filter(places::cover.is_not_null());
    Ok(pictured
        .select((places::diner_id, places::cover.assume_not_null()))
        .load(sql)?
        .into_iter()
        .collect())
}

/// `None` for a place that goes by the site's zone, and for a person.
pub fn own_zone(sql: &mut Sql, id: DinerId) -> QueryResult<Option<TimeZone>> {
    let stored = places::table.find(id).select(places::time_zone);
    let name: Option<String> = stored.first(sql).optional()?;
    Ok(name.and_then(|name| TimeZone::get(&name).ok()))
}

pub fn any_has_own_zone(sql: &mut Sql) -> QueryResult<bool> {
    let with_zone = places::table.filter(places::time_zone.ne(""));
    Ok(with_zone.count().get_result::<i64>(sql)? > 0)
}

/// Some places that a diner does not follow and has not blocked, for someone who is new.
pub fn to_follow(db: &mut Reader, me: DinerId, count: usize) -> Result<Vec<DinerRow>> {
    let ids: Vec<DinerId> = all(db.sql, Audience::Everyone)?
        .iter()
        .map(Place::id)
        .take(MAX_IDS)
        .collect();
    let mut rows = rows::load(db, Some(me), &ids)?;
    rows.retain(|row| !row.is_followed && !row.is_blocked);
    rows.truncate(count);
    Ok(rows)
}

/// For a form's choice of place, by name.
pub fn summaries(sql: &mut Sql) -> QueryResult<Vec<DinerSummary>> {
    let seen = places::table
        .inner_join(diners::table)
        .filter(seen_by(Audience::Everyone));
    let mut all: Vec<DinerSummary> =
        each_dialect!(sql, |sql| seen.select(DinerSummary::as_select()).load(sql))?;
    all.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(all)
}

/// It repeats the join, or SQLite may read every diner: it has no statistics for a table that was empty when it looked.
fn seen_by(audience: Audience) -> Condition {
    let is_place = "diners.id IN (SELECT diner_id FROM places)";
    Condition::new(is_place.to_owned(), Vec::new()).and_also(audience.sees_row())
}
