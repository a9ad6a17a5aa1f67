//! The few values that a site keeps about itself, in SQL so that every server shares them.

use diesel::prelude::*;
use diesel::sql_types::{Nullable, Text};
use jiff::tz::TimeZone;

use super::pictures;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::secrets;
use crate::store::sql::conditions::{Condition, Fragment};
use crate::store::sql::schema::site_settings;
use crate::store::sql::versions::setting_column;
use crate::store::{Sql, Tx};
use crate::web::site::{Choices, Site};

const CHOICES: &str = "site";
const SIGN_UPS: &str = "sign_ups";

/// Every page reads this afresh, so a change shows at once on every server.
#[derive(Clone, Queryable)]
pub struct StoredSite {
    choices: Option<String>,
    sign_ups: Option<String>,
    has_places: bool,
}

type SettingColumn = Fragment<Nullable<Text>>;

impl StoredSite {
    /// For adding to another statement.
    pub fn columns() -> (SettingColumn, SettingColumn, Condition) {
        (
            setting_column(CHOICES),
            setting_column(SIGN_UPS),
            Condition::exists("places"),
        )
    }

    pub fn parse(self, config: &Config) -> Result<Site> {
        Ok(Site {
            sign_ups_are_open: parse_sign_ups(self.sign_ups),
            has_places: self.has_places,
            ..Site::new(config, parse_choices(self.choices.as_ref())?)
        })
    }
}

pub fn site(sql: &mut Sql, config: &Config) -> Result<Site> {
    diesel::select(StoredSite::columns())
        .get_result::<StoredSite>(sql)?
        .parse(config)
}

pub fn choices(sql: &mut Sql) -> Result<Choices> {
    parse_choices(get(sql, CHOICES)?.as_ref())
}

pub fn zone(tx: &mut Tx) -> Result<TimeZone> {
    Ok(choices(tx.sql)?.zone_or(tx.server_zone))
}

pub fn are_sign_ups_open(sql: &mut Sql) -> QueryResult<bool> {
    get(sql, SIGN_UPS).map(parse_sign_ups)
}

pub fn set_sign_ups_open(tx: &mut Tx, are_open: bool) -> QueryResult<()> {
    set(tx, SIGN_UPS, if are_open { "open" } else { "closed" })
}

/// They are open until an admin closes them.
fn parse_sign_ups(stored: Option<String>) -> bool {
    stored.is_none_or(|value| value == "open")
}

fn parse_choices(json: Option<&String>) -> Result<Choices> {
    Ok(json
        .map(|json| serde_json::from_str(json))
        .transpose()?
        .unwrap_or_default())
}

/// Holds the pictures that the change brings, and lets go of those that it drops.
pub fn change_choices(tx: &mut Tx, change: impl FnOnce(&mut Choices)) -> Result<()> {
    let before = choices(tx.sql)?;
    let mut after = before.clone();
    change(&mut after);
    for (old, new) in [(before.logo, &after.logo), (before.hero, &after.hero)] {
        if old != *new {
            pictures::exchange(tx, old.as_deref(), new.as_deref())?;
        }
    }
    Ok(set(tx, CHOICES, &serde_json::to_string(&after)?)?)
}

pub fn get(sql: &mut Sql, name: &str) -> QueryResult<Option<String>> {
    site_settings::table
        .find(name)
        .select(site_settings::value)
        .first(sql)
        .optional()
}

/// A random key of the site's own, which is made when it is first needed.
pub fn key(tx: &mut Tx, name: &str) -> QueryResult<String> {
    if let Some(key) = get(tx.sql, name)? {
        return Ok(key);
    }
    let key = secrets::token();
    set(tx, name, &key)?;
    Ok(key)
}

pub fn set(tx: &mut Tx, name: &str, value: &str) -> QueryResult<()> {
    diesel::delete(site_settings::table.find(name)).execute(tx.sql)?;
    let row = (site_settings::name.eq(name), site_settings::value.eq(value));
    diesel::insert_into(site_settings::table)
        .values(row)
        .execute(tx.sql)
        .map(drop)
}
