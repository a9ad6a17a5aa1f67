//! What the sets should hold, read from SQL a batch at a time.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;

use super::sets::{Set, from_sql};
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::features::follows::bulk;
use crate::features::lotteries::enter::eligibility::Standing;
use crate::features::lotteries::enter::entries;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::schema::{diners, follows};
use crate::store::{Sql, Store};

const ROWS: i64 = 5000;

pub type Members = HashMap<Set, Vec<DinerId>>;

pub fn each_batch(store: &Store, visit: impl FnMut(Members) -> anyhow::Result<()>) -> anyhow::Result<()> {
    let (mut walk, start) = (Walk { store, visit, gone: HashSet::new() }, Key::of_id(0));
    walk.through(DinerId(0), of_diners)?;
    walk.through(start, of_follows)?;
    // In the order of who is followed, each set takes one command and not one for every fan.
    walk.through((DinerId(0), start), of_fans)?;
    walk.through(start, of_entries)
}

/// Reads the rows after a place into `Members`, and gives the last one's place.
type Source<Place> = fn(&mut Sql, Place, &mut Members) -> QueryResult<Option<Place>>;

struct Walk<'a, Visit> {
    store: &'a Store,
    visit: Visit,
    gone: HashSet<DinerId>,
}

impl<Visit: FnMut(Members) -> anyhow::Result<()>> Walk<'_, Visit> {
    fn through<Place>(&mut self, start: Place, source: Source<Place>) -> anyhow::Result<()> {
        let mut place = Some(start);
        while let Some(after) = place {
            let mut members = Members::new();
            place = self.store.read_blocking(|db| Ok(source(db.sql, after, &mut members)?))?;
            for (set, ids) in &mut members {
                match set {
                    Set::Gone => self.gone.extend(ids.iter()),
                    Set::Fans(_) | Set::Entrants(_) => ids.retain(|id| !self.gone.contains(id)),
                    Set::Follow(_) | Set::Private => {}
                }
            }
            members.retain(|_, ids| !ids.is_empty());
            (self.visit)(members)?;
        }
        Ok(())
    }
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

fn of_diners(sql: &mut Sql, after: DinerId, members: &mut Members) -> QueryResult<Option<DinerId>> {
    let rows = diners::table.filter(diners::id.gt(after)).order(diners::id).limit(ROWS);
    let rows: Vec<(DinerId, i16, bool)> =
        rows.select((diners::id, diners::status, diners::hides_lists)).load(sql)?;
    for &(id, status, is_private) in &rows {
        for (set, _) in
            [(Set::Gone, status > 0), (Set::Private, is_private)].into_iter().filter(|(_, is_in)| *is_in)
        {
            members.entry(set).or_default().push(id);
        }
    }
    Ok(rows.last().map(|(id, ..)| *id))
}

fn of_follows(sql: &mut Sql, after: Key, members: &mut Members) -> QueryResult<Option<Key>> {
    let rows = bulk::after(sql, after, ROWS)?;
    for follow in rows.iter().filter(|follow| follow.is_valid) {
        members.entry(Set::Follow(follow.fan)).or_default().push(follow.star);
    }
    Ok(rows.last().map(|follow| Key::new(follow.fan, follow.star)))
}

fn of_fans(
    sql: &mut Sql,
    (star, fan): (DinerId, Key),
    members: &mut Members,
) -> QueryResult<Option<(DinerId, Key)>> {
    let rows = bulk::fans_after(sql, star, fan, ROWS)?;
    for &(star, _, fan) in &rows {
        members.entry(Set::Fans(star)).or_default().push(fan);
    }
    Ok(rows.last().map(|&(star, since, fan)| (star, Key::new(since, fan))))
}

fn of_entries(sql: &mut Sql, after: Key, members: &mut Members) -> QueryResult<Option<Key>> {
    let rows = entries::after(sql, after, ROWS)?;
    for entry in rows.iter().filter(|entry| entry.standing == Standing::Stands) {
        members.entry(Set::Entrants(entry.lottery_id)).or_default().push(entry.diner_id);
    }
    Ok(rows.last().map(|entry| Key::new(entry.lottery_id, entry.diner_id)))
}
