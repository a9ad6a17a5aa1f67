//! The link at the foot of an offer.

use actix_web::web::Path;
use actix_web::{get, post};
use askama::Template;

use crate::features::accounts::consent;
use crate::services::signing::{Recipient, Use};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/offers.html")]
struct OffersPage<'a> {
    f: &'a Frame,
    gets_offers: bool,
}

/// It changes nothing, as mail scanners open every link.
#[get("/offers/{token}")]
pub async fn ask(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let recipient = Recipient::of_token(db.sql, &token, Use::Unsubscribe)?;
        Ok(consent::may_get_any_offer(db.sql, recipient.diner)?)
    });
    show(&OffersPage {
        f: &f,
        gets_offers: found.await?,
    })
}

/// RFC 8058: a mail service posts this with no cookie and no CSRF token, and must not be redirected.
#[post("/offers/{token}")]
pub async fn stop(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let recipient = store
        .read(move |db| Recipient::of_token(db.sql, &token, Use::Unsubscribe))
        .await?;
    store
        .write(move |tx| consent::unsubscribe(tx, recipient))
        .await?;
    show(&OffersPage {
        f: &f,
        gets_offers: false,
    })
}
