//! Giving vouchers, and taking one back.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::claim::Claim;
use super::voucher::Voucher;
use crate::base::clock::{Moment, days};
use crate::base::codes;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId, VoucherId};
use crate::services::site_settings;
use crate::store::Tx;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::vouchers;

/// Of what a voucher gives, in characters.
pub const MAX_GIFT: usize = 100;
pub const MAX_DAYS: u32 = 3650;
pub const USUAL_DAYS: u32 = 30;
const DAYS_OF_WARNING: i64 = 3;

/// What a voucher gives, and for how long.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gift {
    pub name: String,
    pub valid_days: u32,
}

pub struct NewVoucher<'a> {
    pub diner: DinerId,
    pub gift: &'a Gift,
    pub place: DinerId,
    pub also_at: &'a [DinerId],
    /// These two are a thank-you's.
    pub lottery: Option<LotteryId>,
    pub mailbox: Option<i64>,
}

pub fn give(tx: &mut Tx, new: NewVoucher) -> Result<VoucherId> {
    insert(tx, std::slice::from_ref(&new))?;
    let id = VoucherId(tx.sql.last_insert_id()?);
    announce(tx, &[new])?;
    Ok(id)
}

pub fn give_all(tx: &mut Tx, new: &[NewVoucher]) -> Result<()> {
    insert(tx, new)?;
    announce(tx, new)
}

fn insert(tx: &mut Tx, new: &[NewVoucher]) -> Result<()> {
    let mut rows = Vec::new();
    for new in new {
        let expires_at = tx.now + days(new.gift.valid_days.into());
        rows.push((
            vouchers::code.eq(codes::fresh()),
            vouchers::diner_id.eq(new.diner),
            vouchers::place_id.eq(new.place),
            vouchers::also_at.eq(serde_json::to_string(new.also_at)?),
            vouchers::gift.eq(&new.gift.name),
            vouchers::lottery_id.eq(new.lottery),
            vouchers::mailbox.eq(new.mailbox),
            vouchers::created_at.eq(tx.now),
            vouchers::expires_at.eq(expires_at),
            vouchers::remind_at.eq(reminder_time(tx.now, expires_at)),
        ));
    }
    store_rows!(tx.sql, diesel::insert_into(vouchers::table), rows)?;
    Ok(())
}

/// A few days before it expires, or halfway through a shorter life.
fn reminder_time(given_at: Moment, expires_at: Moment) -> Moment {
    (expires_at - days(DAYS_OF_WARNING)).max(Moment(given_at.0.midpoint(expires_at.0)))
}

fn announce(tx: &mut Tx, new: &[NewVoucher]) -> Result<()> {
    let to_event = |new: &NewVoucher| Event::VoucherGiven {
        diner: new.diner,
        place: new.place,
    };
    tx.announce(&new.iter().map(to_event).collect::<Vec<_>>())
}

/// Says whether it could. One that is used or has expired stays as it is.
pub fn take_back(tx: &mut Tx, voucher: &Voucher) -> Result<bool> {
    if voucher.claim(tx.now) != Claim::Waiting {
        return Ok(false);
    }
    diesel::update(vouchers::table.find(voucher.id))
        .set(vouchers::is_void.eq(true))
        .execute(tx.sql)?;
    tx.announce(&[Event::VoucherTakenBack {
        diner: voucher.diner_id,
        place: voucher.place_id,
        given_at: voucher.created_at,
    }])?;
    Ok(true)
}

/// For whatever promises the site's first vouchers.
pub fn show_wallets(tx: &mut Tx) -> Result<()> {
    site_settings::change_choices(tx, |choices| choices.has_wallets = true)
}
