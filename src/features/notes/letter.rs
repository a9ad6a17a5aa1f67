//! The weekly letter of what a diner's places have posted.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Note, feed, in_letters, note};
use crate::base::clock::{Moment, days};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::features::accounts::email;
use crate::features::accounts::summary::Summaries;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Letter};
use crate::services::{pruning, site_settings};
use crate::store::sql::schema::weekly_letters;
use crate::store::{Reader, Sql, Store, Tx};

const WEEK: SignedDuration = days(7);
const QUOTED: usize = 200;

pub fn is_wanted(sql: &mut Sql, diner: DinerId) -> QueryResult<bool> {
    Ok(token_of_subscriber(sql, diner)?.is_some())
}

fn token_of_subscriber(sql: &mut Sql, diner: DinerId) -> QueryResult<Option<String>> {
    let live = weekly_letters::table
        .find(diner)
        .filter(weekly_letters::due_at.is_not_null());
    live.select(weekly_letters::token).first(sql).optional()
}

/// The first letter comes in a week. The token outlives an unsubscription, so that any old letter's link works.
pub fn set_wanted(tx: &mut Tx, diner: DinerId, should_send: bool) -> Result<()> {
    if is_wanted(tx.sql, diner)? == should_send {
        return Ok(());
    }
    let due = weekly_letters::due_at.eq(should_send.then_some(tx.now + WEEK));
    if diesel::update(weekly_letters::table.find(diner))
        .set(due)
        .execute(tx.sql)?
        == 0
    {
        let row = (
            weekly_letters::diner_id.eq(diner),
            weekly_letters::token.eq(secrets::token()),
            due,
        );
        diesel::insert_into(weekly_letters::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(())
}

pub fn owner_of_token(sql: &mut Sql, token: &str) -> Result<DinerId> {
    let row = weekly_letters::table.filter(weekly_letters::token.eq(token));
    row.select(weekly_letters::diner_id)
        .first(sql)
        .optional()?
        .ok_or(Error::NotFound)
}

/// Each letter starts where the last one ended, however late it is.
pub fn queue_those_due(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        let due = weekly_letters::table
            .filter(weekly_letters::due_at.le(tx.now))
            .limit(100);
        let due: Vec<(DinerId, Moment)> = due
            .select((
                weekly_letters::diner_id,
                weekly_letters::due_at.assume_not_null(),
            ))
            .load(tx.sql)?;
        for &(diner, due_at) in &due {
            let next = weekly_letters::due_at.eq(tx.now + WEEK);
            diesel::update(weekly_letters::table.find(diner))
                .set(next)
                .execute(tx.sql)?;
            jobs::enqueue(
                tx,
                &WeeklyLetter {
                    diner,
                    since: due_at - WEEK,
                    until: tx.now,
                },
            )?;
        }
        Ok(due.len())
    })
}

/// It is written only as it is sent, so it never holds a note that was deleted while it waited.
#[derive(Serialize, Deserialize)]
pub struct WeeklyLetter {
    diner: DinerId,
    since: Moment,
    until: Moment,
}

impl Job for WeeklyLetter {
    const KIND: &'static str = "weekly_letter";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        match store.read_blocking(|db| self.write(db.sql, config))? {
            Some(letter) if mail::is_set_up(config) => letter.send(attempt, &self).map(drop),
            _ => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.diner)
    }
}

impl WeeklyLetter {
    /// `None` if there is nothing to tell, or nobody to tell it to.
    fn write(&self, sql: &mut Sql, config: &Config) -> Result<Option<Letter>> {
        let Some((token, (to, language))) =
            token_of_subscriber(sql, self.diner)?.zip(email::of_diner(sql, self.diner)?)
        else {
            return Ok(None);
        };
        let mut notes = feed::from_my_places(sql, self.diner)?.items;
        notes.retain(|note| self.since < note.created_at && note.created_at <= self.until);
        if notes.is_empty() {
            return Ok(None);
        }
        let (places, origin) = (
            Summaries::load(sql, notes.iter().map(|note| note.author_id))?,
            config.origin(),
        );
        let link_to = |note: &Note| format!("{origin}{}", note::path(note.id));
        let paragraph = |note: &Note| {
            let lines = [
                places.get(note.author_id)?.name,
                in_letters::words(note, QUOTED, language),
                link_to(note),
            ];
            Some(lines.join("\n"))
        };
        let feed = format!("{origin}/feed");
        let unsubscribe = format!("{origin}/unsubscribe/{token}");
        let subject =
            message("mail-weekly-subject").with("site", site_settings::site(sql, config)?.name);
        let body = message("mail-weekly-body")
            .with(
                "notes",
                notes
                    .iter()
                    .filter_map(paragraph)
                    .collect::<Vec<_>>()
                    .join("\n\n"),
            )
            .with("feed", &feed)
            .with("url", &unsubscribe);
        let mut letter = Letter::new(self.diner, &to, language, subject, body);
        for note in &notes {
            letter = letter.with_photo_and_button(
                in_letters::photo(note, config, language),
                &link_to(note),
                "mail-note-button",
            );
        }
        Ok(Some(
            letter
                .with_link(&feed, "to-feed")
                .with_unsubscribe_link(unsubscribe),
        ))
    }
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(weekly_letters::table.find(diner)).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"wants_weekly_letter": is_wanted(db.sql, diner)?}))
}
