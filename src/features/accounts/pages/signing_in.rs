//! The last step of every way in: a session, and whatever the guest had pressed.

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::Language;
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::features::accounts::language;
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::links::Link;
use crate::features::accounts::{diner, sessions, two_step};
use crate::services::feature::Features;
use crate::services::intents::{self, Intent};
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::resumable::Sender;
use crate::store::Tx;
use crate::web::trail::Trail;
use crate::web::{Db, Frame};

/// What a write needs from the request in order to sign its browser in.
pub struct SigningIn {
    token: String,
    /// Of the session that this browser had.
    former_token: Option<String>,
    browser: String,
    /// What they pressed as a guest.
    intent: Option<(Intent, Features)>,
    was_intent_named: bool,
    /// The form had a code, and no password.
    is_by_code: bool,
    pub sender: Sender,
    trail: Trail,
    chosen_language: Option<Language>,
}

impl SigningIn {
    pub fn new(press: &Press) -> Self {
        Self {
            token: press.secret(),
            former_token: press.session_token(),
            browser: press.user_agent.clone(),
            intent: None,
            was_intent_named: false,
            is_by_code: false,
            sender: Sender::of(press),
            trail: press.trail(),
            // Not that of whoever else is signed in here.
            chosen_language: press.chosen_language.filter(|_| press.is_guest()),
        }
    }

    pub fn resuming(press: &Press, features: Features) -> Self {
        Self {
            intent: intents::waiting(press).map(|intent| (intent, features)),
            was_intent_named: press.field("resuming").is_some(),
            ..Self::new(press)
        }
    }

    pub fn by_code(self) -> Self {
        Self {
            is_by_code: true,
            ..self
        }
    }

    /// For a browser that has shown no more than a password, a mailed code, or a link that sets a password.
    /// If a code is still needed, gives the answer that asks for it, with `answer`'s words.
    pub fn ask_for_code(
        &self,
        tx: &mut Tx,
        diner: DinerId,
        answer: Answer,
    ) -> Result<Option<Answer>> {
        if !two_step::is_on(tx.sql, diner)? {
            return Ok(None);
        }
        Link::new(Purpose::SecondStep, Some(diner)).issue_with(tx, &self.token)?;
        Ok(Some(answer.with(CookieChange::AwaitCode {
            diner,
            is_by_code: self.is_by_code,
        })))
    }

    pub fn note_new_account(&self, tx: &mut Tx, diner: DinerId) -> Result<()> {
        let inviter = match &self.trail.inviter {
            Some(handle) => diner::typed(tx.sql, handle)?,
            None => None,
        };
        let person = inviter.filter(|inviter| !inviter.summary.is_place && inviter.id() != diner);
        self.note_joining(tx, diner, person.map(|inviter| inviter.id()))
    }

    /// She was on the restaurant's list, so no diner brought her.
    pub fn note_acceptance(&self, tx: &mut Tx, diner: DinerId) -> Result<()> {
        self.note_joining(tx, diner, None)
    }

    fn note_joining(&self, tx: &mut Tx, diner: DinerId, brought_by: Option<DinerId>) -> Result<()> {
        self.sender.agreement.record(tx, diner)?;
        let Trail { place, source, .. } = self.trail;
        tx.announce(&[Event::Joined {
            diner,
            place,
            source,
            brought_by,
        }])
    }

    /// Once they have been let in.
    pub fn session(&self, tx: &mut Tx) -> Result<i64> {
        Ok(sessions::id_of(tx.sql, &self.token)?)
    }

    pub fn let_in(&self, tx: &mut Tx, diner: DinerId, mut answer: Answer) -> Result<Answer> {
        if let Some(former) = &self.former_token {
            sessions::end_by_token(tx, former)?;
        }
        sessions::start(tx, diner, &self.token, &self.browser)?;
        if let Some(chosen) = self.chosen_language {
            language::choose_unless_chosen(tx, diner, chosen)?;
        }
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
            is_by_code: self.is_by_code,
        }))
    }
}

/// What the guest pressed before they were asked to sign in.
pub async fn waiting_action(f: &Frame, features: Features, store: &Db) -> Result<Option<Message>> {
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
