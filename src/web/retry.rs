//! How a form that failed comes back, with everything that was typed.

use actix_web::http::StatusCode;
use serde_json::json;

use super::PageResult;
use super::failure::Failure;
use super::frame::Visit;
use super::posted::SWITCH_LANGUAGE;
use crate::base::error::{Error, Problems};
use crate::base::i18n::{Language, Message, Translated};

/// Carries a failed form's problems, already translated, across a switch of language.
const SHOWN_PROBLEMS: &str = "shown_problems";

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

    pub fn shows_failed_form(&self) -> bool {
        self.failure().is_some() && self.unchecked_field("csrf").is_some()
    }

    /// The fields that bring this failed form back in another language.
    pub fn fields_for_language(&self, other: &Language) -> Vec<(String, String)> {
        let problems = self
            .failure()
            .into_iter()
            .flat_map(|failure| failure.problems.iter());
        let shown: Vec<_> = problems
            .map(|(field, problem)| (field, problem.in_every_language()))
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
        self.unchecked_field(SWITCH_LANGUAGE)?;
        let shown = self.unchecked_field(SHOWN_PROBLEMS).unwrap_or_default();
        let mut problems = Problems::default();
        for (field, texts) in
            serde_json::from_str::<Vec<(String, Translated)>>(&shown).unwrap_or_default()
        {
            problems.add(&field, Message::translated(texts));
        }
        Some(Failure {
            status: StatusCode::OK,
            ..Failure::of(&Error::Invalid(problems))
        })
    }
}
