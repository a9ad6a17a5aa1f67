//! How a feature describes its sets. SQL answers, rebuilds and checks all follow from the description.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::store::sql::conditions::{ColumnName, Condition, anyone, compare, unindexed};
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::LAST_VISIBLE;

/// The sets of one kind, such as every diner's fans. Their members are diners' ids, from rows of one table.
pub struct Family {
    /// The Redis key, or its start. A new one starts with `potluck:`, as a site may share its Redis.
    pub name: &'static str,
    pub table: &'static str,
    pub member: ColumnName,
    /// Which rows count.
    pub filter: Filter,
    /// `None` for a family of one set.
    pub owner: Option<Owner>,
    pub hidden: Hidden,
}

pub struct Filter {
    pub column: ColumnName,
    pub operator: &'static str,
    pub value: i64,
}

/// The table needs an index on the owner, the filter's column, `since` and the member, in that order.
pub struct Owner {
    /// Which set a row belongs to.
    pub column: ColumnName,
    pub since: ColumnName,
    pub archive: Option<Archive>,
}

/// An owner whose row has this flag has an empty set from then on, in SQL's answers too.
pub struct Archive {
    pub table: &'static str,
    pub flag: ColumnName,
}

impl Owner {
    /// Rows whose set is not archived.
    pub(in crate::store::index) fn is_kept(&self) -> Condition {
        self.is_kept_where(|id| Condition::new(format!("{id} = {}", self.column), Vec::new()))
    }

    fn is_kept_where(&self, is_owner: impl FnOnce(&str) -> Condition) -> Condition {
        self.archive
            .as_ref()
            .map_or_else(anyone, |Archive { table, flag }| {
                is_owner("owner.id")
                    .within(&format!("0 = (SELECT {flag} FROM {table} owner WHERE"), ")")
            })
    }
}

/// What becomes of a member who is hidden.
#[derive(Clone, Copy)]
pub enum Hidden {
    /// They leave each set. This suits a family in which nobody is in very many.
    TakenOut,
    /// They stay in, and answers subtract this family's one set, which has every hidden member.
    /// That costs as much as the smaller of the two, so [`GONE`] suits only a family whose sets are all small.
    Subtracted(&'static Family),
    /// They stay in, and in the answers.
    Kept,
}

/// Suspended, deleted and invited diners.
pub static GONE: Family = Family {
    name: "potluck:gone",
    table: "diners",
    member: ColumnName::of(diners::id),
    filter: Filter {
        column: ColumnName::of(diners::status),
        operator: ">",
        value: LAST_VISIBLE as i64,
    },
    owner: None,
    hidden: Hidden::Kept,
};

impl Family {
    pub fn takes_out_hidden(&self) -> bool {
        matches!(self.hidden, Hidden::TakenOut)
    }

    pub fn of(&'static self, owner: impl Into<i64>) -> Set {
        Set {
            family: self,
            owner: Some(owner.into()),
        }
    }

    /// The set of a family that has only one.
    pub fn only(&'static self) -> Set {
        Set {
            family: self,
            owner: None,
        }
    }

    /// The set that a Redis key, less its prefix, names.
    pub fn parse(&'static self, key: &str) -> Option<Set> {
        let rest = key.strip_prefix(self.name)?;
        match self.owner {
            Some(_) => Some(self.of(rest.strip_prefix(':')?.parse::<i64>().ok()?)),
            None => rest.is_empty().then(|| self.only()),
        }
    }
}

impl Filter {
    pub const fn equals(column: ColumnName, value: i64) -> Self {
        Self {
            column,
            operator: "=",
            value,
        }
    }

    pub(in crate::store::index) fn indexed(&self) -> Condition {
        compare(self.column, self.operator, self.value)
    }

    pub(in crate::store::index) fn unindexed(&self) -> Condition {
        unindexed(self.column, self.operator, self.value)
    }
}

#[derive(Clone, Copy)]
pub struct Set {
    pub family: &'static Family,
    owner: Option<i64>,
}

impl Set {
    /// Its rows, those of hidden diners included.
    pub(in crate::store::index) fn rows(self) -> Condition {
        let counted = self.family.filter.indexed();
        match self.family.owner.as_ref().zip(self.owner) {
            Some((owner, id)) => {
                let is_kept =
                    owner.is_kept_where(|column| Condition::new(format!("{column} = ?"), vec![id]));
                compare(owner.column, "=", id)
                    .and_also(counted)
                    .and_also(is_kept)
            }
            None => counted,
        }
    }
}

impl PartialEq for Set {
    fn eq(&self, other: &Self) -> bool {
        (self.owner, self.family.name) == (other.owner, other.family.name)
    }
}

impl Eq for Set {}

impl Hash for Set {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.owner, self.family.name).hash(hasher);
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.owner {
            Some(owner) => write!(f, "{}:{owner}", self.family.name),
            None => f.write_str(self.family.name),
        }
    }
}
