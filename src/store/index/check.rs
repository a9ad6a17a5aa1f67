//! Compares every member of every set with SQL, in both directions, while the site takes writes.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use redis::{FromRedisValue, Pipeline};

use super::sets::{Set, from_sql};
use super::{Index, Urgency, change_log, keeper, keyspace, truth};
use crate::base::ids::DinerId;
use crate::store::Store;

/// The check reports no more than this.
const MOST_DIFFERENCES: usize = 20;
const NOT_CURRENT: &str = "Redis does not hold this database's sets, or they are being rebuilt";

/// Says how Redis differs; nothing if it does not.
pub fn differences(store: &Store, index: &Index) -> Result<Vec<String>> {
    ensure!(
        keeper::catch_up(store, index, index.mark(Urgency::Background)?)?,
        NOT_CURRENT
    );
    let mut check = Check {
        store,
        index,
        differences: Vec::new(),
    };
    truth::each_batch(store, |members| check.look_for_missing(members))?;
    keyspace::each_batch_of_sets(store, index, |sets| check.look_for_strays(sets))?;
    Ok(check.differences)
}

struct Check<'a> {
    store: &'a Store,
    index: &'a Index,
    differences: Vec<String>,
}

impl Check<'_> {
    fn look_for_missing(&mut self, members: truth::Members) -> Result<()> {
        let mut commands = redis::pipe();
        for (set, ids) in &members {
            commands.smismember(
                self.index.key(set),
                ids.iter().map(|id| id.0).collect::<Vec<_>>(),
            );
        }
        for ((set, ids), found) in members.iter().zip(send::<Vec<bool>>(self.index, commands)?) {
            for (id, _) in ids.iter().zip(found).filter(|(_, is_found)| !is_found) {
                self.look_again(*set, id.to_string())?;
            }
        }
        Ok(())
    }

    fn look_for_strays(&mut self, sets: Vec<Set>) -> Result<()> {
        let mut scans: Vec<(Set, u64)> = sets.into_iter().map(|set| (set, 0)).collect();
        while !scans.is_empty() {
            let turn = scans.split_off(scans.len().saturating_sub(100));
            let mut commands = redis::pipe();
            for (set, cursor) in &turn {
                commands
                    .cmd("SSCAN")
                    .arg(self.index.key(set))
                    .arg(cursor)
                    .arg("COUNT")
                    .arg(500);
            }
            for ((set, _), (cursor, members)) in turn
                .into_iter()
                .zip(send::<(u64, Vec<String>)>(self.index, commands)?)
            {
                let ids: Vec<DinerId> = members.iter().filter_map(|member| id_of(member)).collect();
                let stored = self
                    .store
                    .read_blocking(|db| Ok(from_sql::stored_among(db.sql, set, &ids)?))?;
                let stored: HashSet<DinerId> = stored.into_iter().collect();
                for member in members {
                    if id_of(&member).is_none_or(|id| !stored.contains(&id)) {
                        self.look_again(set, member)?;
                    }
                }
                if cursor != 0 {
                    scans.push((set, cursor));
                }
            }
        }
        Ok(())
    }

    /// A mismatch may be a write in flight. Under the write lock, with the sets caught up, it cannot be.
    fn look_again(&mut self, set: Set, member: String) -> Result<()> {
        if self.differences.len() >= MOST_DIFFERENCES {
            return Ok(());
        }
        let store = self.store.clone();
        let difference = self.store.write_blocking(move |tx| {
            let Some(index) = store.index() else {
                return Ok(None);
            };
            let in_sql =
                !from_sql::stored_among(tx.sql, set, id_of(&member).as_slice())?.is_empty();
            let head = change_log::head(tx.sql)?;
            let mut ask_redis = || -> Result<bool> {
                ensure!(
                    index.catch_up(
                        tx.sql,
                        index.mark(Urgency::Background)?,
                        head,
                        Urgency::Background
                    )?,
                    NOT_CURRENT
                );
                Ok(index.query(
                    &redis::Cmd::sismember(index.key(set), &member),
                    Urgency::Background,
                )?)
            };
            let verb = if in_sql { "lacks" } else { "should not hold" };
            Ok((ask_redis()? != in_sql).then(|| format!("{} {verb} {member}", index.key(set))))
        })?;
        self.differences.extend(difference);
        Ok(())
    }
}

fn id_of(member: &str) -> Option<DinerId> {
    member
        .parse()
        .ok()
        .map(DinerId)
        .filter(|id| id.to_string() == member)
}

fn send<T: FromRedisValue>(index: &Index, commands: Pipeline) -> Result<Vec<T>> {
    let (mark, replies) = index.read_marked(commands, Urgency::Background)?;
    ensure!(mark.position().is_some(), NOT_CURRENT);
    Ok(replies
        .into_iter()
        .map(T::from_redis_value)
        .collect::<Result<_, _>>()?)
}
