//! The letter with the code. The code is made as it goes, so no queue ever holds one.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::pending::{BrowserKey, Pending};
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::{Language, message};
use crate::features::accounts::email;
use crate::features::accounts::language;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Letter};
use crate::services::site_settings;
use crate::store::Tx;
use crate::store::sql::schema::mailed_codes;

/// A kind of job of its own, so that it never waits behind other mail.
#[derive(Clone, Serialize, Deserialize)]
pub struct CodeLetter {
    pub(super) key: BrowserKey,
    pub(super) stamp: i64,
    pub(super) language: Language,
}

impl Job for CodeLetter {
    const KIND: &'static str = "mail_code";
    const RETRIES: Retries = Retries {
        first_wait: SignedDuration::from_secs(5),
        longest_wait: SignedDuration::from_mins(1),
        most_attempts: 20,
        longest_run: SignedDuration::from_mins(2),
    };
    /// A whole room may ask at once.
    const THREADS: usize = 4;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        let (job, config) = (self.clone(), config.clone());
        if let Some(letter) = store.write_blocking(move |tx| job.write(tx, &config))? {
            letter.send(attempt, &self)?;
        }
        Ok(())
    }

    fn can_run(config: &Config) -> bool {
        mail::is_set_up(config)
    }
}

impl CodeLetter {
    /// `None` if the request is over or replaced, or if no code could let its reader in.
    fn write(&self, tx: &mut Tx, config: &Config) -> Result<Option<Letter>> {
        let pending = Pending::find(tx.sql, tx.now, &self.key)?;
        let Some(pending) = pending.filter(|pending| pending.stamp == self.stamp) else {
            return Ok(None);
        };
        let site = site_settings::site(tx.sql, config)?;
        let language = match email::owners(tx.sql, &pending.address)?.as_slice() {
            [] if !site.sign_ups_are_open => return Ok(None),
            [only] => language::chosen_or(tx.sql, only.id(), self.language)?,
            _ => self.language,
        };
        let code = format!("{:06}", rand::random_range(0..1_000_000));
        diesel::update(mailed_codes::table.find(self.key.browser()))
            .set(mailed_codes::digest.eq(self.key.digest_of(&code)))
            .execute(tx.sql)?;
        let subject = message("mail-code-subject").with("code", &code);
        let body = message(if pending.diner_id.is_some() {
            "mail-proof-body"
        } else {
            "mail-code-body"
        });
        let body = body
            .with("code", code)
            .with("site", site.name)
            .with("url", config.origin());
        Ok(Some(Letter::new(
            None,
            &pending.address,
            language,
            subject,
            body,
        )))
    }
}
