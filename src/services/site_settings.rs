//! The few values that a site keeps about itself, in SQL so that every server shares them.

use diesel::prelude::*;

use super::feature::{Feature, OwnedTable};
use crate::store::sql::schema::site_settings;
use crate::store::{Sql, Tx};

pub static FEATURE: Feature = Feature {
    tables: &[OwnedTable::impersonal("site_settings")],
    ..Feature::EMPTY
};

pub fn get(sql: &mut Sql, name: &str) -> QueryResult<Option<String>> {
    site_settings::table
        .find(name)
        .select(site_settings::value)
        .first(sql)
        .optional()
}

pub fn set(tx: &mut Tx, name: &str, value: &str) -> QueryResult<()> {
    diesel::delete(site_settings::table.find(name)).execute(tx.sql)?;
    let row = (site_settings::name.eq(name), site_settings::value.eq(value));
    diesel::insert_into(site_settings::table)
        .values(row)
        .execute(tx.sql)
        .map(drop)
}
