//! The one verb behind the till's button.

use crate::base::caller::Caller;
use crate::base::error::Result;
use crate::features::lotteries::collect;
use crate::features::vouchers::{self, voucher};
use crate::store::Tx;

/// Gives the receipt if this was the call that handed it over, and `None` if an earlier one did.
pub fn redeem(tx: &mut Tx, code: &str, staff: &Caller) -> Result<Option<String>> {
    match voucher::with_code(tx.sql, code)? {
        Some(voucher) => vouchers::handover::redeem(tx, &voucher, staff),
        None => collect::handover::redeem(tx, code, staff),
    }
}
