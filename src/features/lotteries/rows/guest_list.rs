//! The `guests` table.

use diesel::prelude::*;

use super::lottery;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Key, Page, ROWS_TO_LOAD};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::proof::stakes::Stake;
use crate::features::lotteries::refusal::StepRefusal;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{guests, lotteries};
use crate::store::{Sql, Tx};
use crate::web::Frame;

const ROWS_PER_INSERT: usize = 1000;

/// The name and the table are empty once they are erased.
#[derive(Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = guests)]
pub struct Guest {
    pub number: Number,
    pub name: String,
    #[diesel(column_name = table_name)]
    pub table: String,
    pub chances: i16,
}

impl Guest {
    /// "Table 3" for a bare 3, and a table's own name as it is.
    pub fn seat(&self, f: &Frame) -> String {
        match self.table.parse::<u32>() {
            Ok(_) => f.t("table-number").with("table", &self.table).to_string(),
            Err(_) => self.table.clone(),
        }
    }
}

/// A lottery that draws from a guest list.
pub fn lottery_of(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::requested(sql, id)?;
    if lottery.plan.has_guests() {
        Ok(lottery)
    } else {
        Err(StepRefusal::NoGuestList.into())
    }
}

pub fn set(tx: &mut Tx, id: LotteryId, list: &[Guest]) -> QueryResult<()> {
    clear(tx, id)?;
    for batch in list.chunks(ROWS_PER_INSERT) {
        let rows: Vec<_> = batch
            .iter()
            .map(|guest| (guests::lottery_id.eq(id), guest))
            .collect();
        store_rows!(tx.sql, diesel::insert_into(guests::table), rows)?;
    }
    set_totals(tx, id, list)
}

pub fn hand_over(tx: &mut Tx, from: LotteryId, to: LotteryId) -> QueryResult<()> {
    let list = all(tx.sql, from)?;
    set(tx, to, &list)?;
    clear(tx, from)
}

/// Gives how many guests still had a name.
pub fn blank_names(tx: &mut Tx, id: LotteryId) -> QueryResult<usize> {
    diesel::update(of_lottery(id).filter(guests::name.ne("")))
        .set((guests::name.eq(""), guests::table_name.eq("")))
        .execute(tx.sql)
}

pub fn clear(tx: &mut Tx, id: LotteryId) -> QueryResult<()> {
    diesel::delete(of_lottery(id)).execute(tx.sql)?;
    set_totals(tx, id, &[])
}

fn set_totals(tx: &mut Tx, id: LotteryId, list: &[Guest]) -> QueryResult<()> {
    let extra_chances: i64 = list.iter().map(|guest| i64::from(guest.chances) - 1).sum();
    let totals = (
        lotteries::guest_count.eq(list.len() as i64),
        lotteries::extra_chances.eq(extra_chances),
    );
    diesel::update(lotteries::table.find(id))
        .set(totals)
        .execute(tx.sql)
        .map(drop)
}

pub fn all(sql: &mut Sql, id: LotteryId) -> QueryResult<Vec<Guest>> {
    of_lottery(id)
        .order(guests::number)
        .select(Guest::as_select())
        .load(sql)
}

/// The lowest numbers first.
pub fn page(sql: &mut Sql, id: LotteryId, cursor: Cursor) -> QueryResult<Page<Guest>> {
    let edge = cursor.key().map_or(0, |key| key.id);
    let rows = of_lottery(id)
        .select(Guest::as_select())
        .limit(ROWS_TO_LOAD);
    let rows = if cursor.is_backward() {
        rows.filter(guests::number.lt(edge))
            .order(guests::number.desc())
            .load(sql)?
    } else {
        rows.filter(guests::number.gt(edge))
            .order(guests::number)
            .load(sql)?
    };
    Ok(Page::new(cursor, rows, |guest: &Guest| {
        Key::of_id(guest.number)
    }))
}

pub fn numbered(sql: &mut Sql, id: LotteryId, numbers: &[Number]) -> QueryResult<Vec<Guest>> {
    let mut found = Vec::new();
    for numbers in numbers.chunks(MAX_IDS) {
        found.extend(
            of_lottery(id)
                .filter(among(guests::number, numbers))
                .select(Guest::as_select())
                .load(sql)?,
        );
    }
    Ok(found)
}

pub fn stakes_after(
    sql: &mut Sql,
    id: LotteryId,
    after: Number,
    limit: i64,
) -> QueryResult<Vec<Stake>> {
    let rows = of_lottery(id)
        .filter(guests::number.gt(after))
        .order(guests::number);
    rows.limit(limit)
        .select((guests::number, guests::chances))
        .load(sql)
}

#[diesel::dsl::auto_type]
fn of_lottery(id: LotteryId) -> _ {
    guests::table.filter(guests::lottery_id.eq(id))
}
