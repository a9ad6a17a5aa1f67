//! Both sides of a diner's follows, for "Download my data".

use diesel::prelude::*;
use serde_json::{Value, json};

use super::lists;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::features::accounts::summary::Summaries;
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql};

pub fn following(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let stars: Vec<DinerId> = follows::table
        .filter(follows::diner_id.eq(diner))
        .filter(follows::follow_diner_id.gt(after.map_or(0, |key| key.id)))
        .filter(follows::is_valid.eq(true))
        .filter(visible(follows::follow_diner_id))
        .order(follows::follow_diner_id)
        .limit(ROWS_AT_ONCE)
        .select(follows::follow_diner_id)
        .load(db.sql)?;
    with_handles(db.sql, stars.into_iter().map(Key::of_id).collect())
}

pub fn fans(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let edge = after.unwrap_or(Key::new(i64::MAX, 0));
    let edge = (Moment(edge.rank), DinerId(edge.id));
    let fans = lists::fans_before(db.sql, diner, edge, ROWS_AT_ONCE)?;
    let keys = fans.into_iter().map(|(since, fan)| Key::new(since, fan));
    with_handles(db.sql, keys.collect())
}

fn with_handles(sql: &mut Sql, keys: Vec<Key>) -> Result<Vec<(Key, Value)>> {
    let summaries = Summaries::load(sql, keys.iter().map(|key| DinerId(key.id)))?;
    let with_handle = |key: Key| Some((key, json!(summaries.get(DinerId(key.id))?.handle)));
    Ok(keys.into_iter().filter_map(with_handle).collect())
}
