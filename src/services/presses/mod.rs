//! Makes a form that is sent twice have one effect, and gives the second press the first one's answer.
//!
//! The answer is stored in the transaction that has the effect, under a digest of the filled-in form.
//! `site/repeats.rs` gives it again.

mod answer;
pub mod memory;

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};

use self::answer::derive_secret;
pub use self::answer::{Answer, CookieChange, StoredAnswer};
use self::memory::{answered_among, ensure_unanswered, save};
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;
use crate::base::secrets;
use crate::store::Tx;
use crate::store::sql::batch::{self, Batch, Outcomes};
use crate::store::sql::waiting::Lone;
use crate::web::refusal::FormRefusal;
use crate::web::{Db, Frame, PageResult, store_of};

/// One press of a form's button. A handler writes through it.
pub struct Press {
    f: Frame,
    pub store: Db,
    salt: String,
}

impl Press {
    /// A fresh token for a session or a link, which a second press with the same cookie can get again.
    pub fn secret(&self) -> String {
        derive_secret(&self.f, &self.salt)
    }

    /// Spares a second press the slow work that comes before [`Self::write`].
    pub async fn refuse_repeat(&self) -> Result<()> {
        let filling = self.f.filling_digest();
        self.store
            .quick_read(move |db| ensure_unanswered(db.sql, filling.as_deref(), db.now))
            .await
    }

    /// As [`Store::write`], but at most once for one filling of the form.
    pub async fn write(
        &self,
        work: impl Fn(&mut Tx) -> Result<Answer> + Send + 'static,
    ) -> PageResult {
        self.write_with_others(Lone::new(work), |_, answer| answer)
            .await
    }

    /// As [`Store::write_with_others`], but at most once for one filling of the form.
    /// `to_answer` words the outcome within the transaction, so that a repeat finds the words too.
    pub async fn write_with_others<Action: Batch>(
        &self,
        action: Action,
        to_answer: fn(&Action, Action::Outcome) -> Answer,
    ) -> PageResult {
        let pressed = Pressed {
            action,
            to_answer,
            filling: self.f.filling_digest(),
            language: self.f.language,
            salt: self.salt.clone(),
        };
        Ok(self
            .store
            .write_with_others(pressed)
            .await?
            .deliver(&self.f))
    }
}

struct Pressed<Action: Batch> {
    action: Action,
    to_answer: fn(&Action, Action::Outcome) -> Answer,
    filling: Option<String>,
    language: Language,
    salt: String,
}

impl<Action: Batch> Batch for Pressed<Action> {
    type Outcome = StoredAnswer;

    fn goes_with(&self, other: &Self) -> bool {
        self.action.goes_with(&other.action)
            && (self.filling.is_none() || self.filling != other.filling)
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<StoredAnswer>> {
        let answered = answered_among(
            tx.sql,
            batch
                .iter()
                .flat_map(|press| press.filling.as_deref())
                .collect::<Vec<_>>(),
            tx.now,
        )?;
        let is_repeat = |press: &Self| {
            press
                .filling
                .as_ref()
                .is_some_and(|filling| answered.contains(filling))
        };
        let first_presses = batch.iter().map(|press| {
            if is_repeat(press) {
                Err(FormRefusal::Repeated.into())
            } else {
                Ok(&press.action)
            }
        });
        let outcomes = batch::and_then_all(first_presses.collect(), |actions| {
            Action::run_all(tx, &actions)
        })?;
        let to_stored = |(outcome, press): (Result<Action::Outcome>, &&Self)| {
            let answer = (press.to_answer)(&press.action, outcome?);
            Ok(answer.into_stored(press.language, &press.salt))
        };
        let stored: Outcomes<StoredAnswer> =
            outcomes.into_iter().zip(batch).map(to_stored).collect();
        let kept = batch
            .iter()
            .zip(&stored)
            .filter_map(|(press, answer)| press.filling.as_deref().zip(answer.as_ref().ok()));
        save(tx, kept.collect())?;
        Ok(stored)
    }
}

impl std::ops::Deref for Press {
    type Target = Frame;

    fn deref(&self) -> &Frame {
        &self.f
    }
}

impl FromRequest for Press {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        let store = store_of(request);
        ready(Frame::of(request).map(|f| Self {
            f,
            store,
            salt: secrets::token(),
        }))
    }
}
