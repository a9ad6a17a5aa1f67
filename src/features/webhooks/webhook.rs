//! A row of `webhooks`.

use diesel::prelude::*;

use super::kind::Kinds;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::revision::Revision;
use crate::features::accounts::{Diner, Role};
use crate::store::sql::dialect::columns_of;
use crate::store::sql::schema::{diners, webhooks};
use crate::store::{Sql, Tx};

/// The name of the chore that starts couriers.
pub(super) const DISPATCHING: &str = "dispatching webhooks";

enum_column! {
    WebhookState {
        On = 0,
        /// By an admin.
        Paused = 1,
        /// Its receiver stopped answering, or said that it is gone.
        Dead = 2,
    }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = webhooks)]
pub struct Webhook {
    pub id: i64,
    pub url: String,
    pub kinds: Kinds,
    pub(super) secret: String,
    former_secret: String,
    pub former_until: Moment,
    #[diesel(embed)]
    pub maker: Diner,
    pub state: WebhookState,
    pub(super) queued_through: i64,
    /// Since it last took an event.
    pub(super) failures: i64,
    pub(super) failing_since: Moment,
    pub(super) busy_until: Moment,
    pub(super) rests_until: Moment,
}

impl Webhook {
    pub fn path(&self) -> String {
        format!("/admin/webhooks/{}", self.id)
    }

    /// Its maker is no longer an admin.
    pub fn is_stopped(&self) -> bool {
        !self.maker.is_active() || self.maker.role != Role::Admin
    }

    pub fn is_sending(&self) -> bool {
        self.state == WebhookState::On && !self.is_stopped()
    }

    pub fn needs_an_admin(&self) -> bool {
        self.state != WebhookState::Paused && !self.is_sending()
    }

    /// The catalogue key of the word for where it stands.
    pub fn state_key(&self) -> &'static str {
        match self.state {
            _ if self.is_stopped() => "webhook-stopped",
            WebhookState::On => "webhook-on",
            WebhookState::Paused | WebhookState::Dead => "webhook-off",
        }
    }

    /// For logs and letters. The rest of an address may be a secret.
    pub fn host(&self) -> String {
        let url = url::Url::parse(&self.url).ok();
        let host = url.as_ref().and_then(url::Url::host_str);
        host.unwrap_or_default().to_owned()
    }

    pub(super) fn secrets(&self, now: Moment) -> Vec<&str> {
        if now < self.former_until {
            vec![&self.secret, &self.former_secret]
        } else {
            vec![&self.secret]
        }
    }

    pub fn kinds_revision(&self) -> Revision {
        Revision::of("kinds", self.kinds)
    }

    pub fn secret_revision(&self) -> Revision {
        Revision::of("secret", self.former_until)
    }
}

pub fn all(sql: &mut Sql) -> QueryResult<Vec<Webhook>> {
    let rows = webhooks::table.inner_join(diners::table);
    rows.order(webhooks::id)
        .select(columns_of::<Webhook>())
        .load(sql)
}

pub fn find(sql: &mut Sql, id: i64) -> QueryResult<Option<Webhook>> {
    let row = webhooks::table.find(id).inner_join(diners::table);
    row.select(columns_of::<Webhook>()).first(sql).optional()
}

pub fn requested(sql: &mut Sql, id: i64) -> Result<Webhook> {
    find(sql, id)?.ok_or(Error::NotFound)
}

/// After the commit. Other servers notice within a second.
pub(super) fn wake_couriers(tx: &mut Tx) {
    tx.wakes.insert(DISPATCHING.to_owned());
}
