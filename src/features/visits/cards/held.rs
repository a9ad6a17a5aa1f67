//! A card in a diner's hands. It keeps the terms on which she began it.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::card::{self, Card, CardId, Terms};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, VoucherId};
use crate::store::sql::conditions::{among, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::held_cards;
use crate::store::{Reader, Sql, Tx};

/// A wallet looks no further back than so many cards.
const MOST_LOOKED_AT: i64 = 50;

#[derive(Queryable, Selectable)]
#[diesel(table_name = held_cards)]
pub struct HeldCard {
    pub id: i64,
    pub diner_id: DinerId,
    pub card_id: CardId,
    #[diesel(select_expression = (held_cards::needed, held_cards::reward, held_cards::valid_days))]
    pub terms: Terms,
    pub stamps: i16,
    pub begun_at: Moment,
    /// Set once it is full.
    pub voucher_id: Option<VoucherId>,
}

/// A card as a page draws it.
pub struct Progress {
    pub id: CardId,
    pub terms: Terms,
    pub stamps: i16,
    /// Those that stamp it.
    pub places: Vec<DinerId>,
}

impl HeldCard {
    pub fn progress(self, card: &Card) -> Progress {
        Progress {
            id: card.id,
            terms: self.terms,
            stamps: self.stamps,
            places: card.places_since(self.begun_at),
        }
    }
}

/// Those that are not yet full, the oldest first.
pub fn unfilled(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<Vec<HeldCard>> {
    let rows = held_cards::table
        .filter(among(held_cards::diner_id, diners))
        .filter(held_cards::voucher_id.is_null())
        .order(held_cards::id);
    each_dialect!(sql, |sql| rows.select(HeldCard::as_select()).load(sql))
}

/// The last that she had begun by then.
pub fn latest(
    sql: &mut Sql,
    diner: DinerId,
    card: CardId,
    by: Moment,
) -> QueryResult<Option<HeldCard>> {
    held_cards::table
        .filter(held_cards::diner_id.eq(diner))
        .filter(unindexed(held_cards::card_id, "=", card.0))
        .filter(held_cards::begun_at.le(by))
        .order(held_cards::id.desc())
        .select(HeldCard::as_select())
        .first(sql)
        .optional()
}

/// Each card that she is filling, and an empty one after each that she has filled and that still runs.
pub fn in_wallet(sql: &mut Sql, diner: DinerId) -> QueryResult<Vec<Progress>> {
    let rows = held_cards::table
        .filter(held_cards::diner_id.eq(diner))
        .order((held_cards::voucher_id.is_not_null(), held_cards::id.desc()))
        .limit(MOST_LOOKED_AT);
    let held: Vec<HeldCard> =
        each_dialect!(sql, |sql| rows.select(HeldCard::as_select()).load(sql))?;
    let ids: Vec<_> = held.iter().map(|held| held.card_id).collect();
    let (mut cards, mut shown) = (card::by_id(sql, &ids)?, Vec::new());
    for held in held {
        let Some(card) = cards.extract_if(.., |card| card.id == held.card_id).next() else {
            continue;
        };
        if held.voucher_id.is_none() {
            shown.push(held.progress(&card));
        } else if card.is_running() {
            shown.push(Progress {
                id: card.id,
                places: card.places(),
                terms: card.terms,
                stamps: 0,
            });
        }
    }
    Ok(shown)
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = held_cards::table
        .filter(held_cards::diner_id.eq(diner))
        .order(held_cards::id);
    let to_json = |held: HeldCard| {
        json!({
            "reward": held.terms.reward,
            "stamps": held.stamps,
            "needed": held.terms.needed,
            "begun_at": held.begun_at.timestamp(),
        })
    };
    let held = theirs.select(HeldCard::as_select()).load(db.sql)?;
    Ok(json!({"stamp_cards": held.into_iter().map(to_json).collect::<Value>()}))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(held_cards::table.filter(held_cards::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
