//! Where "Not this time" leads: to the thank-you, and to the host's next draw.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::lotteries::{Lottery, State};
use crate::features::vouchers::claim::Claim;
use crate::features::vouchers::{Voucher, thanks};
use crate::store::Reader;

#[derive(Default)]
pub struct Consolation {
    /// Only while it can be used.
    pub voucher: Option<Voucher>,
    pub next: Option<Lottery>,
}

pub fn for_each(
    db: &mut Reader,
    me: DinerId,
    lost: &[&Lottery],
) -> Result<HashMap<LotteryId, Consolation>> {
    if lost.is_empty() {
        return Ok(HashMap::new());
    }
    let ids: Vec<_> = lost.iter().map(|lottery| lottery.id).collect();
    let mut vouchers = thanks::of_diner_in(db.sql, me, &ids)?;
    vouchers.retain(|voucher| voucher.claim(db.now) == Claim::Waiting);
    let mut to_come = Vec::new();
    for listing in [Listing::In(State::Open), Listing::Upcoming] {
        let hosts = Some(lost.iter().map(|lottery| lottery.plan.host).collect());
        to_come.extend(
            Selection {
                hosts,
                ..Selection::listed(listing)
            }
            .soonest_first(db.sql)?,
        );
    }
    let console = |lottery: &&Lottery| {
        let consolation = Consolation {
            voucher: vouchers
                .iter()
                .find(|voucher| voucher.lottery_id == Some(lottery.id))
                .cloned(),
            next: to_come
                .iter()
                .find(|next| next.plan.host == lottery.plan.host)
                .cloned(),
        };
        (lottery.id, consolation)
    };
    Ok(lost.iter().map(console).collect())
}
