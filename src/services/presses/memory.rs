//! The answers that have been given lately, by the digest of the filled-in form.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::answer::StoredAnswer;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::services::pruning;
use crate::store::sql::conditions::among_texts;
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::answers;
use crate::store::{Sql, Store, Tx};
use crate::web::refusal::FormRefusal;

const LIFETIME: SignedDuration = SignedDuration::from_hours(1);

const SHORT_LIFETIME: SignedDuration = SignedDuration::from_mins(1);

pub(super) fn ensure_unanswered(sql: &mut Sql, filling: Option<&str>, now: Moment) -> Result<()> {
    match filling {
        Some(filling) if find(sql, filling, now)?.is_some() => Err(FormRefusal::Repeated.into()),
        _ => Ok(()),
    }
}

pub(super) fn answered_among(
    sql: &mut Sql,
    fillings: Vec<&str>,
    now: Moment,
) -> QueryResult<Vec<String>> {
    if fillings.is_empty() {
        return Ok(Vec::new());
    }
    let live = answers::table
        .filter(among_texts(answers::filling, fillings))
        .filter(answers::expires_at.gt(now));
    each_dialect!(sql, |sql| live.select(answers::filling).load(sql))
}

pub fn find(sql: &mut Sql, filling: &str, now: Moment) -> Result<Option<StoredAnswer>> {
    let live = answers::table
        .find(filling)
        .filter(answers::expires_at.gt(now));
    let json = live
        .select(answers::answer)
        .first::<String>(sql)
        .optional()?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
}

pub(super) fn save(tx: &mut Tx, by_filling: Vec<(&str, &StoredAnswer)>) -> Result<()> {
    let mut rows = Vec::new();
    for (filling, answer) in by_filling {
        let lifetime = if answer.is_short_lived() {
            SHORT_LIFETIME
        } else {
            LIFETIME
        };
        rows.push((
            answers::filling.eq(filling),
            answers::answer.eq(serde_json::to_string(answer)?),
            answers::expires_at.eq(tx.now + lifetime),
        ));
    }
    store_rows!(tx.sql, diesel::replace_into(answers::table), rows)?;
    Ok(())
}

pub fn prune(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        Ok(
            diesel::delete(answers::table.filter(answers::expires_at.le(tx.now)))
                .execute(tx.sql)?,
        )
    })
}
