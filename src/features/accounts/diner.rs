//! The `diners` table.

use diesel::dsl::{exists, not};
use std::collections::HashMap;

use diesel::prelude::*;
use diesel::result::DatabaseErrorKind::UniqueViolation;
use diesel::result::Error::DatabaseError;
use serde_json::{Value, json};

use super::password::Hash;
use super::refusal::AccountRefusal;
use super::summary::DinerSummary;
use super::{Handle, PRIVATE, links, roles, sessions, two_step};
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::text;
use crate::services::pictures::{self, Jpeg};
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::{Audience, Status};
use crate::store::{Reader, Sql, Tx};
use crate::web::urls;

pub const MAX_NAME: usize = 50;
pub const MAX_BIO: usize = 500;

enum_column! {
    /// Each role may do all that the ones before it may.
    Role { Diner = 0, Staff = 1, Admin = 2 }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = diners)]
pub struct Diner {
    #[diesel(embed)]
    pub summary: DinerSummary,
    pub bio: String,
    pub status: Status,
    pub role: Role,
    pub hides_lists: bool,
    pub is_suggestible: bool,
    /// Only ever a confirmed address.
    pub email: Option<String>,
    pub created_at: Moment,
}

impl Diner {
    pub fn id(&self) -> DinerId {
        self.summary.id
    }

    /// Refuses what only a person may have: a password, a link, a role.
    pub fn ensure_person(&self) -> Result<()> {
        if self.summary.is_place {
            Err(AccountRefusal::IsPlace.into())
        } else {
            Ok(())
        }
    }

    pub fn is_invited(&self) -> bool {
        self.status == Status::Invited
    }

    pub fn is_suspended(&self) -> bool {
        self.status == Status::Suspended
    }

    pub fn is_active(&self) -> bool {
        Audience::Everyone.sees(self.status)
    }
}

pub fn parse_name(name: &str) -> Result<String, Message> {
    // Names that are pasted from a phone's contacts often come wrapped in such marks.
    text::line(&text::without_direction_marks(name), MAX_NAME)
}

pub fn parse_bio(bio: &str) -> Result<String, Message> {
    text::paragraphs(bio, MAX_BIO)
}

/// A diner whom everyone may see, or `NotFound`.
pub fn visible(sql: &mut Sql, handle: &Handle) -> Result<Diner> {
    find(sql, handle)?
        .filter(Diner::is_active)
        .ok_or(Error::NotFound)
}

/// A diner who is active or suspended, or `NotFound`.
pub fn requested(sql: &mut Sql, handle: &Handle) -> Result<Diner> {
    find(sql, handle)?.ok_or(Error::NotFound)
}

/// A diner who is active or suspended.
pub fn find(sql: &mut Sql, handle: &Handle) -> QueryResult<Option<Diner>> {
    Ok(find_or_invited(sql, handle)?.filter(|diner| !diner.is_invited()))
}

/// Only an admin may learn that someone is invited.
pub fn find_or_invited(sql: &mut Sql, handle: &Handle) -> QueryResult<Option<Diner>> {
    each_dialect!(sql, |sql| {
        diners::table
            .filter(diners::handle_key.eq(handle.key()))
            .select(Diner::as_select())
            .first(sql)
            .optional()
    })
}

/// As [`find`], for several. They are under their handles' keys.
pub fn find_all<'a>(
    sql: &mut Sql,
    handles: impl Iterator<Item = &'a Handle>,
) -> QueryResult<HashMap<String, Diner>> {
    let rows =
        diners::table.filter(diners::handle_key.eq_any(Vec::from_iter(handles.map(Handle::key))));
    let rows: Vec<(String, Diner)> = each_dialect!(sql, |sql| rows
        .select((diners::handle_key, Diner::as_select()))
        .load(sql))?;
    Ok(rows
        .into_iter()
        .filter(|(_, diner)| !diner.is_invited())
        .collect())
}

pub fn get_all(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<Vec<Diner>> {
    each_dialect!(sql, |sql| diners::table
        .filter(among(diners::id, ids))
        .select(Diner::as_select())
        .load(sql))
}

pub fn get(sql: &mut Sql, id: DinerId) -> QueryResult<Diner> {
    diners::table.find(id).select(Diner::as_select()).first(sql)
}

/// For a write on someone's behalf: they may have been suspended since their session was read.
pub fn ensure_active(tx: &mut Tx, id: DinerId) -> Result<()> {
    let status: Status = diners::table
        .find(id)
        .select(diners::status)
        .first(tx.sql)?;
    if Audience::Everyone.sees(status) {
        Ok(())
    } else {
        Err(Error::SignInFirst)
    }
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
    )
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

pub fn set_profile(tx: &mut Tx, id: DinerId, name: &str, bio: &str) -> Result<()> {
    let profile = (
        diners::name.eq(name),
        diners::name_key.eq(text::search_key(name)),
        diners::bio.eq(bio),
    );
    diesel::update(diners::table.find(id))
        .set(profile)
        .execute(tx.sql)?;
    Ok(())
}

pub fn set_avatar(tx: &mut Tx, id: DinerId, picture: Option<&Jpeg>) -> Result<()> {
    let old = get(tx.sql, id)?.summary.avatar;
    let new = picture
        .map(|picture| pictures::save(tx, picture))
        .transpose()?;
    diesel::update(diners::table.find(id))
        .set(diners::avatar.eq(new))
        .execute(tx.sql)?;
    Ok(pictures::delete(tx, old.as_deref())?)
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

pub fn password_hash(sql: &mut Sql, id: DinerId) -> QueryResult<Option<Hash>> {
    Ok(diners::table
        .find(id)
        .select(diners::password_hash)
        .first::<Option<String>>(sql)?
        // An older Potluck imported hashes of any cost.
        .and_then(|stored| Hash::imported(&stored)))
}

/// Also ends the diner's sessions and unused links: whoever knew the old password may hold one.
pub fn set_password(tx: &mut Tx, id: DinerId, hash: &Hash) -> Result<()> {
    get(tx.sql, id)?.ensure_person()?;
    store_hash(tx, id, hash)?;
    links::revoke_all(tx, id)?;
    sessions::end_all(tx, id)
}

pub(super) fn store_hash(tx: &mut Tx, id: DinerId, hash: &Hash) -> QueryResult<()> {
    diesel::update(diners::table.find(id))
        .set(diners::password_hash.eq(&hash.0))
        .execute(tx.sql)
        .map(drop)
}

/// The next people in the order of their ids, whether active, suspended or invited.
pub fn people_after(sql: &mut Sql, after: DinerId, limit: i64) -> QueryResult<Vec<Diner>> {
    diners::table
        .filter(diners::id.gt(after))
        .filter(Audience::Admins.sees_row())
        .filter(not(diners::is_place))
        .order(diners::id)
        .limit(limit)
        .select(Diner::as_select())
        .load(sql)
}

pub fn without_password(sql: &mut Sql, after: DinerId, limit: i64) -> QueryResult<Vec<Diner>> {
    let rows = diners::table
        .filter(diners::id.gt(after))
        .filter(diners::password_hash.is_null());
    rows.filter(
        Audience::Everyone
            .sees_row()
            .or_else(Audience::Seeking(Status::Invited).sees_row()),
    )
    .filter(diners::is_place.eq(false))
    .order(diners::id)
    .limit(limit)
    .select(Diner::as_select())
    .load(sql)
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
    set_privacy(tx, id, false, false)?;
    links::erase(tx, id)?;
    two_step::turn_off(tx, id)?;
    sessions::end_all(tx, id)
}

/// Leaves a tombstone with nothing personal on it. Its handle is its id, which nobody can choose.
pub fn erase(tx: &mut Tx, id: DinerId) -> Result<()> {
    set_avatar(tx, id, None)?;
    set_privacy(tx, id, false, false)?;
    let blank = (
        (
            diners::handle.eq(id.to_string()),
            diners::handle_key.eq(id.to_string()),
        ),
        (
            diners::name.eq(""),
            diners::name_key.eq(""),
            diners::bio.eq(""),
            diners::language.eq("en"),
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
    Ok(())
}

pub fn export(db: &mut Reader, id: DinerId) -> Result<Value> {
    let diner = get(db.sql, id)?;
    let language: String = diners::table
        .find(id)
        .select(diners::language)
        .first(db.sql)?;
    let avatar = diner.summary.avatar.as_deref();
    let picture = avatar
        .map(|avatar| pictures::load(db.sql, avatar))
        .transpose()?;
    Ok(json!({
        "id": id,
        "handle": diner.summary.handle,
        "name": diner.summary.name,
        "bio": diner.bio,
        "email": diner.email,
        "language": language,
        "avatar": avatar.map(urls::picture),
        "avatar_picture": picture.map(|picture| picture.data_url()),
        "joined_at": diner.created_at.timestamp(),
        "role": diner.role,
        "hides_lists": diner.hides_lists,
        "may_be_suggested": diner.is_suggestible,
    }))
}

pub fn with_status(sql: &mut Sql, status: Status) -> QueryResult<Vec<DinerId>> {
    diners::table
        .filter(diners::status.eq(status))
        .select(diners::id)
        .load(sql)
}

pub fn is_persons_avatar(sql: &mut Sql, picture: &str) -> QueryResult<bool> {
    let owners = diners::table
        .filter(diners::avatar.eq(picture))
        .filter(not(diners::is_place));
    diesel::select(exists(owners)).get_result(sql)
}

/// As [`visible`]. Where people are hidden, a guest must sign in to learn even whether a handle is someone's.
pub fn visible_to(sql: &mut Sql, handle: &Handle, hides_people: bool) -> Result<Diner> {
    match visible(sql, handle) {
        Ok(diner) if diner.summary.is_place => Ok(diner),
        Ok(_) | Err(Error::NotFound) if hides_people => Err(Error::SignInFirst),
        found => found,
    }
}
