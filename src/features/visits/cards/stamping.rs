//! Putting stamps on cards, and taking one off.

use diesel::prelude::*;

use super::card::{self, Card, CardId};
use super::held::{self, HeldCard};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, VoucherId};
use crate::features::vouchers::claim::Claim;
use crate::features::vouchers::giving::{self, NewVoucher};
use crate::features::vouchers::voucher;
use crate::store::Tx;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::held_cards;

#[derive(Clone, Copy)]
pub struct Stamp {
    pub diner: DinerId,
    pub place: DinerId,
}

/// Says of each which card it went on, if any. No two may be one diner's.
///
/// A card that she has begun comes before the place's present one, so a change of card wastes no stamp.
pub fn stamp_all(tx: &mut Tx, stamps: &[Stamp]) -> Result<Vec<Option<CardId>>> {
    let (diners, places): (Vec<_>, Vec<_>) = stamps
        .iter()
        .map(|stamp| (stamp.diner, stamp.place))
        .unzip();
    let cards = card::ever_at(tx.sql, &places)?;
    if cards.is_empty() {
        return Ok(vec![None; stamps.len()]);
    }
    let unfilled = held::unfilled(tx.sql, &diners)?;
    let (mut begun, mut continued, mut stamped) = (Vec::new(), Vec::new(), Vec::new());
    for &stamp in stamps {
        if let Some((held, card)) = begun_card_for(stamp, &unfilled, &cards) {
            continued.push(held.id);
            if held.stamps + 1 == held.terms.needed {
                reward(tx, held, card, stamp.place)?;
            }
            stamped.push(Some(card.id));
        } else if let Some(card) = cards.iter().find(|card| card.is_running_at(stamp.place)) {
            begun.push((stamp.diner, card));
            stamped.push(Some(card.id));
        } else {
            stamped.push(None);
        }
    }
    begin(tx, &begun)?;
    if !continued.is_empty() {
        diesel::update(held_cards::table.filter(among(held_cards::id, &continued)))
            .set(held_cards::stamps.eq(held_cards::stamps + 1))
            .execute(tx.sql)?;
    }
    Ok(stamped)
}

fn begun_card_for<'a>(
    stamp: Stamp,
    unfilled: &'a [HeldCard],
    cards: &'a [Card],
) -> Option<(&'a HeldCard, &'a Card)> {
    unfilled
        .iter()
        .filter(|held| held.diner_id == stamp.diner)
        .filter_map(|held| Some((held, cards.iter().find(|card| card.id == held.card_id)?)))
        .find(|(held, card)| card.places_since(held.begun_at).contains(&stamp.place))
}

/// With its first stamp, which never fills it.
fn begin(tx: &mut Tx, begun: &[(DinerId, &Card)]) -> QueryResult<()> {
    let row = |(diner, card): &(DinerId, &Card)| {
        (
            held_cards::diner_id.eq(*diner),
            held_cards::card_id.eq(card.id),
            held_cards::needed.eq(card.terms.needed),
            held_cards::reward.eq(card.terms.reward.clone()),
            held_cards::valid_days.eq(card.terms.valid_days),
            held_cards::stamps.eq(1),
            held_cards::begun_at.eq(tx.now),
        )
    };
    let rows: Vec<_> = begun.iter().map(row).collect();
    store_rows!(tx.sql, diesel::insert_into(held_cards::table), rows)?;
    Ok(())
}

fn reward(tx: &mut Tx, held: &HeldCard, card: &Card, filled_at: DinerId) -> Result<()> {
    let mut others = card.places_since(held.begun_at);
    others.retain(|place| *place != filled_at);
    let new = NewVoucher {
        diner: held.diner_id,
        gift: &held.terms.gift(),
        place: filled_at,
        also_at: &others,
        lottery: None,
        mailbox: None,
    };
    let voucher = giving::give(tx, new)?;
    diesel::update(held_cards::table.find(held.id))
        .set(held_cards::voucher_id.eq(voucher))
        .execute(tx.sql)?;
    Ok(())
}

/// Takes back the stamp that was given at that time, unless its card's reward is used or has expired.
///
/// Stamps are all alike, so it is the latest that goes, and with it the reward if that one filled a card.
pub fn take_one_back(tx: &mut Tx, diner: DinerId, card: CardId, given_at: Moment) -> Result<()> {
    let stamped = held::latest(tx.sql, diner, card, given_at)?;
    let Some((stamped, held)) = stamped.zip(held::latest(tx.sql, diner, card, tx.now)?) else {
        return Ok(());
    };
    let its_reward = voucher::by_id(tx.sql, stamped.voucher_id.as_slice())?.pop();
    if its_reward.is_some_and(|reward| reward.claim(tx.now) != Claim::Waiting) {
        return Ok(());
    }
    if let Some(reward) = voucher::by_id(tx.sql, held.voucher_id.as_slice())?.pop()
        && !giving::take_back(tx, &reward)?
    {
        return Ok(());
    }
    let row = held_cards::table.find(held.id);
    if held.stamps == 1 {
        diesel::delete(row).execute(tx.sql)?;
    } else {
        let unfilled = held_cards::voucher_id.eq(None::<VoucherId>);
        diesel::update(row)
            .set((held_cards::stamps.eq(held.stamps - 1), unfilled))
            .execute(tx.sql)?;
    }
    Ok(())
}
