//! What a one-time link is for.

use jiff::SignedDuration;

use crate::base::clock::days;
use crate::base::columns::enum_column;
use crate::web::urls;

enum_column! {
    Purpose {
        FirstAdmin = 0,
        /// From `potluck diner links`, for a diner who has no password yet.
        FirstPassword = 1,
        ConfirmEmail = 2,
        MailedReset = 3,
        AdminsReset = 4,
        Invitation = 5,
        /// Its token stays in the cookie of a browser that has given the password, and has yet to give a code.
        SecondStep = 6,
        /// For a diner who has asked an admin for their data. It works any number of times until it expires.
        Download = 7,
    }
}

impl Purpose {
    /// The start of such a link's path.
    pub fn route(self) -> &'static str {
        match self {
            Self::FirstAdmin => "/setup",
            Self::ConfirmEmail => "/confirm",
            Self::Invitation => "/invitation",
            Self::Download => "/my-data",
            Self::SecondStep => urls::SECOND_STEP,
            Self::FirstPassword | Self::MailedReset | Self::AdminsReset => "/reset",
        }
    }

    pub(super) fn lifetime(self) -> SignedDuration {
        match self {
            Self::SecondStep => SignedDuration::from_mins(10),
            Self::MailedReset => SignedDuration::from_hours(1),
            Self::FirstAdmin | Self::AdminsReset => days(1),
            Self::ConfirmEmail | Self::Download => days(3),
            Self::FirstPassword | Self::Invitation => days(30),
        }
    }
}
