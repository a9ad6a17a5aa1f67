//! People whom a diner does not want suggested again.

use diesel::prelude::*;

use crate::base::ids::DinerId;
use crate::store::Tx;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::dismissals;

pub fn dismiss(tx: &mut Tx, me: DinerId, them: DinerId) -> QueryResult<()> {
    let row = (dismissals::diner_id.eq(me), dismissals::dismissed_id.eq(them));
    each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(dismissals::table).values(row).execute(sql))
        .map(drop)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> QueryResult<()> {
    diesel::delete(dismissals::table.filter(dismissals::diner_id.eq(diner))).execute(tx.sql).map(drop)
}
