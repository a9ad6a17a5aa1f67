//! What a successful press leads to, as a handler gives it and as it is stored.

use actix_web::HttpResponse;
use serde::{Deserialize, Serialize};

use crate::base::i18n::{Language, Message};
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::web::Frame;

/// What a successful press leads to.
pub struct Answer {
    /// Unless the form names a `next` page.
    path: String,
    notices: Vec<Message>,
    cookie: CookieChange,
    is_for_newcomer: bool,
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
            is_for_newcomer: false,
        }
    }

    pub fn with(self, cookie: CookieChange) -> Self {
        Self { cookie, ..self }
    }

    /// The next page is then their first as a member.
    pub fn for_newcomer(self) -> Self {
        Self {
            is_for_newcomer: true,
            ..self
        }
    }

    /// Says `later`'s words too, and leads where it does.
    pub fn then(mut self, later: Self) -> Self {
        self.notices.extend(later.notices);
        Self {
            path: later.path,
            ..self
        }
    }

    pub(super) fn into_stored(self, language: Language, salt: &str) -> StoredAnswer {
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
            is_for_newcomer: self.is_for_newcomer,
            salt,
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub enum CookieChange {
    None,
    /// With the press's secret as the session's token.
    SignIn {
        diner: DinerId,
        handle: String,
        /// The form had a code, and no password.
        #[serde(default, alias = "is_second_step")]
        is_by_code: bool,
    },
    /// The first step was right. The press's secret is the token of the second step.
    AwaitCode {
        diner: DinerId,
        #[serde(default)]
        is_by_code: bool,
    },
    /// Leads to the answer's own path, and not yet to the form's `next` page.
    GoOn,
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
    #[serde(default)]
    is_for_newcomer: bool,
    pub(super) salt: Option<String>,
}

impl StoredAnswer {
    /// It hands over a secret, or leads to a step that soon runs out.
    pub(super) fn is_short_lived(&self) -> bool {
        self.salt.is_some() || matches!(self.cookie, CookieChange::GoOn)
    }

    pub fn secret(&self, f: &Frame) -> String {
        derive_secret(f, self.salt.as_deref().unwrap_or_default())
    }

    pub fn deliver(&self, f: &Frame) -> HttpResponse {
        match &self.cookie {
            CookieChange::None => {}
            CookieChange::SignIn { handle, .. } => f.sign_in(&self.secret(f), handle),
            CookieChange::AwaitCode { .. } => return f.ask_for_code(&self.secret(f), &self.notice),
            CookieChange::GoOn => return f.go_on(&self.notice, &self.path),
            CookieChange::SignOut => f.start_afresh(f.known_as()),
            CookieChange::Forget => f.start_afresh(None),
            CookieChange::ShowSecret { key } => f.remember(key, &self.secret(f)),
        }
        if self.is_for_newcomer {
            f.mark_newcomer();
        }
        self.deliver_words(f)
    }

    /// Leaves the cookie's session as it is.
    pub fn deliver_words(&self, f: &Frame) -> HttpResponse {
        f.confirm_with_text(&self.notice, &self.path)
    }
}

pub(super) fn derive_secret(f: &Frame, salt: &str) -> String {
    let mut secret = secrets::sha(format!("{salt}:{}", f.csrf()));
    secret.truncate(32);
    secret
}
