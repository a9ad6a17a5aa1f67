//! A row of `api_keys`, and the ways to find some.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::{Diner, diner};
use crate::features::places::powers;
use crate::store::sql::dialect::columns_of;
use crate::store::sql::schema::{api_keys, diners};
use crate::store::{Reader, Sql};

enum_column! {
    KeyKind { Diner = 0, Place = 1, Site = 2 }
}

/// Whom a key acts for.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Diner(DinerId),
    Place(DinerId),
    Site,
}

impl Owner {
    pub(super) fn columns(self) -> (KeyKind, Option<DinerId>) {
        match self {
            Self::Diner(diner) => (KeyKind::Diner, Some(diner)),
            Self::Place(place) => (KeyKind::Place, Some(place)),
            Self::Site => (KeyKind::Site, None),
        }
    }

    /// Whether they may see, make, revoke and adopt this owner's keys.
    pub fn is_kept_by(self, caller: &Caller) -> bool {
        match self {
            Self::Diner(diner) => caller.id == diner,
            Self::Place(place) => caller.manages.includes(place),
            Self::Site => caller.is_admin(),
        }
    }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = api_keys)]
pub struct ApiKey {
    pub id: i64,
    pub name: String,
    kind: KeyKind,
    owner_id: Option<DinerId>,
    pub created_at: Moment,
    /// To the minute.
    pub used_at: Option<Moment>,
    pub(super) audited_at: Moment,
    pub(super) digest: String,
    /// `None` for a diner's own, and for one that was made by command.
    #[diesel(embed)]
    pub maker: Option<Diner>,
}

impl ApiKey {
    pub fn owner(&self) -> Owner {
        match (self.kind, self.owner_id) {
            (KeyKind::Diner, Some(diner)) => Owner::Diner(diner),
            (KeyKind::Place, Some(place)) => Owner::Place(place),
            _ => Owner::Site,
        }
    }

    pub fn is_of_closed_place(&self, sql: &mut Sql) -> Result<bool> {
        match self.owner() {
            Owner::Place(place) => Ok(!diner::get(sql, place)?.is_active()),
            Owner::Diner(_) | Owner::Site => Ok(false),
        }
    }

    /// Its maker could no longer make it.
    pub fn is_stopped(&self, sql: &mut Sql) -> Result<bool> {
        match &self.maker {
            None => Ok(false),
            Some(maker) if !maker.is_active() => Ok(true),
            Some(maker) => Ok(!self.owner().is_kept_by(&powers::granted_to(sql, maker)?)),
        }
    }
}

#[diesel::dsl::auto_type(no_type_alias)]
pub(super) fn with_makers() -> _ {
    api_keys::table.left_join(diners::table.on(api_keys::maker_id.eq(diners::id.nullable())))
}

pub fn find(sql: &mut Sql, id: i64) -> QueryResult<Option<ApiKey>> {
    let row = with_makers().filter(api_keys::id.eq(id));
    row.select(columns_of::<ApiKey>()).first(sql).optional()
}

pub fn of_owner(sql: &mut Sql, owner: Owner) -> QueryResult<Vec<ApiKey>> {
    let rows = with_makers()
        .order(api_keys::id)
        .select(columns_of::<ApiKey>());
    match owner.columns() {
        (_, Some(id)) => rows.filter(api_keys::owner_id.eq(id)).load(sql),
        (_, None) => rows.filter(api_keys::owner_id.is_null()).load(sql),
    }
}

/// Whoever's they are.
pub fn named(sql: &mut Sql, name: &str) -> QueryResult<Vec<ApiKey>> {
    let rows = with_makers().filter(api_keys::name.eq(name));
    rows.select(columns_of::<ApiKey>()).load(sql)
}

/// The site's and every place's.
pub fn all_but_diners(sql: &mut Sql) -> QueryResult<Vec<ApiKey>> {
    with_makers()
        .filter(api_keys::kind.ne(KeyKind::Diner))
        .order((api_keys::owner_id, api_keys::id))
        .select(columns_of::<ApiKey>())
        .load(sql)
}

/// A closed place's keys wait for nobody, and are not counted.
pub fn count_stopped(sql: &mut Sql) -> Result<usize> {
    let mut count = 0;
    for key in all_but_diners(sql)? {
        if key.is_stopped(sql)? && !key.is_of_closed_place(sql)? {
            count += 1;
        }
    }
    Ok(count)
}

pub(super) fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let to_json = |key: ApiKey| {
        json!({
            "name": key.name,
            "made_at": key.created_at.timestamp(),
            "last_used_at": key.used_at.map(Moment::timestamp),
        })
    };
    let keys = of_owner(db.sql, Owner::Diner(diner))?;
    Ok(json!({"api_keys": keys.into_iter().map(to_json).collect::<Value>()}))
}
