//! A place's single-use codes, wherever they are shown.

use std::fmt;

use diesel::prelude::*;
use jiff::SignedDuration;

use crate::base::clock::{Moment, days};
use crate::base::columns::{enum_column, integer_column};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::{codes, secrets};
use crate::features::visits::refusal::VisitRefusal;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::place_codes;
use crate::store::{Sql, Tx};

/// For so long after it expires, a code is still known, and its holder is told why it fails.
pub const KEPT_AFTER_EXPIRY: SignedDuration = days(30);

integer_column!(PlaceCode);

impl PlaceCode {
    pub(super) fn fresh() -> Self {
        Self(rand::random_range(1..codes::COUNT))
    }

    pub fn parse(typed: &str) -> Result<Self, VisitRefusal> {
        codes::to_number(typed)
            .map(Self)
            .ok_or(VisitRefusal::Unknown)
    }

    /// The page that its QR code opens.
    pub fn path(self) -> String {
        format!("/visit?code={self}")
    }
}

impl fmt::Display for PlaceCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&codes::with_dash(&codes::of_number(self.0)))
    }
}

integer_column! {
    /// For whom a code is held. It is the same before and after she signs in.
    Browser
}

impl Browser {
    pub fn with_mark(mark: &str) -> Self {
        Self(secrets::short_digest(&format!("visit:{mark}")))
    }
}

enum_column! {
    CodeState { Unused = 0, Spent = 1, Void = 2 }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = place_codes)]
pub struct IssuedCode {
    pub code: PlaceCode,
    pub place_id: DinerId,
    pub given_by: DinerId,
    pub state: CodeState,
    pub expires_at: Moment,
    pub batch_id: Option<i64>,
    /// When a till asked for it, for a receipt. That is the visit's time.
    pub printed_at: Option<Moment>,
    pub number: i64,
    held_by: Option<Browser>,
    held_until: Moment,
}

impl IssuedCode {
    pub fn is_from_screen(&self) -> bool {
        self.batch_id.is_none() && self.printed_at.is_none()
    }

    pub fn holder(&self, now: Moment) -> Option<Browser> {
        self.held_by.filter(|_| now < self.held_until)
    }

    /// A hold outlasts the code's own expiry.
    pub fn ensure_free_for(&self, browser: Browser, now: Moment) -> Result<(), VisitRefusal> {
        match (self.state, self.holder(now)) {
            (CodeState::Void, _) => Err(VisitRefusal::Void),
            (CodeState::Unused, Some(holder)) if holder == browser => Ok(()),
            (CodeState::Spent, _) | (_, Some(_)) => Err(VisitRefusal::Taken),
            _ if now < self.expires_at => Ok(()),
            _ if self.is_from_screen() => Err(VisitRefusal::GoneFromScreen),
            _ => Err(VisitRefusal::Expired),
        }
    }
}

pub fn find_all(sql: &mut Sql, codes: &[PlaceCode]) -> QueryResult<Vec<IssuedCode>> {
    let rows = place_codes::table.filter(among(place_codes::code, codes));
    each_dialect!(sql, |sql| rows.select(IssuedCode::as_select()).load(sql))
}

/// A code stays spent when its visit is voided or erased.
pub fn spend_all(tx: &mut Tx, codes: &[PlaceCode]) -> QueryResult<()> {
    let spent = (
        place_codes::state.eq(CodeState::Spent),
        place_codes::held_by.eq(None::<Browser>),
    );
    diesel::update(place_codes::table.filter(among(place_codes::code, codes)))
        .set(spent)
        .execute(tx.sql)?;
    Ok(())
}

pub fn hold(tx: &mut Tx, code: PlaceCode, browser: Browser, until: Moment) -> QueryResult<()> {
    diesel::update(place_codes::table.find(code))
        .set((
            place_codes::held_by.eq(browser),
            place_codes::held_until.eq(until),
        ))
        .execute(tx.sql)?;
    Ok(())
}

pub fn prune(tx: &mut Tx) -> Result<usize> {
    let old = place_codes::table.filter(place_codes::expires_at.lt(tx.now - KEPT_AFTER_EXPIRY));
    let codes: Vec<PlaceCode> = old.select(place_codes::code).limit(256).load(tx.sql)?;
    if codes.is_empty() {
        return Ok(0);
    }
    Ok(
        diesel::delete(place_codes::table.filter(among(place_codes::code, &codes)))
            .execute(tx.sql)?,
    )
}
