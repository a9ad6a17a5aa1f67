//! One webhook, with its deliveries.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::NEW_SECRET;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Admin;
use crate::features::webhooks::delivery::{self, Delivery};
use crate::features::webhooks::kind::{EventKind, Kinds};
use crate::features::webhooks::webhook::{self, Webhook, WebhookState};
use crate::features::webhooks::{body, keeping, log, signature};
use crate::services::presses::{Answer, CookieChange, Press};
use crate::store::Sql;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

#[derive(Template)]
#[template(path = "webhooks/one.html")]
struct WebhookPage<'a> {
    f: &'a Frame,
    webhook: Webhook,
    kinds: Kinds,
    new_secret: Option<String>,
    /// Each with its event's kind.
    deliveries: Page<(Delivery, &'static str)>,
}

#[get("/admin/webhooks/{id}")]
pub async fn view(
    f: Frame,
    _: Admin,
    id: Path<i64>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            webhook::requested(db.sql, *id)?,
            load_deliveries(db.sql, *id, cursor)?,
        ))
    });
    let (webhook, deliveries) = found.await?;
    let new_secret = f
        .take(NEW_SECRET)
        .map(|token| signature::secret_from(&token));
    show(&WebhookPage {
        f: &f,
        // The cookie may be from an answer that was lost, for another webhook.
        new_secret: new_secret.filter(|secret| *secret == webhook.secret),
        kinds: webhook.kinds,
        webhook,
        deliveries,
    })
}

fn load_deliveries(
    sql: &mut Sql,
    webhook: i64,
    cursor: Cursor,
) -> Result<Page<(Delivery, &'static str)>> {
    let page = delivery::page(sql, webhook, cursor)?;
    let ids: Vec<_> = page.items.iter().filter_map(|row| row.event_id).collect();
    let events = log::by_id(sql, &ids)?;
    Ok(page.map(|delivery| {
        let event = events
            .iter()
            .find(|event| Some(event.id) == delivery.event_id);
        (
            delivery,
            event.map_or(body::TEST, |event| event.what.kind.name()),
        )
    }))
}

#[derive(Deserialize)]
struct KindsForm {
    #[serde(default)]
    kind: Vec<String>,
}

#[post("/admin/webhooks/{id}")]
pub async fn choose_kinds(
    press: Press,
    Admin(admin): Admin,
    Form(sent): Form<KindsForm>,
    id: Path<i64>,
) -> PageResult {
    let (kinds, shown) = (
        Kinds::of_names(&sent.kind).ok_or(Error::Malformed)?,
        press.shown(),
    );
    let saved = press.write(move |tx| {
        let webhook = webhook::requested(tx.sql, *id)?;
        shown.ensure_is_still(&webhook.kinds_revision())?;
        keeping::choose_kinds(tx, &webhook, kinds, admin)?;
        Ok(Answer::new(message("notice-saved"), webhook.path()))
    });
    saved.await
}

#[post("/admin/webhooks/{id}/deliveries/{delivery}/resend")]
pub async fn resend(
    press: Press,
    Admin(admin): Admin,
    _: Form<NoFields>,
    path: Path<(i64, i64)>,
) -> PageResult {
    let (id, delivery) = *path;
    let resent = press.write(move |tx| {
        let webhook = webhook::requested(tx.sql, id)?;
        let notice = if keeping::resend(tx, &webhook, delivery, admin)? {
            "notice-delivery-resent"
        } else {
            "notice-delivery-gone"
        };
        Ok(Answer::new(message(notice), webhook.path()))
    });
    resent.await
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum WebhookButton {
    Test,
    Secret,
    Pause,
    Resume,
    Delete,
}

#[post("/admin/webhooks/{id}/{button:test|secret|pause|resume|delete}")]
pub async fn act(
    press: Press,
    Admin(admin): Admin,
    _: Form<NoFields>,
    path: Path<(i64, WebhookButton)>,
) -> PageResult {
    let ((id, button), token, shown) = (*path, press.secret(), press.shown());
    let done = press.write(move |tx| {
        let webhook = webhook::requested(tx.sql, id)?;
        let here = |notice| Answer::new(message(notice), webhook.path());
        Ok(match button {
            WebhookButton::Test => {
                keeping::send_test(tx, &webhook, admin)?;
                here("notice-test-queued")
            }
            WebhookButton::Secret => {
                shown.ensure_is_still(&webhook.secret_revision())?;
                keeping::change_secret(tx, &webhook, &token, admin)?;
                let key = NEW_SECRET.to_owned();
                Answer::wordless(webhook.path()).with(CookieChange::ShowSecret { key })
            }
            WebhookButton::Pause => {
                keeping::pause(tx, &webhook, admin)?;
                here("notice-webhook-off")
            }
            WebhookButton::Resume => {
                keeping::resume(tx, &webhook, admin)?;
                here("notice-webhook-on")
            }
            WebhookButton::Delete => {
                keeping::delete(tx, &webhook, admin)?;
                Answer::new(message("notice-webhook-deleted"), "/admin/webhooks")
            }
        })
    });
    done.await
}
