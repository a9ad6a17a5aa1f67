//! An announcement's push messages. They are a kind of job of their own, so that a win never waits behind them.

use serde::{Deserialize, Serialize};

use super::announcement::{self, Live};
use super::audience::{self, Clearance};
use super::marks::{self, Mark};
use crate::base::daytime::Daytime;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::features::notes::in_letters;
use crate::features::push::delivery::{self, Notice, Outcome, Receiver};
use crate::features::push::subscriptions::Browser;
use crate::features::push::topics::Topic;
use crate::services::jobs::{self, Attempt, Context, Job, Retries};

const QUOTED: usize = 140;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct PushAnnouncement {
    pub note: NoteId,
    pub browser: Browser,
}

impl Job for PushAnnouncement {
    const KIND: &'static str = "push_announcement";
    const RETRIES: Retries = delivery::RETRIES;
    const THREADS: usize = delivery::THREADS;

    fn run(self, attempt: &Attempt) -> Result<()> {
        match self.send(attempt.context)? {
            Outcome::Sent => attempt.finish_with(move |tx| {
                marks::make(tx, self.browser.diner, self.note, Mark::Pushed)
            }),
            Outcome::PutOff(until) => attempt.finish_with(move |tx| {
                // Otherwise a service that is always busy would keep it waiting for ever.
                if Live::find(tx, self.note)?.is_some() {
                    jobs::enqueue_at(tx, &self, until)?;
                }
                Ok(())
            }),
            Outcome::Dropped => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.browser.diner)
    }
}

impl PushAnnouncement {
    fn send(self, context: &Context) -> Result<Outcome> {
        let receiver = match Receiver::find(context, self.browser, Topic::Announcement)? {
            Ok(receiver) => receiver,
            Err(outcome) => return Ok(outcome),
        };
        match context
            .store
            .write_blocking(move |tx| audience::clear(tx, self.note, self.browser.diner))?
        {
            Clearance::Now(Live { note, place, zone }) => {
                let notice = Notice {
                    title: place.account.summary.name,
                    body: in_letters::words(&note, QUOTED, receiver.language),
                    path: announcement::link(note.id),
                    expires_at: Daytime::next(context.store.now(), &zone).until,
                };
                receiver.send(context, &notice)
            }
            Clearance::Later(morning) => Ok(Outcome::PutOff(morning)),
            Clearance::Never => Ok(Outcome::Dropped),
        }
    }
}
