//! Every error as `application/problem+json` (RFC 9457).

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::StatusCode;
use actix_web::http::header::{CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use actix_web::middleware::Next;
use actix_web::web::ReqData;
use serde::Serialize;
use utoipa::ToSchema;

use super::MAX_BODY_BYTES;
use crate::base::error::Error;
use crate::base::i18n::{Language, Message, message};
use crate::web::client::{self, RequestId};
use crate::web::failure::Failure;

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Serialize, ToSchema)]
pub struct Problem {
    status: u16,
    /// The status's name.
    title: &'static str,
    /// For a program to act on. It never changes.
    code: String,
    /// For a person, in the language of `Accept-Language`.
    detail: String,
}

pub async fn explain(
    id: ReqData<RequestId>,
    request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let mut response = next.call(request).await?.map_into_boxed_body();
    if response.status().is_success() {
        return Ok(response);
    }
    let language = client::language(response.request());
    let cause = response.response().error();
    let problem = match cause.and_then(|cause| cause.as_error::<Error>()) {
        Some(error) => {
            let (problem, failure) = (Problem::of_ours(error, language), Failure::of(error));
            if failure.status.is_server_error() {
                tracing::error!(request_id = id.0, "{error}");
            }
            failure.add_retry_after(response.headers_mut());
            problem
        }
        None => Problem::of_actix(response.status(), cause, language),
    };
    let status = StatusCode::from_u16(problem.status).map_err(Error::fault)?;
    let body = serde_json::to_string(&problem)?;
    Ok(response.map_body(|head, _| {
        head.status = status;
        head.headers
            .insert(CONTENT_TYPE, HeaderValue::from_static(MEDIA_TYPE));
        if status == StatusCode::UNAUTHORIZED {
            head.headers
                .insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        body.boxed()
    }))
}

impl Problem {
    fn new(status: StatusCode, code: &str, detail: Message, language: Language) -> Self {
        Self {
            status: status.as_u16(),
            title: status.canonical_reason().unwrap_or_default(),
            code: code.to_owned(),
            detail: detail.in_language(language).to_string(),
        }
    }

    fn of_ours(error: &Error, language: Language) -> Self {
        let failure = Failure::of(error);
        let words = failure
            .problems
            .first()
            .cloned()
            .unwrap_or(message("error-fault"));
        let new = |code: &str, detail| Self::new(failure.status, code, detail, language);
        match error {
            Error::SignInFirst => Self::new(
                StatusCode::UNAUTHORIZED,
                "no-key",
                message("api-no-key"),
                language,
            ),
            Error::NotFound => new("not-found", message("api-not-found")),
            Error::Malformed => new("malformed", words),
            Error::Invalid(problems) => {
                let field = problems.iter().next().map_or("", |(field, _)| field);
                let detail = message("problem-in-field").with("field", field);
                new("invalid", detail.with_message("problem", &words))
            }
            Error::Refused(_) => new(words.key().trim_start_matches("refused-"), words.clone()),
            Error::TooFast(_) => new("too-fast", words),
            Error::Overloaded | Error::Unavailable(_) => new("unavailable", words),
            Error::Fault(_) => new("fault", words),
        }
    }

    /// No route takes the request, or its path, query or body did not parse.
    fn of_actix(status: StatusCode, cause: Option<&actix_web::Error>, language: Language) -> Self {
        let (code, detail) = match status {
            StatusCode::NOT_FOUND => ("not-found", message("api-not-found")),
            StatusCode::METHOD_NOT_ALLOWED => ("wrong-method", message("api-wrong-method")),
            StatusCode::PAYLOAD_TOO_LARGE => {
                ("too-large", message("api-too-large").number(MAX_BODY_BYTES))
            }
            _ => {
                let cause = cause.map(ToString::to_string).unwrap_or_default();
                ("malformed", message("api-malformed").with("cause", cause))
            }
        };
        Self::new(status, code, detail, language)
    }
}
