//! What happens when a published lottery's time comes.

use diesel::prelude::*;
use serde::Deserialize;
use serde::Serialize;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::diner;
use crate::features::follows::lists;
use crate::features::lotteries::rows::lottery;
use crate::features::notifications::{News, inbox};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

const NOTIFIED_PER_COMMIT: i64 = 2000;

/// Puts a lottery on the site's lists when its time comes. Entries go by the clock, and don't wait for this.
#[derive(Serialize, Deserialize)]
pub struct OpenLottery {
    pub lottery: LotteryId,
}

impl Job for OpenLottery {
    const KIND: &'static str = "open_lottery";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            if lottery::get(tx.sql, self.lottery)?.is_cancelled() {
                return Ok(());
            }
            diesel::update(lotteries::table.find(self.lottery))
                .set(lotteries::opens_at.eq(None::<Moment>))
                .execute(tx.sql)?;
            tx.announce(&[Event::Opened(self.lottery)])
        })
    }
}

pub fn hear_openings(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::Opened(id) = *event
            && is_news_for_fans(tx.sql, id)?
        {
            NotifyFans {
                lottery: id,
                before: (tx.now, DinerId(0)),
            }
            .tell_batch(tx)?;
        }
    }
    Ok(())
}

fn is_news_for_fans(sql: &mut Sql, id: LotteryId) -> QueryResult<bool> {
    let plan = lottery::get(sql, id)?.plan;
    let host = diner::get(sql, plan.host)?;
    Ok(host.summary.is_place && host.is_active() && !plan.is_unlisted && !plan.has_guests())
}

/// Tells a place's fans that its lottery is open, newest first, a batch to a commit.
#[derive(Serialize, Deserialize)]
pub struct NotifyFans {
    lottery: LotteryId,
    /// When the last fan who was told followed, and who they are.
    before: (Moment, DinerId),
}

impl NotifyFans {
    fn tell_batch(&self, tx: &mut Tx) -> Result<()> {
        let lottery = lottery::get(tx.sql, self.lottery)?;
        if !lottery.is_open(&tx.now) {
            return Ok(());
        }
        let batch =
            lists::fans_before(tx.sql, lottery.plan.host, self.before, NOTIFIED_PER_COMMIT)?;
        inbox::notify(
            tx,
            &batch.iter().map(|(_, fan)| *fan).collect::<Vec<_>>(),
            News::Opened(self.lottery),
        )?;
        match batch.last() {
            Some(&before) if batch.len() as i64 == NOTIFIED_PER_COMMIT => {
                jobs::enqueue(tx, &Self { before, ..*self })
            }
            _ => Ok(()),
        }
    }
}

impl Job for NotifyFans {
    const KIND: &'static str = "notify_fans";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.tell_batch(tx))
    }
}
