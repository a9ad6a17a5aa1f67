//! Clears away news that is no longer worth reading, from an audience that may be large.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::ageing::{self, ReadState};
use super::news::{Kind, announced_subject};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId, NoteId};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::Tx;
use crate::store::sql::conditions::{among, unindexed};
use crate::store::sql::schema::notifications;

const CLEARED_PER_COMMIT: usize = 1000;

/// Clears a batch of the unread notices that a lottery has opened, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct ClearOpenings {
    lottery: LotteryId,
    /// The last diner whose notice has been looked at.
    after: DinerId,
}

impl ClearOpenings {
    /// The first batch goes at once, and for most lotteries that is all.
    pub fn start(tx: &mut Tx, lottery: LotteryId) -> Result<()> {
        let after = DinerId(0);
        Self { lottery, after }.clear_batch(tx)
    }

    fn clear_batch(&self, tx: &mut Tx) -> Result<()> {
        let batch: Vec<(DinerId, ReadState)> = notifications::table
            .filter(notifications::subject_id.eq(self.lottery))
            .filter(notifications::diner_id.gt(self.after))
            .filter(unindexed(notifications::kind, "=", Kind::Opened as i64))
            .order(notifications::diner_id)
            .limit(CLEARED_PER_COMMIT as i64)
            .select((notifications::diner_id, ageing::read_state()))
            .load(tx.sql)?;
        let unread = batch.iter().filter(|(_, row)| !row.has_been_read());
        let ids: Vec<i64> = unread.map(|(_, row)| row.id).collect();
        diesel::delete(notifications::table.filter(among(notifications::id, &ids)))
            .execute(tx.sql)?;
        match batch.last() {
            Some(&(after, _)) if batch.len() == CLEARED_PER_COMMIT => {
                jobs::enqueue(tx, &Self { after, ..*self })
            }
            _ => Ok(()),
        }
    }
}

impl Job for ClearOpenings {
    const KIND: &'static str = "clear_openings";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.clear_batch(tx))
    }
}

/// Clears a batch of the notices of a note that was announced and is now deleted, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct ClearAnnouncement(pub NoteId);

impl Job for ClearAnnouncement {
    const KIND: &'static str = "clear_announcement";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            let ids: Vec<i64> = notifications::table
                .filter(notifications::subject_id.eq(announced_subject(self.0)))
                .limit(CLEARED_PER_COMMIT as i64)
                .select(notifications::id)
                .load(tx.sql)?;
            diesel::delete(notifications::table.filter(among(notifications::id, &ids)))
                .execute(tx.sql)?;
            if ids.len() == CLEARED_PER_COMMIT {
                jobs::enqueue(tx, &self)?;
            }
            Ok(())
        })
    }
}
