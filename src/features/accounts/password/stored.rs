//! The hash in a diner's row.

use diesel::prelude::*;

use super::Hash;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::{diner, links, sessions};
use crate::store::sql::schema::diners;
use crate::store::{Sql, Tx};

pub fn hash_of(sql: &mut Sql, id: DinerId) -> QueryResult<Option<Hash>> {
    Ok(diners::table
        .find(id)
        .select(diners::password_hash)
        .first::<Option<String>>(sql)?
        // An older Potluck imported hashes of any cost.
        .and_then(|stored| Hash::imported(&stored)))
}

/// Also ends the diner's sessions and unused links: whoever knew the old password may hold one.
pub fn set(tx: &mut Tx, id: DinerId, hash: &Hash) -> Result<()> {
    diner::get(tx.sql, id)?.ensure_person()?;
    store_hash(tx, id, hash)?;
    links::revoke_all(tx, id)?;
    sessions::end_all(tx, id)
}

pub fn store_hash(tx: &mut Tx, id: DinerId, hash: &Hash) -> QueryResult<()> {
    diesel::update(diners::table.find(id))
        .set(diners::password_hash.eq(&hash.0))
        .execute(tx.sql)
        .map(drop)
}
