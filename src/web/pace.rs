//! Ends a request whose body has stalled, or is sent drop by drop to hold a connection.

use std::io::ErrorKind;
use std::time::Duration;

use actix_web::HttpMessage;
use actix_web::dev::{Payload, ServiceRequest};
use actix_web::error::PayloadError;
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout_at};

const FIRST_PATIENCE: Duration = Duration::from_secs(10);
/// A kilobyte a second is slower than any phone.
const EARNED_BY_EACH_BYTE: Duration = Duration::from_millis(1);
const LONGEST_SILENCE: Duration = Duration::from_secs(60);

pub fn demand(request: &mut ServiceRequest) {
    let start = (request.take_payload(), Instant::now() + FIRST_PATIENCE);
    let paced = stream::try_unfold(start, async |(mut body, deadline)| {
        let next = timeout_at(deadline, body.next()).await;
        let Some(chunk) = next
            .map_err(|_| PayloadError::Io(ErrorKind::TimedOut.into()))?
            .transpose()?
        else {
            return Ok(None);
        };
        let earned = deadline + EARNED_BY_EACH_BYTE * chunk.len() as u32;
        Ok(Some((
            chunk,
            (body, earned.min(Instant::now() + LONGEST_SILENCE)),
        )))
    });
    request.set_payload(Payload::from(paced.boxed_local()));
}
