//! A guest asks for a code. What she typed waits in her cookie until she gives it.

use actix_web::web::Data;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::base::clock::Moment;
use crate::base::error::{Error, Problems, Result};
use crate::features::accounts::mailed_code::{self, Asker, CodeRequest};
use crate::features::accounts::{consent, email, profile};
use crate::services::intents;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;
use crate::web::forms::checkbox;
use crate::web::refusal::FormRefusal;
use crate::web::{Frame, PageResult};

pub const CODE_PAGE: &str = "/signin/mail/code";
const COOKIE_KEY: &str = "applicant";
/// A cookie holds 4 KB in all.
const MAX_NEXT: usize = 300;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CodeForm {
    pub email: String,
    pub name: String,
    #[serde(deserialize_with = "checkbox")]
    pub offers: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Applicant {
    pub address: String,
    /// It may be empty.
    pub name: String,
    /// The words to which she agreed, if she ticked the box.
    pub offers: Option<String>,
    /// It may be empty.
    pub next: String,
    asked_at: Moment,
}

impl Applicant {
    pub fn waiting(f: &Frame) -> Option<Self> {
        serde_json::from_str(&f.recall(COOKIE_KEY)?).ok()
    }

    /// Whether her code may still work.
    pub fn is_recent(&self, now: &Moment) -> bool {
        *now < self.asked_at + mailed_code::LIFETIME
    }
}

impl CodeForm {
    fn parse(&self, f: &Frame) -> Result<Applicant> {
        let mut problems = Problems::default();
        let name = if self.name.trim().is_empty() {
            Some(String::new())
        } else {
            problems.check("name", profile::parse_name(&self.name))
        };
        let address = problems.check("email", email::parse(&self.email));
        let (name, address) = name.zip(address).ok_or(Error::Invalid(problems))?;
        Ok(Applicant {
            address,
            name,
            offers: self.offers.then(|| consent::question(f)),
            next: f
                .next()
                .filter(|next| next.len() <= MAX_NEXT)
                .unwrap_or_default(),
            asked_at: f.now,
        })
    }

    /// No code is sent if `ensure_worthwhile` refuses.
    pub async fn send(
        &self,
        press: &Press,
        limits: &Data<Limits>,
        ensure_worthwhile: impl Fn(&mut Tx) -> Result<()> + Send + 'static,
    ) -> PageResult {
        email::ensure_mail_is_set_up(&press.config)?;
        limits.spend(Limit::CodeByAddress(press.site.choices.room), press.address)?;
        let applicant = self.parse(press)?;
        let request = CodeRequest {
            asker: Asker::of(press),
            address: applicant.address.clone(),
            diner: None,
            language: press.language,
        };
        let limits = limits.clone();
        let asked = press.write(move |tx| {
            ensure_worthwhile(tx)?;
            mailed_code::ask(tx, &limits, &request)?;
            Ok(Answer::wordless(CODE_PAGE).with(CookieChange::GoOn))
        });
        let answer = asked.await;
        // The first press's cookie may have been lost, so a second press leaves the same.
        if answer
            .as_ref()
            .err()
            .is_none_or(|error| matches!(error.refusal(), Some(FormRefusal::Repeated)))
        {
            press.remember(COOKIE_KEY, &json!(applicant).to_string());
            intents::prolong(press);
        }
        answer
    }
}
