//! A request that writes. Sent again with its `Idempotency-Key`, it has no second effect, and gets the first answer.

use actix_web::dev::Payload;
use actix_web::error::ErrorBadRequest;
use actix_web::http::StatusCode;
use actix_web::http::header::ContentType;
use actix_web::web::Bytes;
use actix_web::{FromRequest, HttpRequest, HttpResponse};
use futures_util::future::LocalBoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use super::access;
use crate::base::error::{Error, Result};
use crate::base::secrets;
use crate::features::keys::answers::{self, KeptAnswer};
use crate::features::keys::refusal::KeyRefusal;
use crate::store::Tx;
use crate::store::sql::batch::{Batch, Outcomes};
use crate::store::sql::waiting::Lone;
use crate::web::{Db, store_of};

pub const IDEMPOTENCY_KEY: &str = "Idempotency-Key";

pub struct Writing {
    store: Db,
    body: Bytes,
    retry: Option<Retry>,
}

/// The digests by which a request is known again.
struct Retry {
    token: String,
    request: String,
}

pub struct ApiAnswer {
    status: StatusCode,
    json: String,
}

impl ApiAnswer {
    pub fn new(status: StatusCode, body: impl Serialize) -> Self {
        let json = json!(body).to_string();
        Self { status, json }
    }

    pub fn empty(status: StatusCode) -> Self {
        let json = String::new();
        Self { status, json }
    }

    fn into_response(self) -> HttpResponse {
        let mut response = HttpResponse::build(self.status);
        if self.json.is_empty() {
            return response.finish();
        }
        response.content_type(ContentType::json()).body(self.json)
    }
}

impl Writing {
    /// No body is as an empty object.
    pub fn json<T: DeserializeOwned>(&self) -> actix_web::Result<T> {
        let body = self.body.trim_ascii();
        serde_json::from_slice(if body.is_empty() { b"{}" } else { body }).map_err(ErrorBadRequest)
    }

    pub async fn write(
        self,
        work: impl Fn(&mut Tx) -> Result<ApiAnswer> + Send + 'static,
    ) -> Result<HttpResponse> {
        self.write_with_others(Lone::new(work), |answer| answer)
            .await
    }

    /// `to_answer` runs within the transaction, so that a retry finds the answer if it finds the effect.
    pub async fn write_with_others<Action: Batch>(
        self,
        action: Action,
        to_answer: impl Fn(Action::Outcome) -> ApiAnswer + Send + 'static,
    ) -> Result<HttpResponse> {
        let write = AtMostOnce {
            action,
            to_answer: Box::new(to_answer),
            retry: self.retry,
        };
        Ok(self.store.write_with_others(write).await?.into_response())
    }
}

struct AtMostOnce<Action: Batch> {
    action: Action,
    to_answer: Box<dyn Fn(Action::Outcome) -> ApiAnswer + Send>,
    retry: Option<Retry>,
}

impl<Action: Batch> AtMostOnce<Action> {
    fn token(&self) -> Option<&str> {
        self.retry.as_ref().map(|retry| retry.token.as_str())
    }

    fn earlier_answer(&self, kept: &[KeptAnswer]) -> Option<Result<ApiAnswer>> {
        let retry = self.retry.as_ref()?;
        let earlier = kept.iter().find(|kept| kept.token == retry.token)?;
        if earlier.request != retry.request {
            return Some(Err(KeyRefusal::OtherRequest.into()));
        }
        let status = StatusCode::from_u16(earlier.status as u16).map_err(Error::fault);
        let json = earlier.body.clone();
        Some(status.map(|status| ApiAnswer { status, json }))
    }
}

impl<Action: Batch> Batch for AtMostOnce<Action> {
    type Outcome = ApiAnswer;

    fn goes_with(&self, other: &Self) -> bool {
        self.action.goes_with(&other.action)
            && (self.token().is_none() || self.token() != other.token())
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<ApiAnswer>> {
        let tokens: Vec<_> = batch.iter().filter_map(|write| write.token()).collect();
        let kept = answers::find_all(tx, &tokens)?;
        let mut answers: Vec<_> = batch
            .iter()
            .map(|write| write.earlier_answer(&kept))
            .collect();
        let first_tries: Vec<_> = (0..batch.len())
            .filter(|place| answers[*place].is_none())
            .collect();
        let actions: Vec<_> = first_tries
            .iter()
            .map(|place| &batch[*place].action)
            .collect();
        let outcomes = if actions.is_empty() {
            Vec::new()
        } else {
            Action::run_all(tx, &actions)?
        };
        let mut to_keep = Vec::new();
        for (place, outcome) in first_tries.into_iter().zip(outcomes) {
            let answer = outcome.map(&batch[place].to_answer);
            if let (Ok(answer), Some(retry)) = (&answer, &batch[place].retry) {
                to_keep.push(KeptAnswer {
                    token: retry.token.clone(),
                    request: retry.request.clone(),
                    status: answer.status.as_u16().into(),
                    body: answer.json.clone(),
                });
            }
            answers[place] = Some(answer);
        }
        answers::keep_all(tx, &to_keep)?;
        Ok(answers.into_iter().flatten().collect())
    }
}

impl FromRequest for Writing {
    type Error = actix_web::Error;
    type Future = LocalBoxFuture<'static, actix_web::Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, body) = (request.clone(), Bytes::from_request(request, payload));
        Box::pin(async move {
            let (key, body) = (access::with_key(&request, |key| Some(key.id))?, body.await?);
            let digest =
                |start: String, rest: &[u8]| secrets::sha([start.as_bytes(), rest].concat());
            let header = request.headers().get(IDEMPOTENCY_KEY);
            let retry = header.filter(|token| !token.is_empty()).map(|token| Retry {
                token: digest(format!("{key} "), token.as_bytes()),
                request: digest(format!("{} {} ", request.method(), request.path()), &body),
            });
            let store = store_of(&request);
            Ok(Self { store, body, retry })
        })
    }
}
