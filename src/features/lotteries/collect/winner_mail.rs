//! A winner's two letters: the news, and a reminder before the deadline. They can turn both off.

use serde::{Deserialize, Serialize};

use crate::base::clock::{Moment, days};
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::features::accounts::email;
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::entries::{self, MailChoice};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::spotlight::ROOMS_HEAD_START;
use crate::features::vouchers::claim::Claim;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Letter};
use crate::store::{Reader, Tx};

/// Runs once the room has seen the reveal, and again at the reminder's time. It writes each letter only as it sends it,
/// so none tells of a prize that was collected or taken back while the letter waited.
#[derive(Serialize, Deserialize)]
pub struct WinnerMail {
    award: i64,
    /// The job that failed has queued the reminder already.
    #[serde(default)]
    is_resent: bool,
}

pub fn hear_awards(tx: &mut Tx, events: &[Event]) -> Result<()> {
    let mut letters = Vec::new();
    for event in events {
        if let Event::Awarded { award, .. } = *event {
            letters.push(WinnerMail {
                award,
                is_resent: false,
            });
        }
    }
    if letters.is_empty() {
        return Ok(());
    }
    jobs::enqueue_all::<WinnerMail>(tx, letters, tx.now + ROOMS_HEAD_START)
}

impl Job for WinnerMail {
    const KIND: &'static str = "mail_winner";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        let award = store.read_blocking(|db| Ok(awards::get(db.sql, self.award)?))?;
        let remind_at = reminder_time(&award);
        let is_reminder = remind_at <= store.now();
        if mail::is_set_up(config)
            && let Some(letter) =
                store.read_blocking(|db| letter_for(db, config, &award, is_reminder))?
        {
            letter.send(
                attempt,
                &Self {
                    is_resent: true,
                    ..self
                },
            )?;
        }
        attempt.finish_with(move |tx| {
            if is_reminder || self.is_resent {
                Ok(())
            } else {
                jobs::enqueue_at(tx, &self, remind_at)
            }
        })
    }
}

/// A day before the deadline, or halfway to a nearer one.
fn reminder_time(award: &Award) -> Moment {
    (award.deadline - days(1)).max(Moment(award.created_at.0.midpoint(award.deadline.0)))
}

fn letter_for(
    db: &mut Reader,
    config: &Config,
    award: &Award,
    is_reminder: bool,
) -> Result<Option<Letter>> {
    let Some(winner) = award.diner_id else {
        return Ok(None);
    };
    let entry = entries::find(db.sql, award.lottery_id, winner)?;
    let is_wanted = entry.is_some_and(|entry| entry.mail_choice != MailChoice::No);
    if !is_wanted || award.claim(db.now) != Claim::Waiting {
        return Ok(None);
    }
    let Some((to, language)) = email::of_diner(db.sql, winner)? else {
        return Ok(None);
    };
    let lottery = lottery::get(db.sql, award.lottery_id)?;
    let prize = lottery.plan.prize_name(award.prize);
    let subject = message(if is_reminder {
        "mail-reminder-subject"
    } else {
        "mail-won-subject"
    })
    .with("prize", prize);
    let url = format!("{}{}", config.origin(), paths::lottery(lottery.id));
    let body = message("mail-won-body")
        .with("prize", prize)
        .with("title", &lottery.plan.title)
        .with("deadline", lottery.time(&language, &award.deadline))
        .with("url", &url);
    Ok(Some(
        Letter::new(winner, &to, language, subject, body).with_button(&url, "mail-code-button"),
    ))
}
