//! Links that work once and then expire. Only their digests are stored.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde_json::{Value, json};

use super::refusal::AccountRefusal;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::schema::links;
use crate::store::{Reader, Sql, Tx};

enum_column! {
    Purpose { FirstAdmin = 0, SetPassword = 1, ConfirmEmail = 2 }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = links)]
pub struct Link {
    pub purpose: Purpose,
    pub diner_id: Option<DinerId>,
    pub email: Option<String>,
}

impl Link {
    pub fn set_password(diner: DinerId) -> Self {
        Self { purpose: Purpose::SetPassword, diner_id: Some(diner), email: None }
    }

    /// Stores the link and gives its path.
    pub fn issue(&self, tx: &mut Tx, lifetime: SignedDuration) -> QueryResult<String> {
        let token = secrets::token();
        let row = (
            links::token_hash.eq(secrets::sha(&token)),
            links::purpose.eq(self.purpose),
            links::diner_id.eq(self.diner_id),
            links::email.eq(&self.email),
            links::expires_at.eq(tx.now + lifetime),
        );
        diesel::insert_into(links::table).values(row).execute(tx.sql)?;
        Ok(match self.purpose {
            Purpose::FirstAdmin => format!("/setup/{token}"),
            Purpose::SetPassword => format!("/reset/{token}"),
            Purpose::ConfirmEmail => format!("/confirm/{token}"),
        })
    }

    pub fn diner(&self) -> Result<DinerId> {
        self.diner_id.ok_or(AccountRefusal::LinkSpent.into())
    }
}

/// Looks without using it up, as a mail scanner that opens every link must not.
pub fn peek(sql: &mut Sql, now: Moment, purpose: Purpose, token: &str) -> Result<Link> {
    let live = links::table
        .find(secrets::sha(token))
        .filter(links::purpose.eq(purpose))
        .filter(links::expires_at.gt(now));
    live.select(Link::as_select()).first(sql).optional()?.ok_or(AccountRefusal::LinkSpent.into())
}

pub fn spend(tx: &mut Tx, purpose: Purpose, token: &str) -> Result<Link> {
    let link = peek(tx.sql, tx.now, purpose, token)?;
    diesel::delete(links::table.find(secrets::sha(token))).execute(tx.sql)?;
    Ok(link)
}

pub fn revoke_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(links::table.filter(links::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

/// The address that a diner has been asked to confirm, while that link still works.
pub fn pending_email(db: &mut Reader, diner: DinerId) -> QueryResult<Option<String>> {
    let live = links::table.filter(links::diner_id.eq(diner)).filter(links::expires_at.gt(db.now));
    let newest = live.filter(links::purpose.eq(Purpose::ConfirmEmail)).order(links::expires_at.desc());
    Ok(newest.select(links::email).first(db.sql).optional()?.flatten())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"unconfirmed_email": pending_email(db, diner)?}))
}

pub fn prune(tx: &mut Tx) -> QueryResult<usize> {
    diesel::delete(links::table.filter(links::expires_at.le(tx.now))).execute(tx.sql)
}
