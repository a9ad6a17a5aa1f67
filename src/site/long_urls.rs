//! Turns away a URL that no page of ours would make, before anything is spent on it.

use actix_web::HttpResponse;
use actix_web::body::{EitherBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::header::ContentType;
use actix_web::middleware::Next;

/// nginx's own limit.
const MOST_KILOBYTES: usize = 8;

pub async fn refuse<Body: MessageBody>(
    request: ServiceRequest,
    next: Next<Body>,
) -> actix_web::Result<ServiceResponse<EitherBody<Body>>> {
    if request.path().len() + request.query_string().len() <= MOST_KILOBYTES << 10 {
        return Ok(next.call(request).await?.map_into_left_body());
    }
    let refusal = HttpResponse::UriTooLong()
        .content_type(ContentType::plaintext())
        .body(format!(
            "That address is longer than {MOST_KILOBYTES} KB.\n"
        ));
    Ok(request.into_response(refusal).map_into_right_body())
}
