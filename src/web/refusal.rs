//! Why a form is refused, whatever it is for.

use super::limits::{FormSize, MAX_FIELDS, MAX_FILE_MEGABYTES};
use crate::base::error::{NextStep, Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum FormRefusal {
    /// Its CSRF token is missing, or is not the cookie's.
    Stale,
    /// This filling of it has had its effect.
    Repeated,
    /// What it showed has changed since `page` was drawn.
    Outdated {
        page: String,
    },
    TooLarge(FormSize),
    TooManyFields,
    FileTooLarge,
    TooManyUploads,
}

impl Refusal for FormRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::Stale => Reason::Forbidden(message("error-stale-form")),
            Self::Repeated => Reason::Conflict(message("error-repeated-form")),
            Self::Outdated { .. } => Reason::Conflict(message("error-outdated-form")),
            Self::TooLarge(size) => {
                Reason::TooLarge(message("error-form-too-large").number(size.bytes() >> 10))
            }
            Self::TooManyFields => {
                Reason::TooLarge(message("error-too-many-fields").number(MAX_FIELDS))
            }
            Self::TooManyUploads => Reason::TryLater(message("error-too-many-uploads")),
            Self::FileTooLarge => {
                Reason::TooLarge(message("error-file-too-large").number(MAX_FILE_MEGABYTES))
            }
        }
    }

    fn next_step(&self) -> Option<NextStep> {
        let Self::Outdated { page } = self else {
            return None;
        };
        Some(NextStep {
            path: page.clone(),
            label: "open-afresh",
        })
    }
}
