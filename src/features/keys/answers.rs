//! What was answered to each `Idempotency-Key`, so that a retry gets the same. No answer names a person.

use diesel::prelude::*;
use jiff::SignedDuration;

use crate::base::clock::days;
use crate::base::error::Result;
use crate::store::Tx;
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::api_answers;

const LIFETIME: SignedDuration = days(1);

#[derive(Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = api_answers, treat_none_as_default_value = false)]
pub struct KeptAnswer {
    /// A digest of the API key's id and the header.
    pub token: String,
    /// A digest of the method, the path and the body.
    pub request: String,
    pub status: i64,
    pub body: String,
}

pub fn find_all(tx: &mut Tx, tokens: &[&str]) -> QueryResult<Vec<KeptAnswer>> {
    if tokens.is_empty() {
        return Ok(Vec::new());
    }
    let live = api_answers::table
        .filter(api_answers::token.eq_any(tokens))
        .filter(api_answers::expires_at.gt(tx.now));
    each_dialect!(tx.sql, |sql| live.select(KeptAnswer::as_select()).load(sql))
}

pub fn keep_all(tx: &mut Tx, answers: &[KeptAnswer]) -> QueryResult<()> {
    let expires_at = tx.now + LIFETIME;
    let row = |answer| (answer, api_answers::expires_at.eq(expires_at));
    let rows: Vec<_> = answers.iter().map(row).collect();
    store_rows!(tx.sql, diesel::replace_into(api_answers::table), rows)?;
    Ok(())
}

pub(super) fn prune(tx: &mut Tx) -> Result<usize> {
    let expired = api_answers::table.filter(api_answers::expires_at.le(tx.now));
    let tokens: Vec<String> = expired.select(api_answers::token).limit(500).load(tx.sql)?;
    if tokens.is_empty() {
        return Ok(0);
    }
    let rows = api_answers::table.filter(api_answers::token.eq_any(tokens));
    Ok(diesel::delete(rows).execute(tx.sql)?)
}
