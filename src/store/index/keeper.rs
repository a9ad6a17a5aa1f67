//! The thread that watches the index and heals it. Only it lets requests back onto Redis.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::keyspace::{self, Unfit};
use super::{Index, Mark, Urgency, change_log, rebuild};
use crate::base::error::{Error, catch_panic};
use crate::base::metrics::METRICS;
use crate::store::Store;

const ROUND: Duration = Duration::from_millis(500);
/// Looking for another program's keys means a SCAN, so it is not done so often.
const ROUND_WHILE_OFF: Duration = Duration::from_secs(3);

const FIRST_REST: Duration = Duration::from_secs(2);
const LONGEST_REST: Duration = Duration::from_mins(5);

pub fn start(store: Store) {
    let Some(index) = store.index() else { return };
    index.breaker.hold();
    std::thread::spawn(move || {
        let (mut was_ours, mut rest) = (false, Rest::default());
        while let Some(index) = store.index() {
            if index.links.was_full() {
                rest.take();
            }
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

/// A full Redis often has room for a moment, so trying again at once would flap, or rebuild without end.
#[derive(Default)]
struct Rest {
    last: Option<(Duration, Instant)>,
}

impl Rest {
    /// Twice as long as the last, unless that was long ago.
    fn take(&mut self) {
        let recent = self
            .last
            .filter(|(_, ended)| ended.elapsed() < LONGEST_REST);
        let length = recent.map_or(FIRST_REST, |(length, _)| LONGEST_REST.min(2 * length));
        std::thread::sleep(length);
        self.last = Some((length, Instant::now()));
    }
}

fn tend(store: &Store, index: &Index, was_ours: &mut bool) -> Result<()> {
    keyspace::claim(store, index, was_ours)?;
    let mark = index.mark(Urgency::Background)?;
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
    // A full Redis still answers reads, and would refuse the next change. A MULTI shows that without changing anything.
    index.read_marked(redis::pipe(), Urgency::Background)?;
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
        Ok(index.catch_up(db.sql, mark, head, Urgency::Background))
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
