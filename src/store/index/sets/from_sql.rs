//! The SQL answer to each question: the fallback, and the definition of what Redis should hold.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use diesel::prelude::*;
use diesel::sql_types::BigInt;
use rand::seq::SliceRandom;

use super::family::Hidden;
use super::{Answer, Answers, Family, Question, Questions, Set};
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::{ColumnName, Condition, MAX_IDS, among, compare};
use crate::store::sql::visibility::{visible, visible_in_bulk};

/// A sample is drawn from this many times its size of the set's first rows, so that its cost is bounded.
const SAMPLE_WINDOW: i64 = 4;

pub fn answer(sql: &mut Sql, questions: &Questions) -> QueryResult<Answers> {
    let mut loaded = SmallSets::default();
    let answers = questions
        .0
        .iter()
        .map(|question| answer_one(sql, question, &mut loaded));
    answers.collect::<QueryResult<_>>().map(Answers)
}

/// A page intersects the viewer's follows with many sets, and should load them only once.
#[derive(Default)]
struct SmallSets(HashMap<Set, Vec<DinerId>>);

impl SmallSets {
    fn members(&mut self, sql: &mut Sql, set: Set) -> QueryResult<&[DinerId]> {
        Ok(match self.0.entry(set) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(members(sql, set, i64::MAX)?),
        })
    }
}

fn answer_one(sql: &mut Sql, question: &Question, loaded: &mut SmallSets) -> QueryResult<Answer> {
    Ok(match *question {
        Question::Count(set) => Answer::count(count(sql, set)?),
        Question::Among(set, ref ids) => Answer::members(members_among(sql, set, ids)?),
        Question::Intersection(small, other) => {
            let candidates = loaded.members(sql, small)?;
            Answer::members(members_among(sql, other, candidates)?)
        }
        Question::Difference(small, other) => {
            let mut candidates = loaded.members(sql, small)?.to_vec();
            let shared: HashSet<DinerId> = members_among(sql, other, &candidates)?
                .into_iter()
                .collect();
            candidates.retain(|id| !shared.contains(id));
            Answer::members(candidates)
        }
        Question::Sample(set, size) => {
            let mut window = members(sql, set, size as i64 * SAMPLE_WINDOW)?;
            window.shuffle(&mut rand::rng());
            window.truncate(size);
            Answer::members(window)
        }
    })
}

fn count(sql: &mut Sql, set: Set) -> QueryResult<u64> {
    let select = format!("SELECT COUNT(*) FROM {}", set.family.table);
    let query = shown_rows(set, visible_in_bulk).into_query::<BigInt>(&select, "");
    Ok(query.get_result::<i64>(sql)? as u64)
}

fn members(sql: &mut Sql, set: Set, limit: i64) -> QueryResult<Vec<DinerId>> {
    load(
        sql,
        set,
        shown_rows(set, visible),
        &format!("LIMIT {limit}"),
    )
}

fn members_among(sql: &mut Sql, set: Set, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    load_among(sql, set, ids, || shown_rows(set, visible))
}

/// Which of `ids` Redis should hold in the set, as opposed to those that an answer shows.
pub fn stored_among(sql: &mut Sql, set: Set, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    match set.family.hidden {
        Hidden::TakenOut => members_among(sql, set, ids),
        Hidden::Subtracted(_) | Hidden::Kept => load_among(sql, set, ids, || set.rows()),
    }
}

/// The sets of a family that have a row for this diner.
pub fn sets_of(sql: &mut Sql, family: &'static Family, diner: DinerId) -> QueryResult<Vec<Set>> {
    let Some(owner) = &family.owner else {
        let set = family.only();
        let is_in = !load_among(sql, set, &[diner], || set.rows())?.is_empty();
        return Ok(if is_in { vec![set] } else { Vec::new() });
    };
    let rows = compare(family.member, "=", diner.0)
        .and_also(family.filter.indexed())
        .and_also(owner.is_kept());
    let select = format!("SELECT {} FROM {}", owner.column, family.table);
    let owners: Vec<i64> = rows.into_query::<BigInt>(&select, "").load(sql)?;
    Ok(owners.into_iter().map(|owner| family.of(owner)).collect())
}

fn shown_rows(set: Set, is_visible: fn(ColumnName) -> Condition) -> Condition {
    match set.family.hidden {
        Hidden::TakenOut | Hidden::Subtracted(_) => {
            set.rows().and_also(is_visible(set.family.member))
        }
        Hidden::Kept => set.rows(),
    }
}

fn load_among(
    sql: &mut Sql,
    set: Set,
    ids: &[DinerId],
    rows: impl Fn() -> Condition,
) -> QueryResult<Vec<DinerId>> {
    let mut found = Vec::new();
    for ids in ids.chunks(MAX_IDS) {
        found.extend(load(
            sql,
            set,
            rows().and_also(among(set.family.member, ids)),
            "",
        )?);
    }
    Ok(found)
}

fn load(sql: &mut Sql, set: Set, rows: Condition, rest: &str) -> QueryResult<Vec<DinerId>> {
    let select = format!("SELECT {} FROM {}", set.family.member, set.family.table);
    rows.into_query::<BigInt>(&select, rest).load(sql)
}
