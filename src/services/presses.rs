//! Makes a form that is sent twice have one effect, and gives the second press the first one's answer.
//!
//! The answer is stored in the transaction that has the effect, under a digest of the filled-in form.
//! `site/repeats.rs` gives it again.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest, HttpResponse};
use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::feature::{Feature, OwnedTable};
use super::jobs::Chore;
use super::pruning;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Language, Message};
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::batch::{self, Batch, Outcomes};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::answers;
use crate::store::sql::waiting::Lone;
use crate::store::{Sql, Store, Tx};
use crate::web::forms::FormRefusal;
use crate::web::{Db, Frame, PageResult, store_of};

pub static FEATURE: Feature = Feature {
    tables: &[OwnedTable::impersonal("answers")],
    chores: &[Chore {
        name: "pruning answers",
        every: pruning::EVERY,
        run: prune,
    }],
    ..Feature::EMPTY
};

const LIFETIME: SignedDuration = SignedDuration::from_hours(1);
/// Of an answer that hands over a secret.
const SHORT_LIFETIME: SignedDuration = SignedDuration::from_mins(1);

/// One press of a form's button. A handler writes through it.
pub struct Press {
    f: Frame,
    pub store: Db,
    salt: String,
}

/// What a successful press leads to.
pub struct Answer {
    /// Unless the form names a `next` page.
    path: String,
    notices: Vec<Message>,
    cookie: CookieChange,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum CookieChange {
    None,
    /// With the press's secret as the session's token.
    SignIn {
        diner: DinerId,
        handle: String,
        /// The form had a code, and no password.
        #[serde(default)]
        is_second_step: bool,
    },
    /// The password was right. The press's secret is the token of the second step.
    AwaitCode {
        diner: DinerId,
    },
    SignOut,
    /// As `SignOut`, and the browser is no longer known to have been theirs.
    Forget,
    /// Leaves the press's secret under this key, for the next page to show once.
    ShowSecret {
        key: String,
    },
}

/// It holds no secret: that is worked out again from the salt and the cookie.
#[derive(Serialize, Deserialize)]
pub struct StoredAnswer {
    path: String,
    notice: String,
    pub cookie: CookieChange,
    salt: Option<String>,
}

impl Answer {
    pub fn new(notice: Message, path: impl Into<String>) -> Self {
        Self {
            notices: vec![notice],
            ..Self::wordless(path)
        }
    }

    /// For a page that says for itself what happened.
    pub fn wordless(path: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            notices: Vec::new(),
            cookie: CookieChange::None,
        }
    }

    pub fn with(self, cookie: CookieChange) -> Self {
        Self { cookie, ..self }
    }

    /// Says `later`'s words too, and leads where it does.
    pub fn then(mut self, later: Self) -> Self {
        self.notices.extend(later.notices);
        Self {
            path: later.path,
            ..self
        }
    }

    fn into_stored(self, language: Language, salt: &str) -> StoredAnswer {
        let words: Vec<_> = self
            .notices
            .into_iter()
            .map(|notice| notice.in_language(language).to_string())
            .collect();
        let has_secret = matches!(
            self.cookie,
            CookieChange::SignIn { .. }
                | CookieChange::AwaitCode { .. }
                | CookieChange::ShowSecret { .. }
        );
        let salt = has_secret.then(|| salt.to_owned());
        StoredAnswer {
            path: self.path,
            notice: words.join(" "),
            cookie: self.cookie,
            salt,
        }
    }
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
        self.write_with_others(Lone::new(work)).await
    }

    /// As [`Store::write_with_others`], but at most once for one filling of the form.
    pub async fn write_with_others(&self, action: impl Batch<Outcome = Answer>) -> PageResult {
        let pressed = Pressed {
            action,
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

struct Pressed<Action> {
    action: Action,
    filling: Option<String>,
    language: Language,
    salt: String,
}

impl<Action: Batch<Outcome = Answer>> Batch for Pressed<Action> {
    type Outcome = StoredAnswer;

    fn goes_with(&self, other: &Self) -> bool {
        self.action.goes_with(&other.action)
            && (self.filling.is_none() || self.filling != other.filling)
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<StoredAnswer>> {
        let answered = answered_among(
            tx.sql,
            Vec::from_iter(batch.iter().flat_map(|press| press.filling.as_deref())),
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
        let answers = batch::and_then_all(first_presses.collect(), |actions| {
            Action::run_all(tx, &actions)
        })?;
        let to_stored = |(answer, press): (Result<Answer>, &&Self)| {
            Ok(answer?.into_stored(press.language, &press.salt))
        };
        let stored: Outcomes<StoredAnswer> =
            answers.into_iter().zip(batch).map(to_stored).collect();
        let kept = batch
            .iter()
            .zip(&stored)
            .filter_map(|(press, answer)| press.filling.as_deref().zip(answer.as_ref().ok()));
        save(tx, kept.collect())?;
        Ok(stored)
    }
}

impl StoredAnswer {
    pub fn secret(&self, f: &Frame) -> String {
        derive_secret(f, self.salt.as_deref().unwrap_or_default())
    }

    pub fn deliver(&self, f: &Frame) -> HttpResponse {
        match &self.cookie {
            CookieChange::None => {}
            CookieChange::SignIn { handle, .. } => f.sign_in(&self.secret(f), handle),
            CookieChange::AwaitCode { .. } => return f.ask_for_code(&self.secret(f), &self.notice),
            CookieChange::SignOut => f.start_afresh(f.known_as()),
            CookieChange::Forget => f.start_afresh(None),
            CookieChange::ShowSecret { key } => f.remember(key, &self.secret(f)),
        }
        self.deliver_words(f)
    }

    /// Leaves the cookie's session as it is.
    pub fn deliver_words(&self, f: &Frame) -> HttpResponse {
        f.confirm_with_text(&self.notice, &self.path)
    }
}

fn ensure_unanswered(sql: &mut Sql, filling: Option<&str>, now: Moment) -> Result<()> {
    match filling {
        Some(filling) if find(sql, filling, now)?.is_some() => Err(FormRefusal::Repeated.into()),
        _ => Ok(()),
    }
}

fn answered_among(sql: &mut Sql, fillings: Vec<&str>, now: Moment) -> QueryResult<Vec<String>> {
    if fillings.is_empty() {
        return Ok(Vec::new());
    }
    let live = answers::table
        .filter(answers::filling.eq_any(fillings))
        .filter(answers::expires_at.gt(now));
    each_dialect!(sql, |sql| live.select(answers::filling).load(sql))
}

fn derive_secret(f: &Frame, salt: &str) -> String {
    let mut secret = secrets::sha(format!("{salt}:{}", f.csrf()));
    secret.truncate(32);
    secret
}

pub fn find(sql: &mut Sql, filling: &str, now: Moment) -> Result<Option<StoredAnswer>> {
    let live = answers::table
        .find(filling)
        .filter(answers::expires_at.gt(now));
    let json = live
        .select(answers::answer)
        .first::<String>(sql)
        .optional()?;
    Ok(json.map(|json| serde_json::from_str(&json)).transpose()?)
}

fn save(tx: &mut Tx, by_filling: Vec<(&str, &StoredAnswer)>) -> Result<()> {
    let mut rows = Vec::new();
    for (filling, answer) in by_filling {
        let lifetime = if answer.salt.is_some() {
            SHORT_LIFETIME
        } else {
            LIFETIME
        };
        rows.push((
            answers::filling.eq(filling),
            answers::answer.eq(serde_json::to_string(answer)?),
            answers::expires_at.eq(tx.now + lifetime),
        ));
    }
    each_dialect!(tx.sql, |sql| diesel::replace_into(answers::table)
        .values(rows)
        .execute(sql))?;
    Ok(())
}

fn prune(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        Ok(
            diesel::delete(answers::table.filter(answers::expires_at.le(tx.now)))
                .execute(tx.sql)?,
        )
    })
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
