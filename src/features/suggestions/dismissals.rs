//! People whom a diner does not want suggested again.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::dismissals;
use crate::store::{Reader, Tx};

pub fn dismiss(tx: &mut Tx, me: DinerId, them: DinerId) -> QueryResult<()> {
    let row = (
        dismissals::diner_id.eq(me),
        dismissals::dismissed_id.eq(them),
    );
    each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(
        dismissals::table
    )
    .values(row)
    .execute(sql))
    .map(drop)
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let mine = dismissals::table.filter(dismissals::diner_id.eq(diner));
    let dismissed = mine.select(dismissals::dismissed_id).load(db.sql)?;
    Ok(json!({"dismissed": Summaries::handles(db.sql, &dismissed)?}))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(dismissals::table.filter(dismissals::diner_id.eq(diner))).execute(tx.sql)?;
    diesel::delete(dismissals::table.filter(dismissals::dismissed_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
