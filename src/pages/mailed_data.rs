//! Where a diner who asked an admin for their data fetches it, with no need to sign in.

use actix_web::get;
use actix_web::web::{Data, Path};
use askama::Template;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::links;
use crate::services::feature::Features;
use crate::services::personal_data;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Store;
use crate::web::{Db, Frame, PageResult, download, show};

#[derive(Template)]
#[template(path = "accounts/mailed_data.html")]
struct DataPage<'a> {
    f: &'a Frame,
}

/// A mail scanner opens every link, so the letter's leads to a page and not to the file.
#[get("/my-data/{token}")]
pub async fn view(f: Frame, token: Path<String>, store: Db) -> PageResult {
    owner_of(&store, token.into_inner()).await?;
    show(&DataPage { f: &f })
}

#[get("/my-data/{token}/my-data.json")]
pub async fn fetch(
    token: Path<String>,
    features: Data<Features>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let diner = owner_of(&store, token.into_inner()).await?;
    limits.spend(Limit::Account, diner)?;
    let json = personal_data::download(Store::clone(&store), **features, diner);
    Ok(download("my-data.json", "application/json").streaming(json))
}

async fn owner_of(store: &Db, token: String) -> Result<DinerId> {
    store
        .read(move |db| links::peek(db.sql, db.now, Purpose::Download, &token)?.diner())
        .await
}
