//! Imported members who stay hidden until they accept.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::link_purpose::Purpose;
use super::links::Link;
use super::{Diner, roles};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::services::mail::failures;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{diners, invitations};
use crate::store::sql::visibility::Status;
use crate::store::{Reader, Sql, Tx};

pub(super) fn add(tx: &mut Tx, invited: &[DinerId]) -> QueryResult<()> {
    let rows: Vec<_> = invited
        .iter()
        .map(|id| invitations::diner_id.eq(id))
        .collect();
    store_rows!(tx.sql, diesel::insert_into(invitations::table), rows).map(drop)
}

/// Those of `ids` who have yet to accept, whether or not they are suspended.
pub fn unaccepted_among(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    invitations::table
        .filter(among(invitations::diner_id, ids))
        .filter(invitations::accepted_at.is_null())
        .select(invitations::diner_id)
        .load(sql)
}

/// Any invitation that failed before is no longer owed.
pub(super) fn note_mailed(tx: &mut Tx, invited: DinerId) -> Result<()> {
    diesel::update(invitations::table.find(invited))
        .set(invitations::mailed_at.eq(tx.now))
        .execute(tx.sql)?;
    failures::erase(tx, invited)
}

/// For a member whose address was wrong.
pub(super) fn note_unmailed(tx: &mut Tx, invited: DinerId) -> Result<()> {
    diesel::update(invitations::table.find(invited))
        .set(invitations::mailed_at.eq(None::<Moment>))
        .execute(tx.sql)?;
    failures::erase(tx, invited)
}

/// Makes a link for each of the next invited members, for an admin to hand out.
pub fn issue_links(
    tx: &mut Tx,
    admin: DinerId,
    after: DinerId,
    limit: i64,
) -> Result<Vec<(Diner, String)>> {
    roles::ensure_admin(tx, admin)?;
    let next = diners::table
        .filter(diners::status.eq(Status::Invited))
        .filter(diners::id.gt(after))
        .order(diners::id)
        .limit(limit);
    let mut issued = Vec::new();
    for invitee in next.select(Diner::as_select()).load(tx.sql)? {
        let link = Link {
            issued_by: Some(admin),
            ..Link::new(Purpose::Invitation, Some(invitee.id()))
        };
        issued.push((invitee, link.issue(tx)?));
    }
    Ok(issued)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(invitations::table.find(diner)).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = invitations::table
        .find(diner)
        .select(invitations::accepted_at);
    let accepted_at = theirs.first::<Option<Moment>>(db.sql).optional()?.flatten();
    Ok(json!({"accepted_invitation_at": accepted_at.map(Moment::timestamp)}))
}
