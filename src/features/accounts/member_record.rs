//! What a restaurant's list says of a member. Only admins see it, and the member in their download.

use std::collections::HashMap;

use diesel::prelude::*;
use serde_json::{Value, json};

use super::summary::Summaries;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::member_records;
use crate::store::{Reader, Sql, Tx};

/// Of a number or a phone.
pub const MAX_LENGTH: usize = 40;
/// A phone is found by its last digits, so that a country's code makes no difference.
const PHONE_KEY_DIGITS: usize = 7;
const MOST_FOUND: i64 = 200;

#[derive(Clone, Default, PartialEq, Queryable, Selectable, Insertable)]
#[diesel(table_name = member_records, treat_none_as_default_value = false)]
pub struct MemberRecord {
    pub number: Option<String>,
    pub phone: Option<String>,
    pub home_place_id: Option<DinerId>,
    /// A tag.
    pub language: Option<String>,
}

impl MemberRecord {
    pub fn number_key(&self) -> Option<String> {
        self.number.as_deref().map(number_key)
    }

    pub fn language(&self) -> Option<Language> {
        Language::of_tag(self.language.as_deref()?)
    }

    /// An empty cell in a later list takes nothing away.
    pub fn updated_by(&self, later: &Self) -> Self {
        let (earlier, later) = (self.clone(), later.clone());
        Self {
            number: later.number.or(earlier.number),
            phone: later.phone.or(earlier.phone),
            home_place_id: later.home_place_id.or(earlier.home_place_id),
            language: later.language.or(earlier.language),
        }
    }
}

/// Spreadsheets drop leading zeros, and people drop dashes.
fn number_key(number: &str) -> String {
    let plain = text::fold(number).replace(|c: char| !c.is_alphanumeric(), "");
    plain
        .trim_start_matches('0')
        .chars()
        .take(MAX_LENGTH)
        .collect()
}

fn phone_key(phone: &str) -> String {
    let digits = text::plain(phone).replace(|c: char| !c.is_ascii_digit(), "");
    digits[digits.len().saturating_sub(PHONE_KEY_DIGITS)..].to_owned()
}

pub fn store(tx: &mut Tx, records: &[(DinerId, MemberRecord)]) -> QueryResult<()> {
    let mut rows = Vec::new();
    for (diner, record) in records {
        rows.push((
            member_records::diner_id.eq(diner),
            record,
            member_records::number_key.eq(record.number_key()),
            member_records::phone_key.eq(record.phone.as_deref().map(phone_key)),
        ));
    }
    store_rows!(tx.sql, diesel::replace_into(member_records::table), rows)?;
    Ok(())
}

/// Empty for a diner who was on no list.
pub fn of(sql: &mut Sql, diner: DinerId) -> QueryResult<MemberRecord> {
    Ok(of_each(sql, &[diner])?.remove(&diner).unwrap_or_default())
}

pub fn of_each(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<HashMap<DinerId, MemberRecord>> {
    let rows: Vec<(DinerId, MemberRecord)> = member_records::table
        .filter(among(member_records::diner_id, diners))
        .select((member_records::diner_id, MemberRecord::as_select()))
        .load(sql)?;
    Ok(rows.into_iter().collect())
}

/// Who has each of these [`MemberRecord::number_key`]s.
pub fn owners_of_numbers(sql: &mut Sql, keys: &[String]) -> QueryResult<HashMap<String, DinerId>> {
    let rows = member_records::table
        .filter(member_records::number_key.eq_any(keys))
        .select((
            member_records::number_key.assume_not_null(),
            member_records::diner_id,
        ));
    let rows: Vec<(String, DinerId)> = each_dialect!(sql, |sql| rows.load(sql))?;
    Ok(rows.into_iter().collect())
}

/// Those whose number, or whose phone, is what an admin typed.
pub fn search(sql: &mut Sql, typed: &str) -> QueryResult<Vec<DinerId>> {
    if !typed.contains(char::is_numeric) {
        return Ok(Vec::new());
    }
    let is_phone = !typed.contains(char::is_alphabetic);
    let phone = if is_phone {
        Some(phone_key(typed))
    } else {
        None
    };
    member_records::table
        .filter(
            member_records::number_key
                .eq(number_key(typed))
                .or(member_records::phone_key.eq(phone)),
        )
        .limit(MOST_FOUND)
        .select(member_records::diner_id)
        .load(sql)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(member_records::table.find(diner)).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let record = of(db.sql, diner)?;
    Ok(json!({"member_record": {
        "number": record.number,
        "phone": record.phone,
        "home_place": Summaries::handles(db.sql, record.home_place_id.as_slice())?.pop(),
        "language": record.language,
    }}))
}
