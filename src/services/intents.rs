//! A guest's press that waits, in the cookie, until they have signed in or up.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::feature::Features;
use super::presses::Answer;
use super::resumable::{Resumable, Sender, USUAL_WAIT};
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::store::{Reader, Tx};
use crate::web::Frame;
use crate::web::posted::Posted;

const COOKIE_KEY: &str = "intent";
/// A cookie holds 4 KB in all.
const MAX_BYTES: usize = 600;

#[derive(Clone, Serialize, Deserialize)]
pub struct Intent {
    path: String,
    /// URL-encoded.
    fields: String,
    expires_at: Moment,
}

/// Keeps the press that a guest has just made, if it is one that can wait. It takes any earlier one's place.
pub fn keep(f: &Frame, features: Features, now: Moment) {
    if !f.has_valid_csrf() {
        return;
    }
    let Some((action, _)) = action_at(features, &f.path) else {
        return;
    };
    let given = action
        .fields
        .iter()
        .filter_map(|name| Some((name, f.field(name)?)));
    let fields = url::form_urlencoded::Serializer::new(String::new())
        .extend_pairs(given)
        .finish();
    let intent = json!(Intent {
        path: f.path.clone(),
        fields,
        expires_at: now + action.wait
    })
    .to_string();
    if intent.len() <= MAX_BYTES {
        f.remember(COOKIE_KEY, &intent);
    }
}

/// Keeps the waiting press until a code that is asked for now, and a second step after it, can have been given.
pub fn prolong(f: &Frame) {
    if let Some(intent) = waiting(f)
        && f.now < intent.expires_at
    {
        let expires_at = f.now + 2 * USUAL_WAIT;
        f.remember(
            COOKIE_KEY,
            &json!(Intent {
                expires_at,
                ..intent
            })
            .to_string(),
        );
    }
}

pub fn waiting(f: &Frame) -> Option<Intent> {
    serde_json::from_str(&f.recall(COOKIE_KEY)?).ok()
}

impl Intent {
    /// `None` if it has expired, or if what it names is gone.
    pub fn describe(
        &self,
        db: &mut Reader,
        features: Features,
        hides_people: bool,
    ) -> Result<Option<Message>> {
        if self.expires_at <= db.now {
            return Ok(None);
        }
        let Some((action, subject)) = action_at(features, &self.path) else {
            return Ok(None);
        };
        match (action.describe)(db, subject, hides_people) {
            Err(Error::NotFound) => Ok(None),
            other => other.map(Some),
        }
    }

    /// A refusal does not stop the sign-in: the answer gives its reason.
    /// `was_named` says that the sign-in page promised the action, so that its expiry must be owned up to.
    pub fn perform(
        &self,
        tx: &mut Tx,
        features: Features,
        me: DinerId,
        was_named: bool,
        sender: &Sender,
    ) -> Result<Option<Answer>> {
        let Some((action, subject)) = action_at(features, &self.path) else {
            return Ok(None);
        };
        let page = format!("{}{subject}", action.before);
        if self.expires_at <= tx.now {
            return Ok(was_named.then(|| Answer::new(message("intent-expired"), page)));
        }
        let fields = Posted::parse(self.fields.as_bytes());
        Ok(Some(
            match tx.try_step(|tx| (action.perform)(tx, me, subject, &fields, sender))? {
                Ok(answer) => answer,
                Err(Error::Refused(refusal)) => Answer::new(refusal.reason().message(), page),
                Err(Error::NotFound) => Answer::new(message("intent-gone"), "/"),
                Err(fault) => return Err(fault),
            },
        ))
    }
}

fn action_at(features: Features, path: &str) -> Option<(&'static Resumable, &str)> {
    let mut actions = features.iter().flat_map(|feature| feature.resumable);
    actions.find_map(|action| {
        Some((
            action,
            path.strip_prefix(action.before)?
                .strip_suffix(action.after)?,
        ))
    })
}
