//! The list of webhooks, and adding one.

use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::NEW_SECRET;
use crate::base::error::{Error, Problems};
use crate::features::accounts::Admin;
use crate::features::webhooks::keeping;
use crate::features::webhooks::kind::{EventKind, Kinds};
use crate::features::webhooks::webhook::{self, Webhook};
use crate::services::presses::{Answer, CookieChange, Press};
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "webhooks/all.html")]
struct WebhooksPage<'a> {
    f: &'a Frame,
    webhooks: Vec<Webhook>,
    url: &'a str,
    kinds: Kinds,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WebhookForm {
    url: String,
    kind: Vec<String>,
}

#[get("/admin/webhooks")]
pub async fn view(f: Frame, _: Admin, store: Db) -> PageResult {
    render(&f, &store, "", Kinds::EVERY, &Problems::default()).await
}

async fn render(f: &Frame, store: &Db, url: &str, kinds: Kinds, problems: &Problems) -> PageResult {
    let webhooks = store.read(|db| Ok(webhook::all(db.sql)?)).await?;
    show(&WebhooksPage {
        f,
        webhooks,
        url,
        kinds,
        problems,
    })
}

#[post("/admin/webhooks")]
pub async fn add(press: Press, Admin(admin): Admin, Form(sent): Form<WebhookForm>) -> PageResult {
    let kinds = Kinds::of_names(&sent.kind).ok_or(Error::Malformed)?;
    let attempt = async {
        let (url, token) = (
            keeping::parse_url(&sent.url, &press.config)?,
            press.secret(),
        );
        let added = press.write(move |tx| {
            let webhook = keeping::add(tx, &url, kinds, &token, admin)?;
            let key = NEW_SECRET.to_owned();
            Ok(Answer::wordless(webhook.path()).with(CookieChange::ShowSecret { key }))
        });
        added.await
    };
    let show_again =
        async |problems: &Problems| render(&press, &press.store, &sent.url, kinds, problems).await;
    press.try_form(attempt, show_again).await
}
