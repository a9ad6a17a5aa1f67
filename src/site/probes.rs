//! Routes that need no cookie and give no page.

use actix_web::http::header::ContentType;
use actix_web::web::Path;
use actix_web::{HttpResponse, get};
use diesel::prelude::*;

use crate::base::error::Error;
use crate::base::metrics::METRICS;
use crate::services::pictures;
use crate::web::headers::KEEP_FOR_EVER;
use crate::web::{Db, PageResult};

#[get("/healthz")]
pub async fn health() -> &'static str {
    "ok\n"
}

#[get("/readyz")]
pub async fn readiness(store: Db) -> PageResult {
    let index = match store.read(|db| db.index_is_current()).await? {
        true => "current",
        false if store.index().is_some_and(|index| !index.breaker.is_off()) => "behind",
        false => "off",
    };
    Ok(HttpResponse::Ok().json(serde_json::json!({ "index": index })))
}

#[get("/pictures/{id}.jpg")]
pub async fn picture(id: Path<String>, store: Db) -> PageResult {
    let jpeg = store
        .read(move |db| {
            pictures::load(db.sql, &id)
                .optional()?
                .ok_or(Error::NotFound)
        })
        .await?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::jpeg())
        .insert_header(KEEP_FOR_EVER)
        .body(Vec::from(jpeg)))
}

/// Only on `POTLUCK_METRICS_BIND`.
#[get("/metrics")]
pub async fn metrics(store: Db) -> PageResult {
    store.note_pool_sizes();
    let text = METRICS.encode().map_err(Error::fault)?;
    Ok(HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
