//! The one error page.

use actix_web::http::StatusCode;
use actix_web::http::header::{HeaderValue, RETRY_AFTER};
use actix_web::{HttpRequest, HttpResponse, ResponseError};
use askama::Template;

use super::{Frame, paths, see_other, show_with_status};
use crate::base::error::{Error, Reason};
use crate::base::i18n::{Message, message};

impl ResponseError for Error {
    fn status_code(&self) -> StatusCode {
        match self {
            Self::SignInFirst => StatusCode::SEE_OTHER,
            Self::Malformed => StatusCode::BAD_REQUEST,
            Self::Refused(refusal) => match refusal.reason() {
                Reason::Forbidden(_) => StatusCode::FORBIDDEN,
                Reason::Conflict(_) => StatusCode::CONFLICT,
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
    status: u16,
    title: Message,
    reason: Message,
    request_id: Option<&'a str>,
}

pub fn respond(f: &Frame, request: &HttpRequest, request_id: &str, error: &actix_web::Error) -> HttpResponse {
    // actix's own errors are a path or a query that did not parse.
    let theirs = match error.as_response_error().status_code() {
        StatusCode::NOT_FOUND => Error::NotFound,
        _ => Error::Malformed,
    };
    let error = error.as_error::<Error>().unwrap_or(&theirs);
    let (title, reason) = match error {
        Error::SignInFirst => return see_other(&paths::sign_in(&interrupted_page(f, request))),
        Error::NotFound => ("error-not-found-title", message("error-not-found")),
        Error::Malformed => ("error-refused-title", message("error-malformed")),
        Error::Invalid(problems) => {
            ("error-refused-title", problems.first().cloned().unwrap_or(message("error-malformed")))
        }
        Error::Refused(refusal) => ("error-refused-title", refusal.reason().message()),
        Error::TooFast(wait) => {
            ("error-too-fast-title", message("error-too-fast").number(wait.as_secs() + 1))
        }
        Error::Overloaded | Error::Unavailable(_) => {
            ("error-unavailable-title", message("error-unavailable"))
        }
        Error::Fault(_) => ("error-fault-title", message("error-fault")),
    };
    let status = error.status_code();
    if status.is_server_error() {
        tracing::error!(request_id, "{error}");
    }
    let request_id = status.is_server_error().then_some(request_id);
    let page =
        ErrorPage { f, status: status.as_u16(), title: f.t(title), reason: f.say(&reason), request_id };
    let mut response = show_with_status(status, &page).unwrap_or_else(|_| HttpResponse::new(status));
    let retry_after = match error {
        Error::TooFast(wait) => wait.as_secs() + 1,
        Error::Overloaded | Error::Unavailable(_) => 5,
        _ => return response,
    };
    response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(retry_after));
    response
}

/// Where to come back to after signing in. A button on a diner or a lottery leads back to them.
fn interrupted_page(f: &Frame, request: &HttpRequest) -> String {
    let (here, path) = (f.here(), request.path());
    match path.rsplit_once('/') {
        Some((subject, _))
            if here == "/" && (subject.starts_with("/diners/") || subject.starts_with("/lotteries/")) =>
        {
            subject.to_owned()
        }
        _ => here,
    }
}
