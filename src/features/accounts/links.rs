//! Links that work once and then expire. Only their digests are stored.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::link_purpose::Purpose;
use super::refusal::AccountRefusal;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::schema::links;
use crate::store::{Reader, Sql, Tx};

#[derive(Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = links, treat_none_as_default_value = false)]
pub struct Link {
    pub purpose: Purpose,
    pub diner_id: Option<DinerId>,
    pub email: Option<String>,
    /// The admin who made it.
    pub issued_by: Option<DinerId>,
}

impl Link {
    pub fn new(purpose: Purpose, diner: Option<DinerId>) -> Self {
        Self {
            purpose,
            diner_id: diner,
            email: None,
            issued_by: None,
        }
    }

    /// Stores the link and gives its path.
    pub fn issue(&self, tx: &mut Tx) -> QueryResult<String> {
        self.issue_with(tx, &secrets::token())
    }

    /// It retires the diner's earlier links of this purpose, and of no other: anyone can ask for a mailed reset.
    /// An invitation retires none, since a member may have one by mail and another on paper.
    pub fn issue_with(&self, tx: &mut Tx, token: &str) -> QueryResult<String> {
        if self.purpose != Purpose::Invitation {
            let earlier = links::table
                .filter(links::diner_id.eq(self.diner_id))
                .filter(links::purpose.eq(self.purpose));
            diesel::delete(earlier).execute(tx.sql)?;
        }
        self.store(tx, token)
    }

    /// As [`Self::issue`], and the earlier links keep working.
    pub fn issue_another(&self, tx: &mut Tx) -> QueryResult<String> {
        self.store(tx, &secrets::token())
    }

    fn store(&self, tx: &mut Tx, token: &str) -> QueryResult<String> {
        let expires_at = tx.now + self.purpose.lifetime();
        let row = (
            links::token_hash.eq(secrets::sha(token)),
            self,
            links::expires_at.eq(expires_at),
        );
        diesel::insert_into(links::table)
            .values(row)
            .execute(tx.sql)?;
        Ok(format!("{}/{token}", self.purpose.route()))
    }

    pub fn diner(&self) -> Result<DinerId> {
        Ok(self
            .diner_id
            .ok_or(AccountRefusal::LinkSpent(self.purpose))?)
    }
}

/// Looks without using it up, as a mail scanner that opens every link must not.
/// It finds any link that has the same route as `purpose`.
pub fn peek(sql: &mut Sql, now: Moment, purpose: Purpose, token: &str) -> Result<Link> {
    let live = links::table
        .find(secrets::sha(token))
        .filter(links::expires_at.gt(now));
    let link = live
        .select(Link::as_select())
        .first::<Link>(sql)
        .optional()?;
    Ok(link
        .filter(|link| link.purpose.route() == purpose.route())
        .ok_or(AccountRefusal::LinkSpent(purpose))?)
}

pub fn spend(tx: &mut Tx, purpose: Purpose, token: &str) -> Result<Link> {
    let link = peek(tx.sql, tx.now, purpose, token)?;
    diesel::delete(links::table.find(secrets::sha(token))).execute(tx.sql)?;
    Ok(link)
}

pub fn revoke_issued_by(tx: &mut Tx, admin: DinerId) -> Result<()> {
    diesel::delete(links::table.filter(links::issued_by.eq(admin))).execute(tx.sql)?;
    Ok(())
}

/// Both the diner's own links and those that they made as an admin.
pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    revoke_issued_by(tx, diner)?;
    revoke_all(tx, diner)
}

pub fn revoke_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(links::table.filter(links::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

/// The address that a diner has been asked to confirm, while that link still works.
pub fn pending_email(sql: &mut Sql, now: Moment, diner: DinerId) -> QueryResult<Option<String>> {
    let live = links::table
        .filter(links::diner_id.eq(diner))
        .filter(links::expires_at.gt(now));
    let newest = live
        .filter(links::purpose.eq(Purpose::ConfirmEmail))
        .order(links::expires_at.desc());
    Ok(newest.select(links::email).first(sql).optional()?.flatten())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"unconfirmed_email": pending_email(db.sql, db.now, diner)?}))
}

pub fn prune(tx: &mut Tx) -> QueryResult<usize> {
    diesel::delete(links::table.filter(links::expires_at.le(tx.now))).execute(tx.sql)
}
