//! Codes that are made beforehand, for slips or receipts.

use std::collections::HashMap;

use diesel::dsl::count_star;
use diesel::prelude::*;

use super::code::{CodeState, IssuedCode, KEPT_AFTER_EXPIRY, PlaceCode};
use crate::base::clock::{Moment, days};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::diner;
use crate::features::visits::refusal::VisitRefusal;
use crate::services::audit;
use crate::store::sql::conditions::{among, seek};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{code_batches, place_codes};
use crate::store::{Reader, Sql, Tx};

pub const MOST_AT_ONCE: u32 = 10_000;
pub const USUAL_DAYS: u32 = 90;
pub const MAX_DAYS: u32 = 730;
/// In one place's batches that are neither void nor expired.
const MOST_IN_FORCE: i64 = 100_000;
const ROWS_PER_INSERT: usize = 1000;

#[derive(Queryable, Selectable)]
#[diesel(table_name = code_batches)]
pub struct CodeBatch {
    pub id: i64,
    pub made_by: DinerId,
    pub size: i64,
    pub created_at: Moment,
    pub expires_at: Moment,
    pub is_void: bool,
}

impl CodeBatch {
    pub fn is_in_force(&self, now: &Moment) -> bool {
        !self.is_void && *now < self.expires_at
    }
}

pub fn make(tx: &mut Tx, place: DinerId, size: u32, valid_days: u32, by: DinerId) -> Result<i64> {
    if !diner::get(tx.sql, place)?.is_active() {
        return Err(VisitRefusal::PlaceClosed.into());
    }
    let size = i64::from(size);
    let made: i64 = in_force(tx.sql, tx.now, place)?
        .iter()
        .map(|batch| batch.size)
        .sum();
    if made + size > MOST_IN_FORCE {
        return Err(Error::invalid(
            "count",
            message("problem-too-many-place-codes").number(MOST_IN_FORCE),
        ));
    }
    let expires_at = tx.now + days(valid_days.into());
    let row = (
        code_batches::place_id.eq(place),
        code_batches::made_by.eq(by),
        code_batches::size.eq(size),
        code_batches::created_at.eq(tx.now),
        code_batches::expires_at.eq(expires_at),
    );
    diesel::insert_into(code_batches::table)
        .values(row)
        .execute(tx.sql)?;
    let id = tx.sql.last_insert_id()?;
    let row = |number: &i64| {
        (
            place_codes::code.eq(PlaceCode::fresh()),
            place_codes::place_id.eq(place),
            place_codes::given_by.eq(by),
            place_codes::expires_at.eq(expires_at),
            place_codes::batch_id.eq(id),
            place_codes::number.eq(*number),
        )
    };
    let numbers: Vec<_> = (1..=size).collect();
    for numbers in numbers.chunks(ROWS_PER_INSERT) {
        let rows: Vec<_> = numbers.iter().map(row).collect();
        store_rows!(tx.sql, diesel::insert_into(place_codes::table), rows)?;
    }
    audit::act("audit-visit-codes")
        .on_diner(place)
        .because(&size.to_string())
        .record(tx, Some(by))?;
    Ok(id)
}

/// Visits that its codes have made stay.
pub fn void(tx: &mut Tx, place: DinerId, id: i64, by: DinerId) -> Result<()> {
    if requested(tx.sql, place, id)?.is_void {
        return Ok(());
    }
    diesel::update(code_batches::table.find(id))
        .set(code_batches::is_void.eq(true))
        .execute(tx.sql)?;
    let voided = diesel::update(unused_in(id))
        .set(place_codes::state.eq(CodeState::Void))
        .execute(tx.sql)?;
    audit::act("audit-codes-voided")
        .on_diner(place)
        .because(&voided.to_string())
        .record(tx, Some(by))
}

pub fn requested(sql: &mut Sql, place: DinerId, id: i64) -> Result<CodeBatch> {
    let batch = code_batches::table
        .find(id)
        .filter(code_batches::place_id.eq(place));
    batch
        .select(CodeBatch::as_select())
        .first(sql)
        .optional()?
        .ok_or(Error::NotFound)
}

/// The oldest first.
pub fn in_force(sql: &mut Sql, now: Moment, place: DinerId) -> QueryResult<Vec<CodeBatch>> {
    code_batches::table
        .filter(code_batches::place_id.eq(place))
        .filter(code_batches::is_void.eq(false))
        .filter(code_batches::expires_at.gt(now))
        .order(code_batches::id)
        .select(CodeBatch::as_select())
        .load(sql)
}

/// Those whose codes are still kept, each with how many are spent. The newest come first.
pub fn page(
    db: &mut Reader,
    place: DinerId,
    cursor: Cursor,
) -> QueryResult<Page<(CodeBatch, i64)>> {
    let kept = code_batches::table
        .filter(code_batches::place_id.eq(place))
        .filter(code_batches::expires_at.gt(db.now - KEPT_AFTER_EXPIRY))
        .select(CodeBatch::as_select());
    let rows = seek!(db.sql, kept, cursor, code_batches::id)?;
    let page = Page::new(cursor, rows, |batch: &CodeBatch| Key::of_id(batch.id));
    let ids: Vec<_> = page.items.iter().map(|batch| batch.id).collect();
    let spent: Vec<(Option<i64>, i64)> = place_codes::table
        .filter(among(place_codes::batch_id, &ids))
        .filter(place_codes::state.eq(CodeState::Spent))
        .group_by(place_codes::batch_id)
        .select((place_codes::batch_id, count_star()))
        .load(db.sql)?;
    let spent: HashMap<_, _> = spent.into_iter().collect();
    Ok(page.map(|batch| {
        let count = spent.get(&Some(batch.id)).copied().unwrap_or(0);
        (batch, count)
    }))
}

pub fn codes_in(sql: &mut Sql, batch: i64) -> QueryResult<Vec<IssuedCode>> {
    let all = place_codes::table.filter(place_codes::batch_id.eq(batch));
    all.order(place_codes::number)
        .select(IssuedCode::as_select())
        .load(sql)
}

pub fn unused_from(
    sql: &mut Sql,
    batch: i64,
    first: i64,
    limit: i64,
) -> QueryResult<Vec<IssuedCode>> {
    unused_in(batch)
        .filter(place_codes::number.ge(first))
        .order(place_codes::number)
        .limit(limit)
        .select(IssuedCode::as_select())
        .load(sql)
}

#[diesel::dsl::auto_type]
fn unused_in(batch: i64) -> _ {
    let unused: CodeState = CodeState::Unused;
    place_codes::table
        .filter(place_codes::batch_id.eq(batch))
        .filter(place_codes::state.eq(unused))
}
