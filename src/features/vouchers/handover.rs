//! Handing a voucher's gift over at the till.

use diesel::prelude::*;

use super::claim::Claim;
use super::voucher::{self, Voucher};
use crate::base::caller::Caller;
use crate::base::error::{Reason, Refusal, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::features::accounts::diner;
use crate::features::places::venues::Venues;
use crate::services::audit;
use crate::store::Tx;
use crate::store::sql::schema::vouchers;

#[derive(Debug)]
pub enum VoucherRefusal {
    Expired,
    /// Suspended or deleted.
    HolderGone,
    OtherPlace,
    OwnVoucher,
    PlacesClosed,
    Void,
}

impl Refusal for VoucherRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::Expired => Reason::Conflict(message("voucher-expired")),
            Self::HolderGone => Reason::Conflict(message("voucher-holder-gone")),
            Self::OtherPlace => Reason::Forbidden(message("refused-other-place")),
            Self::OwnVoucher => Reason::Forbidden(message("refused-own-voucher")),
            Self::PlacesClosed => Reason::Conflict(message("notice-place-closed")),
            Self::Void => Reason::Conflict(message("voucher-void")),
        }
    }
}

pub fn ensure_may_hand_over(staff: &Caller, voucher: &Voucher) -> Result<()> {
    if !voucher
        .places()
        .into_iter()
        .any(|place| staff.serves.includes(place))
    {
        return Err(VoucherRefusal::OtherPlace.into());
    }
    if voucher.diner_id == staff.id {
        return Err(VoucherRefusal::OwnVoucher.into());
    }
    Ok(())
}

/// Gives the receipt if this was the press that used it, so that two tills never both hand it over.
pub fn redeem(tx: &mut Tx, voucher: &Voucher, staff: &Caller) -> Result<Option<String>> {
    ensure_may_hand_over(staff, voucher)?;
    match voucher.claim(tx.now) {
        Claim::Claimed => return Ok(None),
        Claim::Expired => return Err(VoucherRefusal::Expired.into()),
        Claim::Void => return Err(VoucherRefusal::Void.into()),
        Claim::Waiting => {}
    }
    if !voucher.is_usable(tx.now, &Venues::load(tx.sql, voucher.places())?) {
        return Err(VoucherRefusal::PlacesClosed.into());
    }
    if !diner::get(tx.sql, voucher.diner_id)?.is_active() {
        return Err(VoucherRefusal::HolderGone.into());
    }
    diesel::update(vouchers::table.find(voucher.id))
        .set((vouchers::used_at.eq(tx.now), vouchers::used_by.eq(staff.id)))
        .execute(tx.sql)?;
    tx.announce(&[Event::VoucherUsed {
        diner: voucher.diner_id,
        place: voucher.place_id,
    }])?;
    audit::act("audit-voucher-used")
        .on_diner(voucher.diner_id)
        .because(&voucher.gift)
        .record_by(tx, staff)?;
    let used = voucher::by_id(tx.sql, &[voucher.id])?.pop();
    Ok(used.and_then(|used| used.receipt()))
}
