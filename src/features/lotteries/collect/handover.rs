//! Handing a prize over at the till.

use diesel::prelude::*;

use crate::base::caller::{Caller, Reach};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::features::accounts::diner;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::refusal::ClaimRefusal;
use crate::features::lotteries::rows::awards::{Award, get, with_code};
use crate::features::lotteries::rows::lottery;
use crate::features::vouchers::claim::Claim;
use crate::services::audit;
use crate::store::Tx;
use crate::store::sql::schema::awards;

/// A place's team hands over only that place's prizes, and nobody their own. The site's staff are not limited.
pub fn ensure_may_hand_over(staff: &Caller, award: &Award, lottery: &Lottery) -> Result<()> {
    match staff.serves {
        Reach::WholeSite => Ok(()),
        Reach::Places(_) if !staff.serves.includes(lottery.plan.host) => {
            Err(ClaimRefusal::OtherPlace.into())
        }
        Reach::Places(_) if award.diner_id == Some(staff.id) => Err(ClaimRefusal::OwnPrize.into()),
        Reach::Places(_) => Ok(()),
    }
}

/// Gives the receipt if this was the press that claimed it, so that two tills never both hand a prize over.
pub fn redeem(tx: &mut Tx, typed: &str, staff: &Caller) -> Result<Option<String>> {
    let award = with_code(tx.sql, typed)?.ok_or(ClaimRefusal::UnknownCode)?;
    let lottery = lottery::get(tx.sql, award.lottery_id)?;
    ensure_may_hand_over(staff, &award, &lottery)?;
    match award.claim(tx.now) {
        Claim::Claimed => return Ok(None),
        Claim::Expired => return Err(ClaimRefusal::Expired.into()),
        Claim::Void => return Err(ClaimRefusal::Void.into()),
        Claim::Waiting => {}
    }
    if let Some(winner) = award.diner_id
        && !diner::get(tx.sql, winner)?.is_active()
    {
        return Err(ClaimRefusal::WinnerGone.into());
    }
    let claimed = (
        awards::claimed_at.eq(tx.now),
        awards::claimed_by.eq(staff.id),
    );
    diesel::update(awards::table.find(award.id))
        .set(claimed)
        .execute(tx.sql)?;
    tx.announce(&[Event::PrizeHandedOver {
        lottery: lottery.id,
        host: lottery.plan.host,
        diner: award.diner_id,
    }])?;
    audit::act("audit-redeemed")
        .on_lottery(award.lottery_id)
        .on_diner(award.diner_id)
        .record_by(tx, staff)?;
    Ok(get(tx.sql, award.id)?.receipt())
}
