//! A button that a guest may press before signing in.

use jiff::SignedDuration;

use super::presses::Answer;
use super::site_pages::Agreement;
use crate::base::error::Result;
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::store::{Reader, Tx};
use crate::web::Frame;
use crate::web::posted::Posted;

pub const USUAL_WAIT: SignedDuration = SignedDuration::from_mins(10);

/// A button that a guest may press, at `{before}{subject}{after}`.
pub struct Resumable {
    pub before: &'static str,
    pub after: &'static str,
    /// The form's fields that the action needs.
    pub fields: &'static [&'static str],
    /// How long the press waits for its guest to sign in.
    pub wait: SignedDuration,
    /// Names the action for the sign-in and sign-up pages.
    pub describe: fn(&mut Reader, subject: &str, hides_people: bool) -> Result<Message>,
    pub perform: fn(&mut Tx, me: DinerId, subject: &str, &Posted, &Sender) -> Result<Answer>,
}

/// What an action may need from its request, besides the form.
#[derive(Clone)]
pub struct Sender {
    pub agreement: Agreement,
    pub browser_mark: String,
}

impl Sender {
    pub fn of(f: &Frame) -> Self {
        Self {
            agreement: Agreement::of(f),
            browser_mark: f.browser_mark(),
        }
    }
}
