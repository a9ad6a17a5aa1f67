//! An announcement's letters, which go at the site's pace.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::announcement::{self, Live};
use super::audience::{self, Bookmark, Clearance};
use super::marks::{self, Mark};
use crate::base::config::Config;
use crate::base::daytime::Daytime;
use crate::base::error::Result;
use crate::base::i18n::{Language, message};
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{consent, email};
use crate::features::notes::{Note, in_letters, prose};
use crate::features::places::place;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::pace::Turn;
use crate::services::mail::{self, Delivery, Letter};
use crate::services::signing::{Recipient, Use};
use crate::services::site_settings;
use crate::store::Tx;

const IN_SUBJECT: usize = 60;
/// While the relay is down or slow, no more are queued. They would all go at once when it recovers.
const MOST_WAITING: i64 = 100;
const WAIT_FOR_RELAY: SignedDuration = SignedDuration::from_secs(5);
/// Whoever has just had a turn asks this late for the next, so that announcements take turns.
const GIVING_WAY: SignedDuration = SignedDuration::from_millis(1);

/// Queues the letters of one turn, and then itself.
#[derive(Serialize, Deserialize)]
pub struct QueueLetters {
    pub note: NoteId,
    pub from: Bookmark,
}

impl Job for QueueLetters {
    const KIND: &'static str = "queue_announcement_letters";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.queue_some(tx))
    }

    fn can_run(config: &Config) -> bool {
        mail::is_set_up(config)
    }
}

impl QueueLetters {
    fn queue_some(&self, tx: &mut Tx) -> Result<()> {
        let Some(live) = Live::find(tx, self.note)? else {
            return Ok(());
        };
        let turn = Turn::next(tx.sql)?;
        let start = Daytime::next(tx.now.max(turn.at), &live.zone).from;
        if tx.now < start {
            return jobs::enqueue_at(tx, self, start);
        }
        if jobs::count::<AnnouncementLetter>(tx.sql)? >= MOST_WAITING {
            return jobs::enqueue_at(tx, self, tx.now + WAIT_FOR_RELAY);
        }
        let batch = self.from.next_batch(tx.sql, live.place.id())?;
        let mut fans = audience::by_mail(tx.sql, tx.now, self.note, &batch.ids())?;
        let mut onward = batch.onward;
        if fans.len() > turn.most_letters() {
            fans.truncate(turn.most_letters());
            onward = fans.last().and_then(|last| batch.just_after(*last));
        }
        let next_turn = turn.take(tx, fans.len())?;
        let to_job = |fan| AnnouncementLetter {
            note: self.note,
            fan,
        };
        jobs::enqueue_all::<AnnouncementLetter>(tx, fans.into_iter().map(to_job), tx.now)?;
        match onward {
            Some(from) => jobs::enqueue_at(
                tx,
                &Self { from, ..*self },
                next_turn.max(tx.now) + GIVING_WAY,
            ),
            None => Ok(()),
        }
    }
}

/// It is written only as it is sent.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct AnnouncementLetter {
    note: NoteId,
    fan: DinerId,
}

impl Job for AnnouncementLetter {
    const KIND: &'static str = "mail_announcement";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let config = attempt.context.config.clone();
        match attempt
            .context
            .store
            .write_blocking(move |tx| self.write(tx, &config))?
        {
            Clearance::Now(letter) => match letter.in_bulk().send(attempt, &self)? {
                Delivery::Accepted => attempt
                    .finish_with(move |tx| marks::make(tx, self.fan, self.note, Mark::Mailed)),
                Delivery::RecipientRefused => Ok(()),
            },
            Clearance::Later(morning) => {
                attempt.finish_with(move |tx| jobs::enqueue_at(tx, &self, morning))
            }
            Clearance::Never => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.fan)
    }

    fn can_run(config: &Config) -> bool {
        mail::is_set_up(config)
    }
}

impl AnnouncementLetter {
    fn write(self, tx: &mut Tx, config: &Config) -> Result<Clearance<Letter>> {
        let has_agreed = !audience::by_mail(tx.sql, tx.now, self.note, &[self.fan])?.is_empty();
        if !has_agreed {
            return Ok(Clearance::Never);
        }
        let Some((to, language)) = email::of_diner(tx.sql, self.fan)? else {
            return Ok(Clearance::Never);
        };
        Ok(match audience::clear(tx, self.note, self.fan)? {
            Clearance::Now(Live { note, place, .. }) => Clearance::Now(compose(
                tx,
                config,
                &note,
                &place.account.summary,
                (self.fan, &to, language),
            )?),
            Clearance::Later(morning) => Clearance::Later(morning),
            Clearance::Never => Clearance::Never,
        })
    }
}

pub fn compose(
    tx: &mut Tx,
    config: &Config,
    note: &Note,
    place: &DinerSummary,
    (diner, to, language): (DinerId, &str, Language),
) -> Result<Letter> {
    let (site, origin) = (site_settings::site(tx.sql, config)?, config.origin());
    let recipient = Recipient {
        diner,
        note: Some(note.id),
    };
    let url = format!(
        "{origin}{}&fan={}",
        announcement::link(note.id),
        recipient.token(tx, Use::CountOpening)?
    );
    let mute = format!("{origin}/settings/news#place-{}", place.id);
    let stop = format!("{origin}{}", consent::unsubscribe_path(tx, recipient)?);
    let words = in_letters::words(note, usize::MAX, language);
    let subject = message("mail-announcement-subject")
        .with("place", &place.name)
        .with(
            "words",
            prose::excerpt(words.lines().next().unwrap_or_default(), IN_SUBJECT),
        );
    let body = message("mail-announcement-body")
        .with("words", &words)
        .with("url", &url)
        .with("place", &place.name)
        .with("mute", &mute)
        .with("contact", place::contact(tx.sql, place.id, &site, &origin)?)
        .with("site", &site.name)
        .with("stop", &stop);
    Ok(Letter::new(diner, to, language, subject, body)
        .with_heading(message("news-announced").with("name", &place.name))
        .with_photo_and_button(
            in_letters::photo(note, config, language),
            &url,
            "mail-note-button",
        )
        .with_link(&mute, "mail-mute-link")
        .with_unsubscribe_link(stop))
}
