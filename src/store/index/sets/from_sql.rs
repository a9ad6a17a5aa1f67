//! The SQL answer to each question: the fallback, and the definition of what Redis should hold.

use std::collections::HashSet;

use diesel::prelude::*;
use rand::seq::SliceRandom;

use super::{Answer, Answers, Question, Questions, Set};
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::{MAX_IDS, among, visible, visible_in_bulk};
use crate::store::sql::dialect::Backend;
use crate::store::sql::schema::{diners, entries, follows};

/// A sample is drawn from this many times its size of the set's first rows, so that its cost is bounded.
const SAMPLE_WINDOW: i64 = 4;

/// Evaluates `$body` with the rows of a set's members, and the column that holds them.
/// `$seen` makes the condition that leaves hidden diners out.
macro_rules! with_rows {
    ($set:expr, $seen:expr, |$rows:ident, $member:ident| $body:expr) => {
        match $set {
            Set::Follow(diner) => {
                let $member = follows::follow_diner_id;
                let $rows = follows::table.into_boxed::<Backend>().filter($seen($member));
                let $rows = $rows.filter(follows::diner_id.eq(diner)).filter(follows::is_valid.eq(true));
                $body
            }
            Set::Fans(diner) => {
                let $member = follows::diner_id;
                let $rows = follows::table.into_boxed::<Backend>().filter($seen($member));
                let $rows =
                    $rows.filter(follows::follow_diner_id.eq(diner)).filter(follows::is_valid.eq(true));
                $body
            }
            Set::Entrants(lottery) => {
                let $member = entries::diner_id;
                let $rows = entries::table.into_boxed::<Backend>().filter($seen($member));
                let $rows = $rows.filter(entries::lottery_id.eq(lottery)).filter(entries::standing.eq(0));
                $body
            }
            set @ (Set::Gone | Set::Private) => {
                let ($member, $rows) = (diners::id, diners::table.into_boxed::<Backend>());
                let $rows = match set {
                    Set::Gone => $rows.filter(diners::status.gt(0)),
                    _ => $rows.filter(diners::hides_lists.eq(true)),
                };
                $body
            }
        }
    };
}

pub fn answer(sql: &mut Sql, questions: &Questions) -> QueryResult<Answers> {
    questions.0.iter().map(|question| answer_one(sql, question)).collect::<QueryResult<_>>().map(Answers)
}

fn answer_one(sql: &mut Sql, question: &Question) -> QueryResult<Answer> {
    Ok(match *question {
        Question::Count(set) => Answer::count(count(sql, set)?),
        Question::Among(set, ref ids) => Answer::members(members_among(sql, set, ids)?),
        Question::FollowedIn(diner, set) => {
            let followed = members(sql, Set::Follow(diner), i64::MAX)?;
            Answer::members(members_among(sql, set, &followed)?)
        }
        Question::FollowedNotIn(diner, set) => {
            let mut followed = members(sql, Set::Follow(diner), i64::MAX)?;
            let shared: HashSet<DinerId> = members_among(sql, set, &followed)?.into_iter().collect();
            followed.retain(|id| !shared.contains(id));
            Answer::members(followed)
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
    let count: i64 = with_rows!(set, visible_in_bulk, |rows, _member| rows.count().get_result(sql))?;
    Ok(count as u64)
}

fn members(sql: &mut Sql, set: Set, limit: i64) -> QueryResult<Vec<DinerId>> {
    with_rows!(set, visible, |rows, member| rows.select(member).limit(limit).load(sql))
}

pub fn members_among(sql: &mut Sql, set: Set, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let mut found = Vec::new();
    for ids in ids.chunks(MAX_IDS) {
        let rows = with_rows!(set, visible, |rows, member| {
            rows.filter(among(member, ids)).select(member).load::<DinerId>(sql)
        });
        found.extend(rows?);
    }
    Ok(found)
}
