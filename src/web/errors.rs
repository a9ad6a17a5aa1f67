//! The one error page.

use actix_web::http::StatusCode;
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use askama::Template;

use super::failure::Failure;
use super::{Frame, see_other, show, urls};
use crate::base::error::{Error, NextStep, Reason};

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::SignInFirst => StatusCode::SEE_OTHER,
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Refused(refusal) => match refusal.reason() {
                Reason::Forbidden(_) => StatusCode::FORBIDDEN,
                Reason::Conflict(_) => StatusCode::CONFLICT,
                Reason::TryLater(_) => StatusCode::SERVICE_UNAVAILABLE,
                Reason::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            },
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::Invalid(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::TooFast(_) => StatusCode::TOO_MANY_REQUESTS,
            Self::Fault(_) => StatusCode::INTERNAL_SERVER_ERROR,
            Self::Overloaded | Self::Unavailable(_) => StatusCode::SERVICE_UNAVAILABLE,
        }
    }

    /// The cause is for the log. [`respond`] gives the visitor a page.
    fn error_response(&self) -> HttpResponse {
        HttpResponse::new(self.status_code())
    }
}

#[derive(Template)]
#[template(path = "error.html")]
struct ErrorPage<'a> {
    f: &'a Frame,
    failure: &'a Failure,
    request_id: Option<&'a str>,
    unsent: Option<String>,
}

pub fn respond(
    f: &Frame,
    request: &HttpRequest,
    request_id: &str,
    error: &actix_web::Error,
) -> HttpResponse {
    // actix's own errors are a path or a query that did not parse.
    let theirs = match error.as_response_error().status_code() {
        StatusCode::NOT_FOUND => Error::NotFound,
        _ => Error::Malformed,
    };
    let error = error.as_error::<Error>().unwrap_or(&theirs);
    let (mut failure, unsent) = (Failure::of(error), unsent_words(f));
    if matches!(error, Error::SignInFirst) {
        let path = sign_in_path(f, request);
        if unsent.is_none() {
            return see_other(&path);
        }
        failure.status = StatusCode::FORBIDDEN;
        failure.next_step = Some(NextStep {
            path,
            label: "sign-in",
        });
    }
    let is_ours = failure.status.is_server_error();
    if is_ours {
        tracing::error!(request_id, "{error}");
    }
    let page = show(&ErrorPage {
        f,
        failure: &failure,
        request_id: is_ours.then_some(request_id),
        unsent,
    });
    failure.mark(page.unwrap_or_else(|_| HttpResponse::new(failure.status)))
}

/// What was typed into a page's form, which can't be shown again. A script's post has no `once`.
fn unsent_words(f: &Frame) -> Option<String> {
    f.unchecked_field("once")?;
    f.unchecked_field("body")
        .filter(|words| !words.trim().is_empty())
}

/// It leads back to the page that was interrupted.
fn sign_in_path(f: &Frame, request: &HttpRequest) -> String {
    let mut back = f.next().unwrap_or_else(|| f.here());
    if back == "/" && f.unchecked_field("page").is_none() {
        back = urls::page_above(request).to_owned();
    }
    urls::sign_in(&back)
}

impl ErrorPage<'_> {
    /// What is not for a reader is as missing as what never was, so every such page says the same.
    fn may_be_for_members(&self) -> bool {
        self.failure.status == StatusCode::NOT_FOUND
            && self.f.is_guest()
            && !urls::is_step_of_getting_in(&self.f.path)
    }

    /// The page that a form was sent from, or this one if it is worth another try.
    fn back(&self) -> Option<String> {
        let is_same_page = self.f.here().split('?').next() == Some(self.f.path.as_str())
            && self.f.unchecked_field("csrf").is_none();
        let may_pass = self.failure.status.is_server_error()
            || self.failure.status == StatusCode::TOO_MANY_REQUESTS;
        Some(self.f.here()).filter(|here| here != "/" && (may_pass || !is_same_page))
    }
}
