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
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::answers;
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
        let (filling, language, salt) =
            (self.f.filling_digest(), self.f.language, self.salt.clone());
        let written = self.store.write(move |tx| {
            ensure_unanswered(tx.sql, filling.as_deref(), tx.now)?;
            let answer = work(tx)?.into_stored(language, &salt);
            if let Some(filling) = &filling {
                save(tx, filling, &answer)?;
            }
            Ok(answer)
        });
        Ok(written.await?.deliver(&self.f))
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

fn save(tx: &mut Tx, filling: &str, answer: &StoredAnswer) -> Result<()> {
    let lifetime = if answer.salt.is_some() {
        SHORT_LIFETIME
    } else {
        LIFETIME
    };
    let row = (
        answers::filling.eq(filling),
        answers::answer.eq(serde_json::to_string(answer)?),
        answers::expires_at.eq(tx.now + lifetime),
    );
    each_dialect!(tx.sql, |sql| diesel::replace_into(answers::table)
        .values(row)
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
