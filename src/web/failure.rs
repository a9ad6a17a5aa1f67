//! An error in words.

use actix_web::http::StatusCode;
use actix_web::http::header::{HeaderMap, HeaderValue, RETRY_AFTER};
use actix_web::{HttpResponse, ResponseError};

use crate::base::error::{Error, NextStep, Problems, Reason};
use crate::base::i18n::{Message, message};

/// The "field" of a problem with the form as a whole.
const WHOLE_FORM: &str = "";
const SECONDS_UNTIL_RETRY: u64 = 5;

pub struct Failure {
    pub status: StatusCode,
    pub title: &'static str,
    pub problems: Problems,
    pub next_step: Option<NextStep>,
    pub(super) retry_after: Option<u64>,
}

impl Failure {
    pub fn of(error: &Error) -> Self {
        let plain = |title, reason| Self {
            status: error.status_code(),
            title,
            problems: Problems::of_field(WHOLE_FORM, reason),
            next_step: None,
            retry_after: None,
        };
        let refused = |reason| plain("error-refused-title", reason);
        let unavailable = |reason| Self {
            retry_after: Some(SECONDS_UNTIL_RETRY),
            ..plain("error-unavailable-title", reason)
        };
        match error {
            Error::NotFound => plain("error-not-found-title", message("error-not-found")),
            Error::SignInFirst => refused(message("session-ended")),
            Error::Malformed => refused(message("error-malformed")),
            Error::Invalid(problems) => Self {
                problems: problems.clone(),
                ..refused(message("error-malformed"))
            },
            Error::Refused(refusal) => match refusal.reason() {
                Reason::TryLater(reason) => unavailable(reason),
                reason => Self {
                    next_step: refusal.next_step(),
                    ..refused(reason.message())
                },
            },
            Error::TooFast(wait) => {
                let seconds = wait.as_secs() + 1;
                let reason = match seconds {
                    ..90 => message("error-too-fast").number(seconds),
                    90..5400 => message("error-wait-minutes").number(seconds.div_ceil(60)),
                    _ => message("error-wait-hours").number(seconds.div_ceil(3600)),
                };
                Self {
                    retry_after: Some(seconds),
                    ..plain("error-too-fast-title", reason)
                }
            }
            Error::Overloaded | Error::Unavailable(_) => unavailable(message("error-unavailable")),
            Error::Fault(_) => plain("error-fault-title", message("error-fault")),
        }
    }

    pub fn mark(&self, mut page: HttpResponse) -> HttpResponse {
        *page.status_mut() = self.status;
        self.add_retry_after(page.headers_mut());
        page
    }

    pub fn add_retry_after(&self, headers: &mut HeaderMap) {
        if let Some(seconds) = self.retry_after {
            headers.insert(RETRY_AFTER, HeaderValue::from(seconds));
        }
    }

    /// What is wrong with the form as a whole, and not with one field.
    pub fn alert(&self) -> Option<&Message> {
        self.problems.of(WHOLE_FORM)
    }
}
