//! Running totals by month, place and link. They name no diner, so they outlive a deleted account.

use std::collections::BTreeMap;

use diesel::prelude::*;

use super::figure::Figure;
use crate::base::calendar::Month;
use crate::base::caller::Reach;
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::store::sql::conditions::{Fragment, RawQuery, among, anyone, compare};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::monthly_tallies;
use crate::store::{Sql, Tx};

/// Stands for the place where there is none. Only admins see it.
pub const NO_PLACE: DinerId = DinerId(0);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Queryable)]
pub struct Cell {
    pub month: Month,
    pub place: DinerId,
    pub source: Source,
    pub figure: Figure,
}

#[derive(Default)]
pub struct Changes(BTreeMap<Cell, i64>);

impl Changes {
    pub fn add(&mut self, cell: Cell, more: i64) {
        *self.0.entry(cell).or_default() += more;
    }

    /// In one statement.
    pub fn store(self, tx: &mut Tx) -> QueryResult<()> {
        let mut rows: Vec<_> = self.0.into_iter().filter(|(_, more)| *more != 0).collect();
        let Some(&(first, _)) = rows.first() else {
            return Ok(());
        };
        // Rows that add nothing pad it to one of a few lengths, so that few statements are prepared.
        rows.resize(rows.len().next_power_of_two(), (first, 0));
        let text = format!(
            "INSERT INTO monthly_tallies (month, place_id, source, figure, total) VALUES {} {}",
            vec!["(?, ?, ?, ?, ?)"; rows.len()].join(", "),
            tx.sql.or_add_to("total"),
        );
        let to_values = |(cell, more): (Cell, i64)| {
            [
                cell.month.0,
                cell.place.0,
                cell.source.into(),
                cell.figure as i64,
                more,
            ]
        };
        let statement = RawQuery::<()>(Fragment::new(
            text,
            rows.into_iter().flat_map(to_values).collect(),
        ));
        each_dialect!(tx.sql, |sql| statement.execute(sql))?;
        Ok(())
    }
}

pub fn between(
    sql: &mut Sql,
    first: Month,
    last: Month,
    reach: &Reach,
) -> QueryResult<Vec<(Cell, i64)>> {
    let is_theirs = match reach {
        Reach::WholeSite => anyone(),
        Reach::Places(places) => among(monthly_tallies::place_id, places).and_also(compare(
            monthly_tallies::place_id,
            "<>",
            NO_PLACE.0,
        )),
    };
    let cell = (
        monthly_tallies::month,
        monthly_tallies::place_id,
        monthly_tallies::source,
        monthly_tallies::figure,
    );
    let rows = monthly_tallies::table
        .filter(monthly_tallies::month.between(first, last))
        .filter(is_theirs)
        .filter(monthly_tallies::total.gt(0))
        .select((cell, monthly_tallies::total));
    each_dialect!(sql, |sql| rows.load(sql))
}
