//! Tells a lottery's entrants what became of it, a batch to a commit.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::rows::{awards, entries};
use crate::features::notifications::{News, inbox};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::Tx;

const NOTIFIED_PER_COMMIT: usize = 2000;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Announcement {
    Closed,
    /// The last winner is revealed.
    Result,
    Cancelled,
}

#[derive(Serialize, Deserialize)]
pub struct NotifyEntrants {
    lottery: LotteryId,
    announcement: Announcement,
    /// The last entrant who has been told.
    after: DinerId,
}

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        match *event {
            Event::Closed(id) => NotifyEntrants::start(tx, id, Announcement::Closed)?,
            Event::AllRevealed(id) => NotifyEntrants::start(tx, id, Announcement::Result)?,
            Event::Cancelled(id) => NotifyEntrants::start(tx, id, Announcement::Cancelled)?,
            _ => {}
        }
    }
    Ok(())
}

impl NotifyEntrants {
    /// The first batch is told at once, and for most lotteries that is everyone.
    fn start(tx: &mut Tx, lottery: LotteryId, announcement: Announcement) -> Result<()> {
        Self {
            lottery,
            announcement,
            after: DinerId(0),
        }
        .tell_batch(tx)
    }

    fn tell_batch(&self, tx: &mut Tx) -> Result<()> {
        let batch =
            entries::entered_after(tx.sql, self.lottery, self.after, NOTIFIED_PER_COMMIT as i64)?;
        let mut told = batch.clone();
        let news = match self.announcement {
            Announcement::Closed => News::EntriesClosed(self.lottery),
            Announcement::Cancelled => News::Cancelled(self.lottery),
            Announcement::Result => {
                // They have had better news.
                let winners: HashSet<DinerId> = awards::all_in(tx.sql, self.lottery)?
                    .iter()
                    .filter_map(|award| award.diner_id)
                    .collect();
                told.retain(|diner| !winners.contains(diner));
                News::Lost(self.lottery)
            }
        };
        inbox::notify(tx, &told, news)?;
        match batch.last() {
            Some(&after) if batch.len() == NOTIFIED_PER_COMMIT => {
                jobs::enqueue(tx, &Self { after, ..*self })
            }
            _ => Ok(()),
        }
    }
}

impl Job for NotifyEntrants {
    const KIND: &'static str = "notify_entrants";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.tell_batch(tx))
    }
}
