//! The link at the foot of the weekly letter.

use actix_web::web::Path;
use actix_web::{get, post};
use askama::Template;

use crate::features::notes::letter;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "notes/unsubscribe.html")]
struct UnsubscribePage<'a> {
    f: &'a Frame,
    is_wanted: bool,
}

/// It changes nothing, as mail scanners open every link.
#[get("/unsubscribe/{token}")]
pub async fn ask(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let diner = letter::owner_of_token(db.sql, &token)?;
        Ok(letter::is_wanted(db.sql, diner)?)
    });
    show(&UnsubscribePage {
        f: &f,
        is_wanted: found.await?,
    })
}

/// RFC 8058: a mail service posts this with no cookie and no CSRF token, and must not be redirected.
#[post("/unsubscribe/{token}")]
pub async fn confirm(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let diner = store
        .read(move |db| letter::owner_of_token(db.sql, &token))
        .await?;
    store
        .write(move |tx| letter::set_wanted(tx, diner, false))
        .await?;
    show(&UnsubscribePage {
        f: &f,
        is_wanted: false,
    })
}
