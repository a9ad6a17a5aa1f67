//! Which keys in Redis are Potluck's, and whether this Redis is fit to hold them.

use std::sync::Once;

use anyhow::{Result, bail};
use redis::{Cmd, InfoDict};

use super::sets::Set;
use super::{Index, Urgency};
use crate::store::Store;

/// Outlives the position, to show that sets found without one are still ours.
const OWNER: &str = "potluck:owner";

/// A reason not to use this Redis, which only whoever runs it can mend.
#[derive(Debug, thiserror::Error)]
pub enum Unfit {
    #[error(
        "Redis may evict the sets unnoticed (maxmemory-policy {0}); use noeviction or a volatile-* policy"
    )]
    Evicts(String),
    #[error(
        "Redis holds another program's keys, such as {0:?}; set POTLUCK_REDIS_PREFIX to keep Potluck's apart"
    )]
    Foreign(String),
}

/// Fails with [`Unfit`], or claims the keyspace. `was_ours` remembers the claim while its key may be evicted.
pub fn claim(store: &Store, index: &Index, was_ours: &mut bool) -> Result<()> {
    let memory = memory_settings(index)?;
    let has_owner = || index.query::<bool>(&Cmd::exists(index.key(OWNER)), Urgency::Background);
    let is_claimed = has_owner()?;
    let has_trace = is_claimed || !index.mark(Urgency::Background)?.0.is_empty();

    let policy: String = memory.get("maxmemory_policy").unwrap_or_default();
    if policy.starts_with("allkeys-") && memory.get::<u64>("maxmemory").unwrap_or(0) > 0 {
        *was_ours |= has_trace || index.breaker.is_in_use();
        // So that no process trusts what is left, now or once the policy is mended.
        index.forget_mark()?;
        bail!(Unfit::Evicts(policy));
    }
    if !has_trace && !*was_ours {
        each_batch_of_names(index, |names| {
            match names.iter().find(|name| looks_like_ours(store, name)) {
                // Another Potluck may have claimed it since.
                Some(name) if !has_owner()? => bail!(Unfit::Foreign(index.key(name))),
                _ => Ok(()),
            }
        })?;
    }
    if !is_claimed {
        index.query::<()>(&Cmd::set(index.key(OWNER), "potluck"), Urgency::Background)?;
    }
    *was_ours = false;
    Ok(())
}

/// Empty if this user may not ask, as under the ACL `-@dangerous`.
fn memory_settings(index: &Index) -> Result<InfoDict> {
    static WARNING: Once = Once::new();
    match index.query(redis::cmd("INFO").arg("memory"), Urgency::Background) {
        Err(error) if error.code() == Some("NOPERM") => {
            WARNING.call_once(|| tracing::warn!("Redis denies INFO, so make sure yourself that its maxmemory-policy is noeviction"));
            Ok(InfoDict::new(""))
        }
        reply => Ok(reply?),
    }
}

fn looks_like_ours(store: &Store, name: &str) -> bool {
    let families = store.families().filter(|family| family.owner.is_some());
    families
        .filter_map(|family| name.strip_prefix(family.name))
        .any(|rest| rest.starts_with(':'))
}

pub fn each_batch_of_sets(
    store: &Store,
    index: &Index,
    mut visit: impl FnMut(Vec<Set>) -> Result<()>,
) -> Result<()> {
    let parse = |name: &String| store.families().find_map(|family| family.parse(name));
    each_batch_of_names(index, |names| {
        visit(names.iter().filter_map(parse).collect())
    })
}

/// The keys under the prefix, without it.
fn each_batch_of_names(
    index: &Index,
    mut visit: impl FnMut(Vec<String>) -> Result<()>,
) -> Result<()> {
    let mut cursor = 0_u64;
    loop {
        let mut scan = redis::cmd("SCAN");
        let (next, keys): (u64, Vec<Vec<u8>>) =
            index.query(scan.arg(cursor).arg("COUNT").arg(1000), Urgency::Background)?;
        let names = keys
            .iter()
            .filter_map(|key| str::from_utf8(key).ok()?.strip_prefix(index.prefix()));
        visit(names.map(str::to_owned).collect())?;
        if next == 0 {
            return Ok(());
        }
        cursor = next;
    }
}
