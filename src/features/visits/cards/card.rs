//! A stamp card as it is offered: "8 visits, a pot of tea", at one place or several.

use diesel::prelude::*;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::columns::integer_column;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::revision::Revision;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::place;
use crate::features::vouchers::giving::Gift;
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among, compare};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{card_places, stamp_cards};

pub const FEWEST_STAMPS: u32 = 2;
pub const MOST_STAMPS: u32 = 30;
/// When a place left a card that it is still on.
pub(super) const NEVER: Moment = Moment(i64::MAX);

integer_column!(CardId);

#[derive(Clone, Queryable, Insertable, AsChangeset, serde::Serialize)]
#[diesel(table_name = stamp_cards)]
pub struct Terms {
    pub needed: i16,
    pub reward: String,
    pub valid_days: i64,
}

impl Terms {
    pub fn gift(&self) -> Gift {
        Gift {
            name: self.reward.clone(),
            valid_days: self.valid_days as u32,
        }
    }
}

#[derive(Clone)]
pub struct Card {
    pub id: CardId,
    pub terms: Terms,
    /// Each place that was ever on it, and when it left.
    stays: Vec<(DinerId, Moment)>,
}

impl Card {
    /// A card ends when its last place leaves it.
    pub fn is_running(&self) -> bool {
        self.last_leaving() == NEVER
    }

    /// Those on it, or those that it ended with.
    pub fn places(&self) -> Vec<DinerId> {
        self.places_since(self.last_leaving())
    }

    /// Those that have been on it at some time from `moment` on.
    pub fn places_since(&self, moment: Moment) -> Vec<DinerId> {
        let stays = self.stays.iter().filter(|(_, left_at)| *left_at >= moment);
        stays.map(|(place, _)| *place).collect()
    }

    pub fn is_running_at(&self, place: DinerId) -> bool {
        self.stays.contains(&(place, NEVER))
    }

    pub fn is_wholly_within(&self, reach: &Reach) -> bool {
        self.places().into_iter().all(|place| reach.includes(place))
    }

    pub fn revision(&self) -> Revision {
        Revision::of("card", (&self.terms, &self.stays))
    }

    fn last_leaving(&self) -> Moment {
        let times = self.stays.iter().map(|(_, left_at)| *left_at);
        times.max().unwrap_or(Moment(0))
    }
}

pub fn requested(sql: &mut Sql, id: CardId) -> Result<Card> {
    by_id(sql, &[id])?.pop().ok_or(Error::NotFound)
}

pub fn by_id(sql: &mut Sql, ids: &[CardId]) -> QueryResult<Vec<Card>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    load(sql, among(card_places::card_id, ids))
}

/// There are no more of them than places.
pub fn running(sql: &mut Sql) -> QueryResult<Vec<Card>> {
    load(
        sql,
        with_a_stay(compare(card_places::left_at, "=", NEVER.0)),
    )
}

/// The open places that are on a card, by name.
pub fn stamping_places(sql: &mut Sql) -> QueryResult<Vec<DinerSummary>> {
    let cards = running(sql)?;
    let mut places = place::summaries(sql)?;
    places.retain(|place| cards.iter().any(|card| card.is_running_at(place.id)));
    Ok(places)
}

/// Those that any of these places is on, or once was.
pub fn ever_at(sql: &mut Sql, places: &[DinerId]) -> QueryResult<Vec<Card>> {
    load(sql, with_a_stay(among(card_places::place_id, places)))
}

fn with_a_stay(stay: Condition) -> Condition {
    stay.within(
        "stamp_cards.id IN (SELECT card_id FROM card_places WHERE",
        ")",
    )
}

fn load(sql: &mut Sql, which: Condition) -> QueryResult<Vec<Card>> {
    let terms = (
        stamp_cards::needed,
        stamp_cards::reward,
        stamp_cards::valid_days,
    );
    let rows = card_places::table
        .inner_join(stamp_cards::table)
        .filter(which)
        .order((card_places::card_id, card_places::place_id))
        .select((
            stamp_cards::id,
            terms,
            (card_places::place_id, card_places::left_at),
        ));
    let rows: Vec<(CardId, Terms, (DinerId, Moment))> = each_dialect!(sql, |sql| rows.load(sql))?;
    let mut cards: Vec<Card> = Vec::new();
    for (id, terms, stay) in rows {
        match cards.last_mut() {
            Some(card) if card.id == id => card.stays.push(stay),
            _ => cards.push(Card {
                id,
                terms,
                stays: vec![stay],
            }),
        }
    }
    Ok(cards)
}
