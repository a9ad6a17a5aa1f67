//! Links that a manager names, such as "Xiaohongshu March", so that the figures can tell them apart.

use std::collections::BTreeMap;

use diesel::prelude::*;

use crate::base::error::{Error, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::base::text;
use crate::services::audit::{self, Actor};
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::schema::named_links;
use crate::store::{Sql, Tx};

pub const MAX_NAME: usize = 60;
const MOST_AT_A_PLACE: usize = 300;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = named_links)]
pub struct NamedLink {
    pub id: i64,
    pub place_id: DinerId,
    pub name: String,
}

impl NamedLink {
    pub fn source(&self) -> Source {
        Source::of_link(self.id).unwrap_or_default()
    }
}

/// Some places' links, by id.
pub struct Links(BTreeMap<i64, NamedLink>);

impl Links {
    pub fn of(sql: &mut Sql, places: &[DinerId]) -> QueryResult<Self> {
        let mut links = BTreeMap::new();
        for places in places.chunks(MAX_IDS) {
            let theirs = named_links::table.filter(among(named_links::place_id, places));
            let found: Vec<NamedLink> = theirs.select(NamedLink::as_select()).load(sql)?;
            links.extend(found.into_iter().map(|link| (link.id, link)));
        }
        Ok(Self(links))
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &NamedLink> {
        self.0.values().rev()
    }

    pub fn find(&self, source: Source) -> Option<&NamedLink> {
        self.0.get(&source.link()?)
    }

    /// Anyone can edit a link, so one that is not this place's counts as any other way.
    pub fn known_at(&self, place: DinerId, source: Source) -> Source {
        match self.find(source) {
            Some(link) if link.place_id == place => source,
            _ => source.fixed_or_other(),
        }
    }

    pub fn name_of(&self, source: Source) -> Message {
        match self.find(source) {
            Some(link) => message("source-named").with("name", &link.name),
            None => message(source.label()),
        }
    }
}

pub fn create(tx: &mut Tx, place: DinerId, name: &str, actor: Actor) -> Result<i64> {
    let links = Links::of(tx.sql, &[place])?;
    ensure_unused(&links, name, None)?;
    let row = (
        named_links::place_id.eq(place),
        named_links::name.eq(name),
        named_links::created_at.eq(tx.now),
    );
    diesel::insert_into(named_links::table)
        .values(row)
        .execute(tx.sql)?;
    let id = tx.sql.last_insert_id()?;
    if links.0.len() >= MOST_AT_A_PLACE || Source::of_link(id).is_none() {
        return Err(Error::invalid("name", message("problem-too-many-links")));
    }
    audit::act("audit-link-named")
        .on_diner(place)
        .because(name)
        .record(tx, actor)?;
    Ok(id)
}

pub fn rename(tx: &mut Tx, place: DinerId, id: i64, name: &str, actor: Actor) -> Result<()> {
    requested(tx.sql, place, id)?;
    ensure_unused(&Links::of(tx.sql, &[place])?, name, Some(id))?;
    diesel::update(named_links::table.find(id))
        .set(named_links::name.eq(name))
        .execute(tx.sql)?;
    audit::act("audit-link-named")
        .on_diner(place)
        .because(name)
        .record(tx, actor)
}

fn ensure_unused(links: &Links, name: &str, own: Option<i64>) -> Result<()> {
    let mut others = links.newest_first().filter(|link| Some(link.id) != own);
    if others.any(|link| text::fold(&link.name) == text::fold(name)) {
        return Err(Error::invalid("name", message("problem-link-name-taken")));
    }
    Ok(())
}

pub fn requested(sql: &mut Sql, place: DinerId, id: i64) -> Result<NamedLink> {
    let link = named_links::table
        .find(id)
        .filter(named_links::place_id.eq(place));
    link.select(NamedLink::as_select())
        .first(sql)
        .optional()?
        .ok_or(Error::NotFound)
}
