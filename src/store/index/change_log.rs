//! The numbered record of set changes that ties Redis to SQL.

use std::fmt::{self, Write};

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::sets::Set;
use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::Fragment;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::change_log;

/// Lua's `unpack` takes about 8,000 values.
const MEMBERS_PER_LINE: usize = 500;
/// Keeps each run of the script to a few milliseconds.
const BYTES_PER_ENTRY: usize = 32 * 1024;

/// A row of the log. The random stamp tells it from the row of that number in a restored backup or another site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Queryable, Selectable)]
#[diesel(table_name = change_log)]
pub struct Position {
    pub seq: i64,
    pub stamp: i64,
}

impl Position {
    pub fn parse(text: &str) -> Option<Self> {
        let (seq, stamp) = text.split_once(':')?;
        Some(Self {
            seq: seq.parse().ok()?,
            stamp: stamp.parse().ok()?,
        })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.seq, self.stamp)
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = change_log)]
pub struct Entry {
    #[diesel(embed)]
    pub position: Position,
    pub changes: String,
}

/// Lines such as `+fans:7 1 2`, which `apply.lua` reads.
#[derive(Default)]
pub struct Changes(Vec<String>);

impl Changes {
    pub fn add(&mut self, set: Set, members: &[DinerId]) {
        self.set_membership(set, members, true);
    }

    pub fn remove(&mut self, set: Set, members: &[DinerId]) {
        self.set_membership(set, members, false);
    }

    pub fn set_membership(&mut self, set: Set, members: &[DinerId], belong: bool) {
        for members in members.chunks(MEMBERS_PER_LINE) {
            let mut line = format!("{}{set}", if belong { '+' } else { '-' });
            for member in members {
                let _ = write!(line, " {member}");
            }
            line.push('\n');
            self.0.push(line);
        }
    }

    pub fn unlink(&mut self, set: Set) {
        self.0.push(format!("!{set}\n"));
    }

    /// Makes sure of a row in the log.
    pub fn add_blank(&mut self) {
        self.0.push(String::new());
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// The lines, in runs short enough for one script each.
    pub fn batches(&self) -> Vec<String> {
        let mut batches: Vec<String> = Vec::new();
        for line in &self.0 {
            match batches
                .last_mut()
                .filter(|batch| batch.len() < BYTES_PER_ENTRY)
            {
                Some(batch) => batch.push_str(line),
                None => batches.push(line.clone()),
            }
        }
        batches
    }
}

/// The newest row. There always is one.
pub fn head(sql: &mut Sql) -> QueryResult<Position> {
    each_dialect!(sql, |sql| {
        change_log::table
            .select(Position::as_select())
            .order(change_log::seq.desc())
            .first(sql)
    })
}

/// As [`head`], as two columns of another statement.
pub fn head_columns() -> (Fragment<BigInt>, Fragment<BigInt>) {
    let column = |name| {
        Fragment::new(
            format!("(SELECT {name} FROM change_log ORDER BY seq DESC LIMIT 1)"),
            Vec::new(),
        )
    };
    (column("seq"), column("stamp"))
}

/// Whether this database's history includes `position`.
pub fn holds(sql: &mut Sql, position: Position) -> QueryResult<bool> {
    let stamp = change_log::table
        .find(position.seq)
        .select(change_log::stamp)
        .first::<i64>(sql)
        .optional()?;
    Ok(stamp == Some(position.stamp))
}

/// The next few entries, or `None` if `position` is not in this database's history.
pub fn after(sql: &mut Sql, position: Position) -> QueryResult<Option<Vec<Entry>>> {
    // One statement, so that pruning cannot open a gap between the check and the rows.
    let rows = change_log::table
        .filter(change_log::seq.ge(position.seq))
        .order(change_log::seq)
        .limit(64);
    let mut rows = rows
        .select(Entry::as_select())
        .load::<Entry>(sql)?
        .into_iter();
    Ok(rows
        .next()
        .is_some_and(|first| first.position == position)
        .then(|| rows.collect()))
}

pub fn append(
    sql: &mut Sql,
    head: Position,
    changes: &Changes,
    now: Moment,
) -> QueryResult<Vec<Entry>> {
    let mut appended = Vec::new();
    for (seq, changes) in (head.seq + 1..).zip(changes.batches()) {
        let position = Position {
            seq,
            stamp: rand::random(),
        };
        let row = (
            change_log::seq.eq(seq),
            change_log::stamp.eq(position.stamp),
            change_log::changes.eq(&changes),
            change_log::created_at.eq(now),
        );
        diesel::insert_into(change_log::table)
            .values(row)
            .execute(sql)?;
        appended.push(Entry { position, changes });
    }
    Ok(appended)
}

/// Deletes a batch of the oldest rows written before `cutoff`, never the head, and says how many.
pub fn prune(sql: &mut Sql, cutoff: Moment) -> QueryResult<usize> {
    let oldest = change_log::table
        .filter(change_log::seq.lt(head(sql)?.seq))
        .order(change_log::seq)
        .limit(500);
    let oldest: Vec<(i64, Moment)> = oldest
        .select((change_log::seq, change_log::created_at))
        .load(sql)?;
    match oldest
        .iter()
        .take_while(|(_, written)| *written < cutoff)
        .last()
    {
        Some((last, _)) => {
            diesel::delete(change_log::table.filter(change_log::seq.le(last))).execute(sql)
        }
        None => Ok(0),
    }
}
