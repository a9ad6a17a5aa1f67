//! An error in words, and how a form that failed comes back with everything that was typed.

use actix_web::http::StatusCode;
use actix_web::http::header::{HeaderValue, RETRY_AFTER};
use actix_web::{HttpResponse, ResponseError};
use serde_json::json;

use super::PageResult;
use super::frame::Visit;
use super::posted::SWITCH_LANGUAGE;
use crate::base::error::{Error, NextStep, Problems, Reason};
use crate::base::i18n::{Message, message};

/// Carries a failed form's problems, already translated, across a switch of language.
const SHOWN_PROBLEMS: &str = "shown_problems";
/// The "field" of a problem with the form as a whole.
const WHOLE_FORM: &str = "";
const SECONDS_UNTIL_RETRY: u64 = 5;

pub struct Failure {
    pub status: StatusCode,
    pub title: &'static str,
    pub problems: Problems,
    pub next_step: Option<NextStep>,
    retry_after: Option<u64>,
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
                let reason = message("error-too-fast").number(seconds);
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
        if let Some(seconds) = self.retry_after {
            page.headers_mut()
                .insert(RETRY_AFTER, HeaderValue::from(seconds));
        }
        page
    }

    /// What is wrong with the form as a whole, and not with one field.
    pub fn alert(&self) -> Option<&Message> {
        self.problems.of(WHOLE_FORM)
    }
}

impl Visit {
    /// Gives `attempt`'s answer. If it fails in a way that another try could mend, gives the form's own page
    /// from `show_again` instead, with the failure's status and words.
    pub async fn try_form(
        &self,
        attempt: impl Future<Output = PageResult>,
        show_again: impl AsyncFnOnce(&Problems) -> PageResult,
    ) -> PageResult {
        let failure = match self.failure_to_translate() {
            Some(failure) => failure,
            None => match attempt.await {
                Err(error @ (Error::Overloaded | Error::Unavailable(_))) => {
                    tracing::error!("{error}");
                    Failure::of(&error)
                }
                Err(error @ (Error::Invalid(_) | Error::Refused(_) | Error::TooFast(_))) => {
                    Failure::of(&error)
                }
                other => return other,
            },
        };
        let failure = self.failure.get_or_init(|| failure);
        Ok(failure.mark(show_again(&failure.problems).await?))
    }

    /// Of the form that this page shows again.
    pub fn failure(&self) -> Option<&Failure> {
        self.failure.get()
    }

    /// The fields that bring this failed form back in the other language.
    pub fn fields_for_other_language(&self) -> Vec<(String, String)> {
        let other = self.language.other();
        let problems = self
            .failure()
            .into_iter()
            .flat_map(|failure| failure.problems.iter());
        let shown: Vec<_> = problems
            .map(|(field, problem)| (field, problem.both_languages()))
            .collect();
        let mut fields: Vec<_> = self.posted.borrow().without_passwords().cloned().collect();
        fields.retain(|(name, _)| {
            ![SWITCH_LANGUAGE, SHOWN_PROBLEMS, "once"].contains(&name.as_str())
        });
        fields.push((SWITCH_LANGUAGE.to_owned(), other.tag().to_owned()));
        fields.push((SHOWN_PROBLEMS.to_owned(), json!(shown).to_string()));
        fields
    }

    fn failure_to_translate(&self) -> Option<Failure> {
        self.field(SWITCH_LANGUAGE)?;
        let shown = self.field(SHOWN_PROBLEMS).unwrap_or_default();
        let mut problems = Problems::default();
        for (field, texts) in
            serde_json::from_str::<Vec<(String, [String; 2])>>(&shown).unwrap_or_default()
        {
            problems.add(&field, Message::translated(texts));
        }
        Some(Failure {
            status: StatusCode::OK,
            ..Failure::of(&Error::Invalid(problems))
        })
    }
}
