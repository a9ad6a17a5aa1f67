//! The outermost layer: an id, a log line, metrics and the protective headers.

use std::time::Instant;

use actix_web::HttpMessage;
use actix_web::body::MessageBody;
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::{HeaderName, HeaderValue};
use actix_web::middleware::Next;
use actix_web::web::Data;

use crate::base::config::Config;
use crate::base::metrics::METRICS;
use crate::web::client::{self, RequestId};
use crate::web::{headers, pace};

pub async fn observe(
    config: Data<Config>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody>,
) -> actix_web::Result<ServiceResponse<impl MessageBody>> {
    let (started, id) = (Instant::now(), format!("{:016x}", rand::random::<u64>()));
    request.extensions_mut().insert(RequestId(id.clone()));
    // The connection still knows to leave the body out.
    if request.method() == Method::HEAD {
        request.head_mut().method = Method::GET;
    }
    client::drop_unreadable_cookies(request.headers_mut());
    if request.method() != Method::GET {
        pace::demand(&mut request);
    }
    let method = ["GET", "POST", "PUT", "DELETE"]
        .into_iter()
        .find(|known| request.method() == *known)
        .unwrap_or("other");

    let mut response = next.call(request).await?;
    headers::protect(response.headers_mut(), config.is_https());
    response.headers_mut().insert(
        HeaderName::from_static("x-request-id"),
        HeaderValue::from_str(&id)?,
    );

    // The pattern, never the path: links and codes in a URL are secrets.
    let route = response
        .request()
        .match_pattern()
        .unwrap_or_else(|| "unknown".to_owned());
    let (status, seconds) = (response.status().as_u16(), started.elapsed().as_secs_f64());
    tracing::info!(
        request_id = id,
        method,
        route,
        status,
        ms = (seconds * 1e4).round() / 10.0
    );
    METRICS
        .latency
        .get_or_create(&[("route", route.clone())])
        .observe(seconds);
    METRICS
        .requests
        .get_or_create(&[
            ("method", method.to_owned()),
            ("route", route),
            ("status", status.to_string()),
        ])
        .inc();
    Ok(response)
}
