//! The codes that a till prints on receipts. One receipt has one code, for ever.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::code::{CodeState, PlaceCode};
use crate::base::caller::Caller;
use crate::base::clock::{Moment, days};
use crate::base::columns::integer_column;
use crate::base::error::{Error, InField, Result};
use crate::base::ids::DinerId;
use crate::base::{secrets, text};
use crate::features::accounts::diner;
use crate::features::visits::{visit, voiding};
use crate::store::Tx;
use crate::store::sql::batch::{Batch, Outcomes};
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::{place_codes, receipts};

/// Long enough to scan it at home, and too short to make receipts from the bin worth saving up.
const LIFETIME: SignedDuration = days(2);
const MAX_NAME: usize = 100;

integer_column! {
    /// A digest of what a till calls a receipt.
    ReceiptName
}

impl ReceiptName {
    pub fn parse(typed: &str) -> Result<Self> {
        let name = text::line(typed, MAX_NAME).in_field("receipt")?;
        Ok(Self(secrets::short_digest(&name)))
    }
}

#[derive(Clone, Copy, Queryable, Selectable, Insertable)]
#[diesel(table_name = receipts, treat_none_as_default_value = false)]
pub struct Receipt {
    place_id: DinerId,
    name: ReceiptName,
    pub code: PlaceCode,
    pub expires_at: Moment,
    pub is_void: bool,
}

/// A till asks for a receipt's code.
pub struct PrintRequest {
    pub place: DinerId,
    pub name: ReceiptName,
}

pub enum Printed {
    New(Receipt),
    Again(Receipt),
}

impl Batch for PrintRequest {
    type Outcome = Printed;

    fn goes_with(&self, other: &Self) -> bool {
        self.place == other.place && self.name != other.name
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<Printed>> {
        let names: Vec<_> = batch.iter().map(|request| request.name).collect();
        let earlier = find_all(tx, batch[0].place, &names)?;
        let (mut new, mut outcomes) = (Vec::new(), Vec::new());
        for request in batch {
            if let Some(receipt) = earlier.iter().find(|receipt| receipt.name == request.name) {
                outcomes.push(Ok(Printed::Again(*receipt)));
                continue;
            }
            let receipt = Receipt {
                place_id: request.place,
                name: request.name,
                code: PlaceCode::fresh(),
                expires_at: tx.now + LIFETIME,
                is_void: false,
            };
            new.push(receipt);
            outcomes.push(Ok(Printed::New(receipt)));
        }
        store_all(tx, &new)?;
        Ok(outcomes)
    }
}

fn find_all(tx: &mut Tx, place: DinerId, names: &[ReceiptName]) -> QueryResult<Vec<Receipt>> {
    let rows = receipts::table
        .filter(receipts::place_id.eq(place))
        .filter(among(receipts::name, names));
    each_dialect!(tx.sql, |sql| rows.select(Receipt::as_select()).load(sql))
}

fn store_all(tx: &mut Tx, new: &[Receipt]) -> QueryResult<()> {
    let to_code = |receipt: &Receipt| {
        (
            place_codes::code.eq(receipt.code),
            place_codes::place_id.eq(receipt.place_id),
            place_codes::given_by.eq(receipt.place_id),
            place_codes::printed_at.eq(tx.now),
            place_codes::expires_at.eq(receipt.expires_at),
        )
    };
    let codes: Vec<_> = new.iter().map(to_code).collect();
    store_rows!(tx.sql, diesel::insert_into(place_codes::table), codes)?;
    store_rows!(tx.sql, diesel::insert_into(receipts::table), new)?;
    Ok(())
}

/// On a refund. It voids the code, and the visit if the code was spent, however long ago.
pub fn void(tx: &mut Tx, place: DinerId, name: ReceiptName, caller: &Caller) -> Result<()> {
    let receipt = find_all(tx, place, &[name])?.pop().ok_or(Error::NotFound)?;
    diesel::update(receipts::table.find((place, name)))
        .set(receipts::is_void.eq(true))
        .execute(tx.sql)?;
    diesel::update(place_codes::table.find(receipt.code))
        .set(place_codes::state.eq(CodeState::Void))
        .execute(tx.sql)?;
    match visit::made_by(tx.sql, &[receipt.code])?.pop() {
        Some(visit) => {
            let place = diner::get(tx.sql, place)?.summary;
            voiding::void(tx, &place, visit.id, caller)
        }
        None => Ok(()),
    }
}
