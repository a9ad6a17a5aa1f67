//! Routes that need no cookie and give no page.

use actix_web::{HttpResponse, get};

use crate::base::error::Error;
use crate::base::metrics::METRICS;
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
    // Still a 200: all servers share one database, and a balancer that dropped them would end reading too.
    let writes = if store.are_writes_failing() {
        "failing"
    } else {
        "working"
    };
    Ok(HttpResponse::Ok().json(serde_json::json!({ "index": index, "writes": writes })))
}

/// Only on `POTLUCK_METRICS_BIND`.
#[get("/metrics")]
pub async fn metrics(store: Db) -> PageResult {
    store.note_gauges();
    let text = METRICS.encode().map_err(Error::fault)?;
    Ok(HttpResponse::Ok()
        .content_type("application/openmetrics-text; version=1.0.0; charset=utf-8")
        .body(text))
}
