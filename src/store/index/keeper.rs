//! The thread that watches the index and heals it. Only it lets requests back onto Redis.

use std::time::Duration;

use anyhow::Result;

use super::keyspace::{self, Unfit};
use super::{Index, Mark, Patience, change_log, rebuild};
use crate::base::error::{Error, catch_panic};
use crate::base::metrics::METRICS;
use crate::store::Store;

const ROUND: Duration = Duration::from_millis(500);
/// Looking for another program's keys means a SCAN, so it is not done so often.
const ROUND_WHILE_OFF: Duration = Duration::from_secs(3);

pub fn start(store: Store) {
    let Some(index) = store.index() else { return };
    index.breaker.hold();
    std::thread::spawn(move || {
        let mut was_ours = false;
        while let Some(index) = store.index() {
            let tended = catch_panic(|| Ok(tend(&store, index, &mut was_ours)));
            if let Err(error) = tended.unwrap_or_else(|panic| Err(panic.into())) {
                METRICS.index_lag.set(-1);
                match (error.downcast_ref::<Unfit>(), error.downcast_ref::<Error>()) {
                    (Some(unfit), _) => index.breaker.turn_off(unfit),
                    // That is no fault of the index, and pages report it.
                    (_, Some(Error::Unavailable(_))) => {}
                    _ => index.breaker.fall_behind(error),
                }
            }
            std::thread::sleep(if index.breaker.is_off() {
                ROUND_WHILE_OFF
            } else {
                ROUND
            });
        }
    });
}

fn tend(store: &Store, index: &Index, was_ours: &mut bool) -> Result<()> {
    keyspace::claim(store, index, was_ours)?;
    let mark = index.mark(Patience::Background)?;
    if !catch_up(store, index, mark.clone())? {
        METRICS.index_lag.set(-1);
        if !index.breaker.is_starting() {
            index
                .breaker
                .fall_behind("Redis does not hold this database's sets, and is being rebuilt");
        }
        if mark.is_rebuilding() || !rebuild::from(store, index, mark)? {
            return Ok(());
        }
    }
    METRICS.index_lag.set(0);
    index.breaker.resume();
    Ok(())
}

/// False if only a rebuild can make the sets current.
pub(super) fn catch_up(store: &Store, index: &Index, mark: Mark) -> Result<bool> {
    let caught_up = store.read_blocking(|db| {
        let head = change_log::head(db.sql)?;
        METRICS.index_lag.set(
            mark.position()
                .map_or(-1, |position| (head.seq - position.seq).max(0)),
        );
        Ok(index.catch_up(db.sql, mark, head, Patience::Background))
    })?;
    // A key of another type has taken a set's name. A rebuild unlinks it.
    caught_up.or_else(|error| {
        if error.to_string().contains("WRONGTYPE") {
            Ok(false)
        } else {
            Err(error)
        }
    })
}
