//! A draw's public record.

use actix_web::http::header::ContentType;
use actix_web::web::Path;
use actix_web::{HttpResponse, get};

use crate::base::error::Error;
use crate::base::ids::LotteryId;
use crate::features::lotteries::rows::{entrant_list, lottery, outcome};
use crate::web::{Db, PageResult, in_parts};

#[get("/lotteries/{id}/rules.json")]
pub async fn rules_file(id: Path<LotteryId>, store: Db) -> PageResult {
    let json = store
        .read(move |db| {
            lottery::requested(db.sql, *id)?
                .rules_json
                .ok_or(Error::NotFound)
        })
        .await?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::json())
        .body(json))
}

#[get("/lotteries/{id}/entrants.txt")]
pub async fn entrants_file(id: Path<LotteryId>, store: Db) -> PageResult {
    let id = *id;
    store
        .read(move |db| {
            lottery::requested(db.sql, id)?
                .closed_at
                .ok_or(Error::NotFound)
        })
        .await?;
    let parts = in_parts(store, Vec::new(), 0, move |db, part| {
        Ok(entrant_list::part(db.sql, id, part)?.map(|text| (text.into_bytes(), part + 1)))
    });
    Ok(HttpResponse::Ok()
        .content_type(ContentType::plaintext())
        .streaming(parts))
}

#[get("/lotteries/{id}/proof.json")]
pub async fn proof_file(id: Path<LotteryId>, store: Db) -> PageResult {
    let outcome = store.read(move |db| outcome::outcome(db.sql, *id)).await?;
    let outcome = outcome
        .filter(|outcome| outcome.is_public())
        .ok_or(Error::NotFound)?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::json())
        .body(outcome.json))
}
