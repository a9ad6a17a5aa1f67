//! What the sets should hold, read from SQL a batch at a time.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::sets::family::{GONE, Owner};
use super::sets::{Family, Set};
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::store::sql::conditions::{Condition, beyond, compare};
use crate::store::{Sql, Store};

const ROWS: i64 = 5000;

pub type Members = HashMap<Set, Vec<DinerId>>;

#[derive(Clone, Copy, Queryable)]
struct Membership {
    owner: i64,
    since: i64,
    member: DinerId,
}

pub fn each_batch(store: &Store, mut visit: impl FnMut(Members) -> Result<()>) -> Result<()> {
    let mut gone = HashSet::new();
    walk(store, &GONE, |rows| {
        gone.extend(rows.iter().map(|row| row.member));
        Ok(())
    })?;
    for family in store.families() {
        walk(store, family, |rows| {
            let mut members = Members::new();
            for row in rows {
                if !family.takes_out_hidden() || !gone.contains(&row.member) {
                    let set = if family.owner.is_some() {
                        family.of(row.owner)
                    } else {
                        family.only()
                    };
                    members.entry(set).or_default().push(row.member);
                }
            }
            visit(members)
        })?;
    }
    Ok(())
}

fn walk(
    store: &Store,
    family: &'static Family,
    mut visit: impl FnMut(&[Membership]) -> Result<()>,
) -> Result<()> {
    let mut last = Membership {
        owner: 0,
        since: 0,
        member: DinerId(0),
    };
    loop {
        let rows = store.read_blocking(|db| match &family.owner {
            Some(owner) => Ok(next_by_owner(db.sql, family, owner, last)?),
            None => Ok(next_by_member(db.sql, family, last)?),
        })?;
        let Some(&end) = rows.last() else {
            return Ok(());
        };
        last = end;
        visit(&rows)?;
    }
}

/// In the order of owners, each set takes one command and not one for every member.
fn next_by_owner(
    sql: &mut Sql,
    family: &'static Family,
    owner: &Owner,
    last: Membership,
) -> QueryResult<Vec<Membership>> {
    let Family {
        table,
        member,
        filter,
        ..
    } = family;
    let is_kept = owner.is_kept();
    let Owner {
        column: owner,
        since,
        ..
    } = *owner;
    let select = format!("SELECT {owner}, {since}, {member} FROM {table}");

    let further = beyond(
        sql,
        (since, *member),
        Key::new(last.since, last.member),
        true,
    );
    let same_set = family.of(last.owner).rows().and_also(further);
    let rest = load(sql, same_set, &select, &format!("{since}, {member}"))?;
    if !rest.is_empty() {
        return Ok(rest);
    }
    let later_sets = compare(owner, ">", last.owner)
        .and_also(filter.unindexed())
        .and_also(is_kept);
    load(
        sql,
        later_sets,
        &select,
        &format!("{owner}, {}, {since}, {member}", filter.column),
    )
}

fn next_by_member(
    sql: &mut Sql,
    family: &Family,
    last: Membership,
) -> QueryResult<Vec<Membership>> {
    let Family {
        table,
        member,
        filter,
        ..
    } = family;
    let rows = compare(*member, ">", last.member.0).and_also(filter.unindexed());
    load(
        sql,
        rows,
        &format!("SELECT 0, 0, {member} FROM {table}"),
        &member.to_string(),
    )
}

fn load(sql: &mut Sql, rows: Condition, select: &str, order: &str) -> QueryResult<Vec<Membership>> {
    rows.into_query::<(BigInt, BigInt, BigInt)>(select, &format!("ORDER BY {order} LIMIT {ROWS}"))
        .load(sql)
}
