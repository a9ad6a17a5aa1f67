//! An uploaded sheet, kept until it is imported.

use diesel::prelude::*;
use encoding_rs::Encoding;
use jiff::SignedDuration;

use crate::base::clock::days;
use crate::base::error::{Error, Result};
use crate::base::sheets::sheet::{Bounds, Sheet};
use crate::base::sheets::workbook::MOST_UNPACKED_MEGABYTES;
use crate::store::sql::schema::{member_imports, member_sheets};
use crate::store::{Sql, Tx};

pub const BOUNDS: Bounds = Bounds {
    lines: 100_000,
    megabytes: MOST_UNPACKED_MEGABYTES,
};
/// Of a sheet that is not imported, and of an import's outcome. Both hold people's details.
const LIFETIME: SignedDuration = days(1);

#[derive(Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = member_sheets, treat_none_as_default_value = false)]
pub struct Uploaded {
    /// Its label, or empty for Unicode.
    pub encoding: String,
    pub file: Vec<u8>,
}

impl Uploaded {
    pub fn open(&self, tab: Option<usize>) -> anyhow::Result<Sheet> {
        Sheet::copy(
            self.file.as_slice(),
            Encoding::for_label_no_replacement(self.encoding.as_bytes()),
            tab,
            BOUNDS,
        )
    }

    pub fn save(&self, tx: &mut Tx) -> QueryResult<i64> {
        diesel::insert_into(member_sheets::table)
            .values((self, member_sheets::created_at.eq(tx.now)))
            .execute(tx.sql)?;
        tx.sql.last_insert_id()
    }
}

pub fn load(sql: &mut Sql, id: i64) -> Result<Uploaded> {
    let sheet = member_sheets::table.find(id).select(Uploaded::as_select());
    sheet.first(sql).optional()?.ok_or(Error::NotFound)
}

pub fn delete(tx: &mut Tx, id: i64) -> QueryResult<usize> {
    diesel::delete(member_sheets::table.find(id)).execute(tx.sql)
}

pub fn prune(tx: &mut Tx) -> Result<usize> {
    let started = member_imports::table.select(member_imports::sheet_id);
    let forgotten = member_sheets::table
        .filter(member_sheets::created_at.lt(tx.now - LIFETIME))
        .filter(member_sheets::id.ne_all(started));
    let ended = member_imports::table
        .filter(member_imports::started_at.lt(tx.now - LIFETIME))
        .filter(member_imports::outcome.is_not_null());
    Ok(diesel::delete(forgotten).execute(tx.sql)? + diesel::delete(ended).execute(tx.sql)?)
}
