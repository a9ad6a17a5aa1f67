//! Newcomers whom a diner brought, and which of them count.

use std::ops::RangeInclusive;

use diesel::dsl::count_star;
use diesel::prelude::*;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::features::accounts::email;
use crate::store::sql::conditions::{Condition, MAX_IDS, among, anyone, compare};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::arrivals;
use crate::store::{Sql, Tx};

const LATEST_BROUGHT: i64 = 8;

/// One mailbox is one person. If another account had this diner's mailbox first, she counts for nobody.
/// Nor does any account of that mailbox that she brought herself. Says whether she came second.
pub(super) fn mark_shared_mailbox(tx: &mut Tx, diner: DinerId) -> QueryResult<bool> {
    let mut is_second = false;
    for others in email::sharing_mailbox_with(tx.sql, diner)?.chunks(MAX_IDS) {
        let theirs = || arrivals::table.filter(among(arrivals::diner_id, others));
        let later: i64 = theirs()
            .filter(arrivals::shares_mailbox)
            .count()
            .get_result(tx.sql)?;
        is_second |= others.len() > later as usize;
        diesel::update(theirs().filter(arrivals::brought_by.eq(diner)))
            .set(arrivals::shares_mailbox.eq(true))
            .execute(tx.sql)?;
    }
    if is_second {
        diesel::update(arrivals::table.find(diner))
            .set(arrivals::shares_mailbox.eq(true))
            .execute(tx.sql)?;
    }
    Ok(is_second)
}

/// Who brought this diner, and the last few whom she brought.
pub struct Company {
    pub inviter: Option<DinerId>,
    /// The newest first.
    pub brought: Vec<DinerId>,
}

impl Company {
    pub fn of(sql: &mut Sql, me: DinerId) -> QueryResult<Self> {
        let own = arrivals::table
            .find(me)
            .filter(arrivals::shares_mailbox.eq(false));
        let inviter: Option<Option<DinerId>> =
            own.select(arrivals::brought_by).first(sql).optional()?;
        Ok(Self {
            inviter: inviter.flatten(),
            brought: latest_brought(sql, me, LATEST_BROUGHT)?,
        })
    }
}

/// The newest first.
pub fn latest_brought(sql: &mut Sql, me: DinerId, limit: i64) -> QueryResult<Vec<DinerId>> {
    let brought = arrivals::table
        .filter(arrivals::brought_by.eq(me))
        .filter(arrivals::shares_mailbox.eq(false))
        .order(arrivals::created_at.desc())
        .limit(limit);
    each_dialect!(sql, |sql| brought.select(arrivals::diner_id).load(sql))
}

/// How many each diner brought in that time, or only `inviter`. `counts` is a condition on `arrivals.diner_id`.
pub fn count_by_inviter(
    sql: &mut Sql,
    during: &RangeInclusive<Moment>,
    inviter: Option<DinerId>,
    counts: Condition,
) -> QueryResult<Vec<(DinerId, i64)>> {
    let rows: Vec<(Option<DinerId>, i64)> = arrivals::table
        .filter(inviter.map_or_else(anyone, |inviter| {
            compare(arrivals::brought_by, "=", inviter.0)
        }))
        .filter(arrivals::brought_by.is_not_null())
        .filter(arrivals::created_at.between(during.start(), during.end()))
        .filter(arrivals::shares_mailbox.eq(false))
        .filter(counts)
        .group_by(arrivals::brought_by)
        .select((arrivals::brought_by, count_star()))
        .load(sql)?;
    Ok(rows
        .into_iter()
        .filter_map(|(inviter, count)| Some((inviter?, count)))
        .collect())
}
