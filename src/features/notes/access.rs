//! Who may read a note, and who may write in whose name.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};

use crate::base::caller::Caller;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::features::follows::queries;
use crate::store::sql::conditions::{Condition, compare};
use crate::store::sql::schema::notes;
use crate::store::sql::visibility::visible;
use crate::web::Frame;

/// Whoever is reading.
#[derive(Clone, Copy, PartialEq)]
pub enum Onlooker {
    Diner(DinerId),
    Guest,
    /// A guest on a members-only site, who sees only what places write.
    Outsider,
}

impl Onlooker {
    pub fn id(self) -> Option<DinerId> {
        match self {
            Self::Diner(id) => Some(id),
            Self::Guest | Self::Outsider => None,
        }
    }

    /// The one rule of who may read a note, for a query on `notes`. Lists need it in SQL to fill their pages.
    pub fn may_read(self) -> Condition {
        self.is_in_audience().and_also(visible(notes::author_id))
    }

    /// The part of that rule that differs among one author's notes.
    pub(super) fn is_in_audience(self) -> Condition {
        let is_public = compare(notes::audience, "=", Readership::Everyone as i64);
        match self {
            Self::Diner(me) => {
                let is_for_fans = compare(notes::audience, "=", Readership::Fans as i64);
                let is_let_in = follows_author(me)
                    .and_also(is_for_fans.or_else(queries::is_fan_of("author_id", me)));
                is_public
                    .or_else(compare(notes::author_id, "=", me.0))
                    .or_else(is_let_in)
            }
            Self::Guest => is_public,
            Self::Outsider => is_public.and_also(author_is_place()),
        }
    }

    /// For lists that offer strangers' notes: also, no block stands between them and the author.
    pub fn may_be_offered(self) -> Condition {
        let Self::Diner(me) = self else {
            return self.may_read();
        };
        self.may_read()
            .and_also(queries::is_unblocked("author_id", me))
    }
}

pub fn follows_author(me: DinerId) -> Condition {
    queries::is_followed_by("author_id", me)
}

pub fn author_is_place() -> Condition {
    Condition::new(
        "(SELECT 1 FROM places WHERE places.diner_id = author_id) IS NOT NULL".to_owned(),
        Vec::new(),
    )
}

impl FromRequest for Onlooker {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Frame::of(request).map(|f| match f.caller() {
            Some(me) => Self::Diner(me.id),
            None if f.hides_people() => Self::Outsider,
            None => Self::Guest,
        }))
    }
}

pub fn manages(caller: &Caller, account: &DinerSummary) -> bool {
    account.is_place && caller.manages.includes(account.id)
}

/// Whether the caller may write in the account's name: their own, or a place's.
pub fn speaks_for(caller: &Caller, account: &DinerSummary) -> bool {
    account.id == caller.id || manages(caller, account)
}

enum_column! {
    Readership {
        Everyone = 0,
        /// Those who follow the author, and whom the author follows, at the moment of reading.
        Friends = 1,
        /// Those who follow the author at the moment of reading.
        Fans = 2,
    }
}

impl Readership {
    pub const ALL: [Self; 3] = [Self::Everyone, Self::Fans, Self::Friends];

    pub fn is_wider_than(self, other: Self) -> bool {
        matches!(
            (self, other),
            (Self::Everyone, Self::Fans | Self::Friends) | (Self::Fans, Self::Friends)
        )
    }

    /// As a form has it.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Everyone => "everyone",
            Self::Friends => "friends",
            Self::Fans => "fans",
        }
    }

    /// A catalogue key.
    pub fn label(self) -> &'static str {
        match self {
            Self::Everyone => "for-everyone",
            Self::Friends => "friends-only",
            Self::Fans => "fans-only",
        }
    }
}

enum_column! {
    /// Who may reply to a note, of those who may read it.
    Repliers {
        Nobody = 0,
        /// Those whom the author follows.
        Followed = 1,
        Everyone = 2,
    }
}

impl Repliers {
    pub const ALL: [Self; 3] = [Self::Followed, Self::Everyone, Self::Nobody];

    /// As a form has it.
    pub fn tag(self) -> &'static str {
        match self {
            Self::Nobody => "nobody",
            Self::Followed => "followed",
            Self::Everyone => "everyone",
        }
    }

    /// A catalogue key.
    pub fn label(self) -> &'static str {
        match self {
            Self::Nobody => "replies-nobody",
            Self::Followed => "replies-followed",
            Self::Everyone => "replies-everyone",
        }
    }

    /// A place follows nobody.
    pub fn for_account(self, account: &DinerSummary) -> Self {
        if account.is_place && self == Self::Followed {
            Self::Nobody
        } else {
            self
        }
    }
}
