//! Turning off a webhook whose receiver is dead, and telling the admins.

use diesel::prelude::*;

use super::webhook::{Webhook, WebhookState};
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::features::accounts::{email, roles};
use crate::features::notifications::{News, inbox};
use crate::services::mail::Letter;
use crate::services::{audit, jobs};
use crate::store::Tx;
use crate::store::sql::schema::webhooks;

/// `origin` is the site's, if it sends mail.
pub(super) fn turn_off(tx: &mut Tx, webhook: &Webhook, origin: Option<&str>) -> Result<()> {
    if webhook.state != WebhookState::On {
        return Ok(());
    }
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::state.eq(WebhookState::Dead))
        .execute(tx.sql)?;
    let (admins, host) = (roles::active_admins(tx.sql)?, webhook.host());
    inbox::notify(tx, &admins, News::WebhookDied(webhook.id))?;
    for admin in admins {
        let (Some(origin), Some((address, language))) = (origin, email::of_diner(tx.sql, admin)?)
        else {
            continue;
        };
        let url = format!("{origin}{}", webhook.path());
        let subject = message("mail-webhook-subject").with("host", &host);
        let body = message("mail-webhook-body")
            .with("host", &host)
            .with("url", &url);
        let letter = Letter::new(admin, &address, language, subject, body);
        jobs::enqueue(tx, &letter.with_button(&url, "see-deliveries"))?;
    }
    audit::act("audit-webhook-off")
        .because(&host)
        .record(tx, None)
}
