//! Who is staff or an admin.

use diesel::prelude::*;

use super::refusal::AccountRefusal;
use super::{Diner, Role, diner, links};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::diners;
use crate::store::{Sql, Tx};

pub fn appoint(tx: &mut Tx, diner: &Diner, role: Role, actor: Actor) -> Result<()> {
    let act = match (diner.role, role) {
        (before, after) if before == after => return Ok(()),
        (_, Role::Admin) => "audit-made-admin",
        (Role::Admin, Role::Staff) => "audit-admin-to-staff",
        (_, Role::Staff) => "audit-made-staff",
        (Role::Admin, Role::Diner) => "audit-removed-admin",
        (_, Role::Diner) => "audit-removed-staff",
    };
    diner.ensure_person()?;
    if diner.is_invited() {
        return Err(AccountRefusal::IsInvited.into());
    }
    ensure_not_last_admin(tx, diner.id())?;
    diesel::update(diners::table.find(diner.id()))
        .set(diners::role.eq(role))
        .execute(tx.sql)?;
    links::revoke_issued_by(tx, diner.id())?;
    audit::act(act).on_diner(diner.id()).record(tx, actor)
}

pub fn team(sql: &mut Sql) -> QueryResult<Vec<Diner>> {
    diners::table
        .filter(diners::role.gt(Role::Diner))
        .select(Diner::as_select())
        .load(sql)
}

pub fn active_admins(sql: &mut Sql) -> QueryResult<Vec<DinerId>> {
    Ok(team(sql)?
        .iter()
        .filter(|diner| diner.role == Role::Admin && diner.is_active())
        .map(Diner::id)
        .collect())
}

pub fn is_last_admin(sql: &mut Sql, id: DinerId) -> QueryResult<bool> {
    Ok(active_admins(sql)? == [id])
}

/// Refuses to go on if the site would be left with nobody to run it.
pub fn ensure_not_last_admin(tx: &mut Tx, id: DinerId) -> Result<()> {
    if is_last_admin(tx.sql, id)? {
        Err(AccountRefusal::LastAdmin.into())
    } else {
        Ok(())
    }
}

/// For a write that gives an admin a way into others' accounts: they may have lost the role since their session was read.
pub fn ensure_admin(tx: &mut Tx, id: DinerId) -> Result<()> {
    if diner::get(tx.sql, id)?.role == Role::Admin {
        Ok(())
    } else {
        Err(AccountRefusal::Role.into())
    }
}
