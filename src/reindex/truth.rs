//! What the sets should hold, read from SQL a batch at a time.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;

use crate::follows::bulk;
use crate::ids::DinerId;
use crate::lotteries::eligibility::Standing;
use crate::lotteries::entries;
use crate::paging::Key;
use crate::store::conditions::{MAX_IDS, among};
use crate::store::schema::{diners, follows};
use crate::store::sets::{Set, from_sql};
use crate::store::{Sql, Store};

const ROWS: i64 = 5000;

pub type Members = HashMap<Set, Vec<DinerId>>;

/// Reads the rows after a key into `Members`, and gives the last one's key.
type Source = fn(&mut Sql, Key, &mut Members) -> QueryResult<Option<Key>>;

pub fn each_batch(store: &Store, mut visit: impl FnMut(Members) -> anyhow::Result<()>) -> anyhow::Result<()> {
    for source in [of_diners as Source, of_follows, of_entries] {
        let mut place = Some(Key::of_id(0));
        while let Some(after) = place {
            let mut members = Members::new();
            place = store.read_blocking(|db| Ok(source(db.sql, after, &mut members)?))?;
            visit(members)?;
        }
    }
    Ok(())
}

/// Which of `ids` the set should hold as it is stored: a `follow` set keeps hidden diners.
pub fn stored_among(sql: &mut Sql, set: Set, ids: &[DinerId]) -> QueryResult<HashSet<DinerId>> {
    let Set::Follow(fan) = set else {
        return Ok(from_sql::members_among(sql, set, ids)?.into_iter().collect());
    };
    let mut stored = HashSet::new();
    for ids in ids.chunks(MAX_IDS) {
        let pairs =
            follows::table.filter(follows::diner_id.eq(fan)).filter(among(follows::follow_diner_id, ids));
        stored.extend(pairs.filter(follows::is_valid).select(follows::follow_diner_id).load::<DinerId>(sql)?);
    }
    Ok(stored)
}

fn of_diners(sql: &mut Sql, after: Key, members: &mut Members) -> QueryResult<Option<Key>> {
    let rows = diners::table.filter(diners::id.gt(after.id)).order(diners::id).limit(ROWS);
    let rows: Vec<(DinerId, i16, bool)> =
        rows.select((diners::id, diners::status, diners::hides_lists)).load(sql)?;
    for &(id, status, is_private) in &rows {
        for (set, _) in
            [(Set::Gone, status > 0), (Set::Private, is_private)].into_iter().filter(|(_, is_in)| *is_in)
        {
            members.entry(set).or_default().push(id);
        }
    }
    Ok(rows.last().map(|(id, ..)| Key::of_id(*id)))
}

fn of_follows(sql: &mut Sql, after: Key, members: &mut Members) -> QueryResult<Option<Key>> {
    let rows = bulk::after(sql, after, ROWS)?;
    let gone = gone_among(sql, rows.iter().map(|follow| follow.fan))?;
    for follow in rows.iter().filter(|follow| follow.is_valid) {
        members.entry(Set::Follow(follow.fan)).or_default().push(follow.star);
        if !gone.contains(&follow.fan) {
            members.entry(Set::Fans(follow.star)).or_default().push(follow.fan);
        }
    }
    Ok(rows.last().map(|follow| Key::new(follow.fan, follow.star)))
}

fn of_entries(sql: &mut Sql, after: Key, members: &mut Members) -> QueryResult<Option<Key>> {
    let rows = entries::after(sql, after, ROWS)?;
    let gone = gone_among(sql, rows.iter().map(|entry| entry.diner_id))?;
    for entry in
        rows.iter().filter(|entry| entry.standing == Standing::Stands && !gone.contains(&entry.diner_id))
    {
        members.entry(Set::Entrants(entry.lottery_id)).or_default().push(entry.diner_id);
    }
    Ok(rows.last().map(|entry| Key::new(entry.lottery_id, entry.diner_id)))
}

fn gone_among(sql: &mut Sql, ids: impl Iterator<Item = DinerId>) -> QueryResult<HashSet<DinerId>> {
    let mut ids = Vec::from_iter(ids);
    ids.dedup();
    stored_among(sql, Set::Gone, &ids)
}
