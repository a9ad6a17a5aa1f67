//! The one rule of who is seen. Counts and lists both follow it, so they always agree.

use super::conditions::{ColumnName, Condition, compare, unindexed};
use super::schema::diners;
use crate::base::columns::enum_column;

enum_column! {
    /// Every status after the first hides the diner.
    Status {
        Active = 0,
        Suspended = 1,
        Deleted = 2,
        /// Imported, and has not yet agreed to be seen.
        Invited = 3,
    }
}

/// A diner with a later status than this is hidden.
pub const LAST_VISIBLE: Status = Status::Active;

/// Whose eyes a list of diners is for.
#[derive(Clone, Copy)]
pub enum Audience {
    Everyone,
    /// They also see the suspended and the invited.
    Admins,
    /// Whoever is looking for just these.
    Seeking(Status),
}

impl Audience {
    pub fn sees(self, status: Status) -> bool {
        match self {
            Self::Everyone => status <= LAST_VISIBLE,
            Self::Admins => status != Status::Deleted,
            Self::Seeking(sought) => status == sought,
        }
    }

    /// For a query on `diners` itself.
    pub fn sees_row(self) -> Condition {
        match self {
            Self::Everyone => unindexed(diners::status, "<=", LAST_VISIBLE as i64),
            Self::Admins => unindexed(diners::status, "<>", Status::Deleted as i64),
            Self::Seeking(sought) => compare(diners::status, "=", sought as i64),
        }
    }
}

/// For a query on `diners` itself. An index serves it.
pub fn hidden_row() -> Condition {
    compare(diners::status, ">", LAST_VISIBLE as i64)
}

/// As [`hidden_row`], less the invited, who may be very many and have done nothing yet.
pub fn once_visible_row() -> Condition {
    hidden_row().and_also(compare(diners::status, "<", Status::Invited as i64))
}

/// The diner whom `column` names, if it names one, is not hidden.
pub fn visible(column: impl Into<ColumnName>) -> Condition {
    let (column, last) = (column.into(), LAST_VISIBLE as i64);
    // A scalar subquery stays one look-up a row; MySQL would turn NOT EXISTS into a join of its own choosing.
    let status = format!("(SELECT status FROM diners seen WHERE seen.id = {column})");
    Condition::new(format!("COALESCE({status}, {last}) <= {last}"), Vec::new())
}

/// The diner whom `column` names has this status.
pub fn has_status(column: impl Into<ColumnName>, status: Status) -> Condition {
    let stored = format!(
        "(SELECT status FROM diners seen WHERE seen.id = {})",
        column.into()
    );
    Condition::new(format!("{stored} = ?"), vec![status as i64])
}

/// As [`visible`], but cheaper over many rows: it lists the hidden diners once.
pub fn visible_in_bulk(column: impl Into<ColumnName>) -> Condition {
    let (column, last) = (column.into(), LAST_VISIBLE as i64);
    Condition::new(
        format!("{column} NOT IN (SELECT id FROM diners WHERE status > {last})"),
        Vec::new(),
    )
}
