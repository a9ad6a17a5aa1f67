//! Getting in and out.

mod details;
mod invitation;
mod recovery;
mod second_step;
mod sign_in;
mod sign_up;

use actix_web::web::ServiceConfig;

use super::link_purpose::Purpose;
use super::links::Link;
use super::{diner, sessions, two_step};
use crate::base::error::Result;
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::services::feature::Features;
use crate::services::intents::{self, Intent};
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::resumable::Sender;
use crate::store::Tx;
use crate::web::{Db, Frame};

pub fn routes(site: &mut ServiceConfig) {
    site.service((sign_in::form, sign_in::submit, sign_in::sign_out));
    site.service((second_step::form, second_step::submit));
    site.service((
        sign_up::form,
        sign_up::submit,
        sign_up::first_admin_form,
        sign_up::first_admin_submit,
    ));
    site.service((
        recovery::ask_form,
        recovery::ask,
        recovery::reset_form,
        recovery::reset,
    ));
    site.service((recovery::confirm_form, recovery::confirm));
    site.service((
        invitation::form,
        invitation::accept,
        sign_up::suggest_handle,
    ));
}

/// What a write needs from the request in order to sign its browser in.
pub struct SigningIn {
    token: String,
    browser: String,
    /// What they pressed as a guest.
    intent: Option<(Intent, Features)>,
    was_intent_named: bool,
    is_second_step: bool,
    sender: Sender,
}

impl SigningIn {
    pub fn new(press: &Press) -> Self {
        Self {
            token: press.secret(),
            browser: press.user_agent.clone(),
            intent: None,
            was_intent_named: false,
            is_second_step: false,
            sender: Sender::of(press),
        }
    }

    fn resuming(press: &Press, features: Features) -> Self {
        Self {
            intent: intents::waiting(press).map(|intent| (intent, features)),
            was_intent_named: press.field("resuming").is_some(),
            ..Self::new(press)
        }
    }

    /// For a browser that has shown no more than a password, or a link that sets one.
    /// If a code is still needed, gives the answer that asks for it, with `answer`'s words.
    fn ask_for_code(&self, tx: &mut Tx, diner: DinerId, answer: Answer) -> Result<Option<Answer>> {
        if !two_step::is_on(tx.sql, diner)? {
            return Ok(None);
        }
        Link::new(Purpose::SecondStep, Some(diner)).issue_with(tx, &self.token)?;
        Ok(Some(answer.with(CookieChange::AwaitCode { diner })))
    }

    pub fn let_in(&self, tx: &mut Tx, diner: DinerId, mut answer: Answer) -> Result<Answer> {
        sessions::start(tx, diner, &self.token, &self.browser)?;
        if let Some((intent, features)) = &self.intent
            && let Some(done) =
                intent.perform(tx, *features, diner, self.was_intent_named, &self.sender)?
        {
            answer = answer.then(done);
        }
        let handle = diner::get(tx.sql, diner)?.summary.handle;
        Ok(answer.with(CookieChange::SignIn {
            diner,
            handle,
            is_second_step: self.is_second_step,
        }))
    }
}

/// What the guest pressed before they were asked to sign in.
async fn waiting_action(f: &Frame, features: Features, store: &Db) -> Result<Option<Message>> {
    let hides_people = f.hides_people();
    match intents::waiting(f) {
        Some(intent) => {
            store
                .read(move |db| intent.describe(db, features, hides_people))
                .await
        }
        None => Ok(None),
    }
}
