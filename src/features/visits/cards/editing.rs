//! Making, changing and ending a card. None of it touches a card that a diner has begun.

use diesel::prelude::*;

use super::card::{self, Card, CardId, NEVER, Terms};
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::diner;
use crate::features::visits::refusal::CardRefusal;
use crate::features::vouchers::giving;
use crate::services::audit;
use crate::store::Tx;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{card_places, stamp_cards};

pub fn create(tx: &mut Tx, terms: &Terms, places: &[DinerId], by: &Caller) -> Result<CardId> {
    ensure_free(tx, None, places, by)?;
    diesel::insert_into(stamp_cards::table)
        .values(terms)
        .execute(tx.sql)?;
    let id = CardId(tx.sql.last_insert_id()?);
    put_on(tx, id, places)?;
    giving::show_wallets(tx)?;
    record(tx, "audit-card-made", terms, by)?;
    Ok(id)
}

pub fn change(
    tx: &mut Tx,
    card: &Card,
    terms: &Terms,
    places: &[DinerId],
    by: &Caller,
) -> Result<()> {
    ensure_theirs(card, by)?;
    if !card.is_running() {
        return Err(CardRefusal::Ended.into());
    }
    ensure_free(tx, Some(card.id), places, by)?;
    diesel::update(stamp_cards::table.find(card.id))
        .set(terms)
        .execute(tx.sql)?;
    take_off(tx, card)?;
    put_on(tx, card.id, places)?;
    record(tx, "audit-card-changed", terms, by)
}

pub fn end(tx: &mut Tx, card: &Card, by: &Caller) -> Result<()> {
    ensure_theirs(card, by)?;
    if !card.is_running() {
        return Ok(());
    }
    take_off(tx, card)?;
    record(tx, "audit-card-ended", &card.terms, by)
}

fn ensure_theirs(card: &Card, by: &Caller) -> Result<()> {
    if card.is_wholly_within(&by.manages) {
        Ok(())
    } else {
        Err(CardRefusal::OtherPlace.into())
    }
}

/// `own` is the card that the places may be on already.
fn ensure_free(tx: &mut Tx, own: Option<CardId>, places: &[DinerId], by: &Caller) -> Result<()> {
    let mut others = card::running(tx.sql)?;
    others.retain(|card| Some(card.id) != own);
    for &place in places {
        if !by.manages.includes(place) {
            return Err(CardRefusal::OtherPlace.into());
        }
        if others.iter().any(|card| card.is_running_at(place)) {
            let name = diner::get(tx.sql, place)?.summary.name;
            return Err(Error::invalid(
                "place",
                message("problem-on-a-card").with("name", name),
            ));
        }
    }
    Ok(())
}

fn put_on(tx: &mut Tx, id: CardId, places: &[DinerId]) -> QueryResult<()> {
    let row = |place| {
        (
            card_places::card_id.eq(id),
            card_places::place_id.eq(place),
            card_places::left_at.eq(NEVER),
        )
    };
    let rows: Vec<_> = places.iter().map(row).collect();
    store_rows!(tx.sql, diesel::replace_into(card_places::table), rows)?;
    Ok(())
}

fn take_off(tx: &mut Tx, card: &Card) -> QueryResult<()> {
    let stays = card_places::table
        .filter(card_places::card_id.eq(card.id))
        .filter(among(card_places::place_id, &card.places()));
    diesel::update(stays)
        .set(card_places::left_at.eq(tx.now))
        .execute(tx.sql)?;
    Ok(())
}

fn record(tx: &mut Tx, act: &'static str, terms: &Terms, by: &Caller) -> Result<()> {
    audit::act(act)
        .because(&format!("{}: {}", terms.needed, terms.reward))
        .record(tx, Some(by.id))
}
