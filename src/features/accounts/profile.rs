//! What a diner says of themselves: how it is changed, exported and erased.

use diesel::prelude::*;
use diesel::result::DatabaseErrorKind::UniqueViolation;
use diesel::result::Error::DatabaseError;
use serde_json::{Value, json};

use super::refusal::AccountRefusal;
use super::search::NAMES;
use super::{Handle, PRIVATE, Role, diner, links, roles, sessions, summary_cache, two_step};
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::base::{direction, text};
use crate::services::{personal_data, pictures};
use crate::store::sql::schema::diners;
use crate::store::{Reader, Sql, Tx};
use crate::web::urls;

pub const MAX_NAME: usize = 50;
pub const MAX_BIO: usize = 500;

pub fn parse_name(name: &str) -> Result<String, Message> {
    // Names that are pasted from a phone's contacts often come wrapped in such marks.
    text::line(&direction::without_direction_marks(name), MAX_NAME)
}

pub fn parse_bio(bio: &str) -> Result<String, Message> {
    text::prose(bio, MAX_BIO)
}

pub(super) fn set_handle(tx: &mut Tx, id: DinerId, handle: &Handle) -> Result<()> {
    let columns = (
        diners::handle.eq(handle.as_str()),
        diners::handle_key.eq(handle.key()),
    );
    claiming_handle(
        diesel::update(diners::table.find(id))
            .set(columns)
            .execute(tx.sql),
    )?;
    NAMES.outdate(tx.sql, &[id])?;
    summary_cache::outdate(tx, id)?;
    tx.announce(&[Event::MemberChanged(id)])
}

pub(super) fn allow_new_handle(tx: &mut Tx, id: DinerId, is_allowed: bool) -> QueryResult<()> {
    diesel::update(diners::table.find(id))
        .set(diners::may_change_handle.eq(is_allowed))
        .execute(tx.sql)?;
    Ok(())
}

pub fn may_change_handle(sql: &mut Sql, id: DinerId) -> QueryResult<bool> {
    diners::table
        .find(id)
        .select(diners::may_change_handle)
        .first(sql)
}

/// Once, for a diner whose handle was made for them.
pub fn change_handle(tx: &mut Tx, id: DinerId, handle: &Handle) -> Result<()> {
    if diner::get(tx.sql, id)?.summary.handle == handle.as_str() {
        return Ok(());
    }
    if !may_change_handle(tx.sql, id)? {
        return Err(AccountRefusal::HandleIsFixed.into());
    }
    set_handle(tx, id, handle)?;
    Ok(allow_new_handle(tx, id, false)?)
}

/// Explains the failure of a write that gives someone a handle.
pub(super) fn claiming_handle(written: QueryResult<usize>) -> Result<()> {
    match written {
        Err(DatabaseError(UniqueViolation, _)) => {
            Err(Error::invalid("handle", message("problem-handle-taken")))
        }
        outcome => Ok(outcome.map(drop)?),
    }
}

pub fn set_name_and_bio(tx: &mut Tx, id: DinerId, name: &str, bio: &str) -> Result<()> {
    let profile = (
        diners::name.eq(name),
        diners::name_key.eq(text::search_key(name)),
        diners::bio.eq(bio),
    );
    diesel::update(diners::table.find(id))
        .set(profile)
        .execute(tx.sql)?;
    NAMES.outdate(tx.sql, &[id])?;
    summary_cache::outdate(tx, id)?;
    tx.announce(&[Event::MemberChanged(id)])
}

pub fn set_avatar(tx: &mut Tx, id: DinerId, picture: Option<&str>) -> Result<()> {
    let old = diner::get(tx.sql, id)?.summary.avatar;
    diesel::update(diners::table.find(id))
        .set(diners::avatar.eq(picture))
        .execute(tx.sql)?;
    summary_cache::outdate(tx, id)?;
    pictures::exchange(tx, old.as_deref(), picture)
}

pub fn set_privacy(
    tx: &mut Tx,
    id: DinerId,
    hides_lists: bool,
    is_suggestible: bool,
) -> Result<()> {
    let privacy = (
        diners::hides_lists.eq(hides_lists),
        diners::is_suggestible.eq(is_suggestible),
    );
    diesel::update(diners::table.find(id))
        .set(privacy)
        .execute(tx.sql)?;
    tx.sets.set_membership(PRIVATE.only(), &[id], hides_lists);
    Ok(())
}

pub fn set_approves_fans(tx: &mut Tx, id: DinerId, approves: bool) -> Result<()> {
    diesel::update(diners::table.find(id))
        .set(diners::approves_fans.eq(approves))
        .execute(tx.sql)?;
    summary_cache::outdate(tx, id)?;
    Ok(())
}

/// Takes away everything by which someone could sign in to the account. Its fans and lotteries stay.
pub fn turn_into_place(tx: &mut Tx, id: DinerId) -> Result<()> {
    roles::ensure_not_last_admin(tx, id)?;
    let place = (
        diners::is_place.eq(true),
        diners::password_hash.eq(None::<String>),
        diners::email.eq(None::<String>),
        diners::role.eq(Role::Diner),
    );
    diesel::update(diners::table.find(id))
        .set(place)
        .execute(tx.sql)?;
    summary_cache::outdate(tx, id)?;
    let hides_lists = diner::get(tx.sql, id)?.hides_lists;
    set_privacy(tx, id, hides_lists, false)?;
    links::erase(tx, id)?;
    two_step::turn_off(tx, id)?;
    tx.announce(&[Event::MemberLeft(id)])?;
    sessions::end_all(tx, id)
}

/// Leaves a tombstone with nothing personal on it. Its handle is its id, which nobody can choose.
pub fn erase(tx: &mut Tx, id: DinerId) -> Result<()> {
    set_avatar(tx, id, None)?;
    set_privacy(tx, id, false, false)?;
    set_approves_fans(tx, id, false)?;
    let blank = (
        (
            diners::handle.eq(id.to_string()),
            diners::handle_key.eq(id.to_string()),
        ),
        (
            diners::name.eq(""),
            diners::name_key.eq(""),
            diners::bio.eq(""),
            diners::language.eq(Language::default().tag()),
            diners::has_chosen_language.eq(false),
            diners::imported_as.eq(None::<String>),
        ),
        (
            diners::email.eq(None::<String>),
            diners::password_hash.eq(None::<String>),
            diners::role.eq(Role::Diner),
        ),
    );
    diesel::update(diners::table.find(id))
        .set(blank)
        .execute(tx.sql)?;
    NAMES.outdate(tx.sql, &[id])?;
    summary_cache::outdate(tx, id)?;
    Ok(())
}

pub fn export(db: &mut Reader, id: DinerId) -> Result<Value> {
    let diner = diner::get(db.sql, id)?;
    let language: String = diners::table
        .find(id)
        .select(diners::language)
        .first(db.sql)?;
    let avatar = diner.summary.avatar.as_deref();
    Ok(json!({
        "handle": diner.summary.handle,
        "name": diner.summary.name,
        "bio": diner.bio,
        "email": diner.email,
        "language": language,
        "avatar": avatar.map(urls::picture),
        "avatar_picture": avatar.map(personal_data::picture),
        "joined_at": diner.created_at.timestamp(),
        "role": diner.role,
        "hides_lists": diner.hides_lists,
        "approves_fans": diner.summary.approves_fans,
        "may_be_suggested": diner.is_suggestible,
    }))
}
