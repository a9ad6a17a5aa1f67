//! New accounts: a guest's own, and the first admin's.

use super::link_purpose::Purpose;
use super::links::{self, Link};
use super::new_diner::{self, NewDiner};
use super::refusal::AccountRefusal;
use super::{Role, roles};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::services::audit::{self, Actor};
use crate::services::site_settings;
use crate::store::{Sql, Tx};

pub fn ensure_open(sql: &mut Sql) -> Result<()> {
    if site_settings::are_sign_ups_open(sql)? {
        Ok(())
    } else {
        Err(AccountRefusal::SignUpsClosed.into())
    }
}

pub fn set_open(tx: &mut Tx, should_be_open: bool, actor: Actor) -> Result<()> {
    if site_settings::are_sign_ups_open(tx.sql)? == should_be_open {
        return Ok(());
    }
    let act = if should_be_open {
        "audit-opened-sign-ups"
    } else {
        "audit-closed-sign-ups"
    };
    site_settings::set_sign_ups_open(tx, should_be_open)?;
    audit::act(act).record(tx, actor)
}

pub fn join(tx: &mut Tx, new: &NewDiner) -> Result<DinerId> {
    ensure_open(tx.sql)?;
    new_diner::create(tx, new)
}

pub fn create_admin(tx: &mut Tx, new: &NewDiner) -> Result<DinerId> {
    let id = new_diner::create(
        tx,
        &NewDiner {
            role: Role::Admin,
            ..new.clone()
        },
    )?;
    audit::act("audit-made-admin")
        .on_diner(id)
        .record(tx, None)?;
    Ok(id)
}

/// Gives its path, if the site has no admin.
pub fn issue_first_admins_link(tx: &mut Tx) -> Result<Option<String>> {
    if roles::active_admins(tx.sql)?.is_empty() {
        Ok(Some(Link::new(Purpose::FirstAdmin, None).issue(tx)?))
    } else {
        Ok(None)
    }
}

/// Each start without an admin prints another link. Using one retires them all.
pub fn check_first_admins_link(sql: &mut Sql, now: Moment, token: &str) -> Result<()> {
    links::peek(sql, now, Purpose::FirstAdmin, token)?;
    if roles::active_admins(sql)?.is_empty() {
        Ok(())
    } else {
        Err(AccountRefusal::LinkSpent(Purpose::FirstAdmin).into())
    }
}

pub fn join_as_first_admin(tx: &mut Tx, token: &str, new: &NewDiner) -> Result<DinerId> {
    check_first_admins_link(tx.sql, tx.now, token)?;
    links::spend(tx, Purpose::FirstAdmin, token)?;
    create_admin(tx, new)
}
