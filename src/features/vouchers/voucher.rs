//! A row of `vouchers`, and the ways to find some.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::claim::{self, Claim};
use crate::base::clock::Moment;
use crate::base::codes;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId, VoucherId};
use crate::base::paging::Key;
use crate::features::places::venues::{Venue, Venues};
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::vouchers;
use crate::store::{Reader, Sql, Tx};
use crate::web::site::Site;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = vouchers)]
pub struct Voucher {
    pub id: VoucherId,
    code: String,
    pub diner_id: DinerId,
    /// Who gave it: a place, or the person who hosted a lottery.
    pub place_id: DinerId,
    #[diesel(deserialize_as = String)]
    also_at: OtherPlaces,
    pub gift: String,
    /// Set for a thank-you.
    pub lottery_id: Option<LotteryId>,
    pub created_at: Moment,
    pub expires_at: Moment,
    is_void: bool,
    pub used_at: Option<Moment>,
    pub used_by: Option<DinerId>,
}

#[derive(Clone)]
struct OtherPlaces(Vec<DinerId>);

impl TryFrom<String> for OtherPlaces {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json).map(Self)
    }
}

impl Voucher {
    pub fn code(&self) -> String {
        codes::with_dash(&self.code)
    }

    pub fn claim(&self, now: Moment) -> Claim {
        Claim::of(self.used_at, self.is_void, self.expires_at, now)
    }

    pub fn receipt(&self) -> Option<String> {
        Some(claim::receipt(&self.code, self.used_at?))
    }

    /// Whether it waits, and somewhere is open to take it. `venues` must have its places.
    pub fn is_usable(&self, now: Moment, venues: &Venues) -> bool {
        let is_open = |place| venues.get(place).is_none_or(Venue::is_open);
        self.claim(now) == Claim::Waiting && self.places().into_iter().any(is_open)
    }

    /// A person's voucher is handed over by the site's staff.
    pub fn where_to_use(&self, venues: &Venues, site: &Site) -> String {
        match venues.get(self.place_id) {
            Some(_) => venues.open_names(&self.places()),
            None => site.name.clone(),
        }
    }

    /// The wallet, with this one at the top.
    pub fn path(&self) -> String {
        format!("/wallet?show={}", self.code())
    }

    /// All that take it.
    pub fn places(&self) -> Vec<DinerId> {
        [&[self.place_id], self.also_at.0.as_slice()].concat()
    }
}

pub fn with_code(sql: &mut Sql, typed: &str) -> QueryResult<Option<Voucher>> {
    vouchers::table
        .filter(vouchers::code.eq(codes::as_stored(typed)))
        .select(Voucher::as_select())
        .first(sql)
        .optional()
}

pub fn by_id(sql: &mut Sql, ids: &[VoucherId]) -> QueryResult<Vec<Voucher>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let rows = vouchers::table.filter(among(vouchers::id, ids));
    rows.select(Voucher::as_select()).load(sql)
}

/// Those that expire after `since`, used or not. The last to expire comes first.
pub fn of_diner(sql: &mut Sql, diner: DinerId, since: Moment) -> QueryResult<Vec<Voucher>> {
    let theirs = vouchers::table
        .filter(vouchers::diner_id.eq(diner))
        .filter(vouchers::expires_at.gt(since))
        .order(vouchers::expires_at.desc());
    each_dialect!(sql, |sql| theirs.select(Voucher::as_select()).load(sql))
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows: Vec<Voucher> = vouchers::table
        .filter(vouchers::diner_id.eq(diner))
        .filter(vouchers::id.gt(after.map_or(0, |key| key.id)))
        .order(vouchers::id)
        .limit(ROWS_AT_ONCE)
        .select(Voucher::as_select())
        .load(db.sql)?;
    let venues = Venues::load(db.sql, rows.iter().map(|voucher| voucher.place_id))?;
    let to_item = |voucher: &Voucher| {
        let json = json!({
            "gift": voucher.gift,
            "place": venues.get(voucher.place_id).map(|venue| &venue.summary.handle),
            "thanks_for_lottery": voucher.lottery_id,
            "given_at": voucher.created_at.timestamp(),
            "expires_at": voucher.expires_at.timestamp(),
            "used_at": voucher.used_at.map(Moment::timestamp),
            "is_void": voucher.is_void,
        });
        (Key::of_id(voucher.id), json)
    };
    Ok(rows.iter().map(to_item).collect())
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let theirs = vouchers::table.filter(vouchers::diner_id.eq(diner));
    let ids: Vec<VoucherId> = theirs.select(vouchers::id).limit(1000).load(tx.sql)?;
    diesel::delete(vouchers::table.filter(among(vouchers::id, &ids))).execute(tx.sql)?;
    Ok(!ids.is_empty())
}
