//! Whether the visitor has signed in, and so what a page may show them.

use super::Visit;
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::web::masthead::Masthead;

impl Visit {
    pub fn masthead(&self) -> Option<Masthead> {
        self.masthead.borrow().clone()
    }

    pub fn recognise(&self, caller: Caller, masthead: Masthead) {
        self.caller.get_or_init(|| caller);
        self.masthead.replace(Some(masthead));
    }

    /// `None` for a guest.
    pub fn caller(&self) -> Option<&Caller> {
        self.caller.get()
    }

    pub fn set_unread(&self, unread: String) {
        if let Some(masthead) = self.masthead.borrow_mut().as_mut() {
            masthead.unread = unread;
        }
    }

    pub fn is_admin(&self) -> bool {
        self.caller().is_some_and(Caller::is_admin)
    }

    pub fn manages(&self, host: &DinerId) -> bool {
        self.caller()
            .is_some_and(|caller| caller.manages.includes(*host))
    }

    pub fn is_guest(&self) -> bool {
        self.caller().is_none()
    }

    /// Whether to offer it: the visitor is a guest, and sign-ups are open.
    pub fn may_sign_up(&self) -> bool {
        self.is_guest() && self.site.sign_ups_are_open
    }

    /// On a members-only site, a guest sees places and no people.
    pub fn hides_people(&self) -> bool {
        self.site.choices.members_only && self.is_guest()
    }

    pub fn may_name(&self, is_place: &bool) -> bool {
        *is_place || !self.hides_people()
    }

    /// For a page that shows people.
    pub fn ensure_may_see_people(&self) -> Result<()> {
        if self.hides_people() {
            Err(Error::SignInFirst)
        } else {
            Ok(())
        }
    }
}
