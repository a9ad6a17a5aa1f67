//! A row of `diners`, and the ways to find one.

use std::collections::HashMap;

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use super::Handle;
use super::refusal::AccountRefusal;
use super::summary::DinerSummary;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::revision::Revision;
use crate::store::sql::conditions::{Condition, MAX_IDS, among, among_texts, as_bits};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::{Audience, Status};
use crate::store::{Sql, Tx};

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
    /// Confirmed, unless they are invited: then it is only the list's word. See `email::confirmed`.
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

    /// A deleted diner's handle can be taken again, so this holds the id.
    pub fn account_revision(&self) -> Revision {
        Revision::of("account", (self.id(), self.role))
    }

    pub fn profile_revision(&self) -> Revision {
        Revision::of("profile", (self.id(), &self.summary.name, &self.bio))
    }

    pub fn avatar_revision(&self) -> Revision {
        Revision::of("avatar", &self.summary.avatar)
    }

    pub fn privacy_revision(&self) -> Revision {
        Revision::of("privacy", (self.hides_lists, self.is_suggestible))
    }

    pub fn is_invited(&self) -> bool {
        self.status == Status::Invited
    }

    pub fn is_suspended(&self) -> bool {
        self.status == Status::Suspended
    }

    pub fn is_deleted(&self) -> bool {
        self.status == Status::Deleted
    }

    pub fn is_active(&self) -> bool {
        Audience::Everyone.sees(self.status)
    }
}

/// A diner whom everyone may see, or `NotFound`.
pub fn visible(sql: &mut Sql, handle: &Handle) -> Result<Diner> {
    find(sql, handle)?
        .filter(Diner::is_active)
        .ok_or(Error::NotFound)
}

/// The visible diner whose handle was typed into a form, if it is anyone's.
pub fn typed(sql: &mut Sql, typed: &str) -> QueryResult<Option<Diner>> {
    let Ok(handle) = typed.parse() else {
        return Ok(None);
    };
    Ok(find(sql, &handle)?.filter(Diner::is_active))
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
    let rows = diners::table.filter(among_texts(diners::handle_key, handles.map(Handle::key)));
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

/// Of those among `ids` whom [`people_after`] would give.
pub fn statuses_of_people(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<HashMap<DinerId, Status>> {
    let mut statuses = HashMap::new();
    for ids in ids.chunks(MAX_IDS) {
        let people = diners::table
            .filter(among(diners::id, ids))
            .filter(Audience::Admins.sees_row())
            .filter(not(diners::is_place))
            .select((diners::id, diners::status));
        statuses.extend(each_dialect!(sql, |sql| people.load::<(DinerId, Status)>(sql))?);
    }
    Ok(statuses)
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
    visible_with_facts(sql, handle, hides_people, []).map(|(diner, [])| diner)
}

/// As [`visible_to`], and in the same statement, whether each of some conditions on `diners` holds for them.
pub fn visible_with_facts<const N: usize>(
    sql: &mut Sql,
    handle: &Handle,
    hides_people: bool,
    facts: [Condition; N],
) -> Result<(Diner, [bool; N])> {
    let row = diners::table.filter(diners::handle_key.eq(handle.key()));
    let found: Option<(Diner, i64)> = each_dialect!(sql, |sql| row
        .select((Diner::as_select(), as_bits(facts)))
        .get_result(sql)
        .optional())?;
    let may_see = |diner: &Diner| diner.is_active() && (diner.summary.is_place || !hides_people);
    match found.filter(|(diner, _)| may_see(diner)) {
        Some((diner, bits)) => Ok((diner, std::array::from_fn(|place| bits >> place & 1 == 1))),
        None if hides_people => Err(Error::SignInFirst),
        None => Err(Error::NotFound),
    }
}
