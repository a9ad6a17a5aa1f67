//! Hidden diners who have liked something. They stay in the notes' sets, of which they may be in very many, and are
//! subtracted from the answers. The set of all hidden diners is too large for that, as it has the invited.

use diesel::dsl::exists;
use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::store::Tx;
use crate::store::index::sets::Family;
use crate::store::index::sets::family::{Filter, Hidden};
use crate::store::sql::conditions::ColumnName;
use crate::store::sql::schema::{hidden_likers, likes};

pub static HIDDEN_LIKERS: Family = Family {
    name: "potluck:hidden-likers",
    table: "hidden_likers",
    member: ColumnName::of(hidden_likers::diner_id),
    filter: Filter {
        column: ColumnName::of(hidden_likers::diner_id),
        operator: ">",
        value: 0,
    },
    owner: None,
    hidden: Hidden::Kept,
};

pub fn hear_visibility_changes(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::VisibilityChanged { diner, is_visible } = *event {
            follow_visibility(tx, diner, is_visible)?;
        }
    }
    Ok(())
}

fn follow_visibility(tx: &mut Tx, diner: DinerId, is_visible: bool) -> Result<()> {
    if is_visible {
        return remove(tx, diner);
    }
    let theirs = likes::table
        .filter(likes::diner_id.eq(diner))
        .filter(likes::is_valid.eq(true));
    if diesel::select(exists(theirs)).get_result(tx.sql)? {
        diesel::insert_into(hidden_likers::table)
            .values(hidden_likers::diner_id.eq(diner))
            .execute(tx.sql)?;
        tx.sets.add(HIDDEN_LIKERS.only(), &[diner]);
    }
    Ok(())
}

/// There is never a second batch.
pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    remove(tx, diner).map(|()| false)
}

fn remove(tx: &mut Tx, diner: DinerId) -> Result<()> {
    if diesel::delete(hidden_likers::table.find(diner)).execute(tx.sql)? > 0 {
        tx.sets.remove(HIDDEN_LIKERS.only(), &[diner]);
    }
    Ok(())
}
