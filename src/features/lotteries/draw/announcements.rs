//! Tells a lottery's entrants what became of it, a batch to a commit.

use std::collections::HashSet;

use diesel::QueryResult;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::rows::{awards, entries};
use crate::features::notifications::{News, inbox};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::{Sql, Tx};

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
        let (batch, news) = match self.announcement {
            Announcement::Closed => (
                self.next_entrants(tx.sql)?,
                News::EntriesClosed(self.lottery),
            ),
            Announcement::Cancelled => (self.next_entrants(tx.sql)?, News::Cancelled(self.lottery)),
            Announcement::Result => (self.next_in_the_draw(tx.sql)?, News::Lost(self.lottery)),
        };
        let mut told = batch.clone();
        if let Announcement::Result = self.announcement {
            // They have had better news.
            let winners: HashSet<DinerId> = awards::all_in(tx.sql, self.lottery)?
                .iter()
                .filter_map(|award| award.diner_id)
                .collect();
            told.retain(|diner| !winners.contains(diner));
        }
        inbox::notify(tx, &told, news)?;
        match batch.last() {
            Some(&after) if batch.len() == NOTIFIED_PER_COMMIT => {
                jobs::enqueue(tx, &Self { after, ..*self })
            }
            _ => Ok(()),
        }
    }

    fn next_entrants(&self, sql: &mut Sql) -> QueryResult<Vec<DinerId>> {
        entries::entered_after(sql, self.lottery, self.after, NOTIFIED_PER_COMMIT as i64)
    }

    /// Less those who were struck or left out.
    fn next_in_the_draw(&self, sql: &mut Sql) -> QueryResult<Vec<DinerId>> {
        let stakes =
            entries::stakes_after(sql, self.lottery, self.after, NOTIFIED_PER_COMMIT as i64)?;
        Ok(stakes.iter().map(|stake| DinerId(stake.number.0)).collect())
    }
}

impl Job for NotifyEntrants {
    const KIND: &'static str = "notify_entrants";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.tell_batch(tx))
    }
}
