//! Pieces of SQL about follows, for other features' statements. No other feature names the table.
//!
//! A `column` belongs to the outer statement. Give it with its table, as in `entries.diner_id`.

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::store::sql::conditions::{Condition, Tables};

/// `fan` follows the diner whom `column` names.
pub fn is_followed_by(column: &'static str, fan: DinerId) -> Condition {
    is_live(
        &format!("pair.diner_id = ? AND pair.follow_diner_id = {column}"),
        fan,
    )
}

/// The diner whom `column` names follows `star`.
pub fn is_fan_of(column: &'static str, star: DinerId) -> Condition {
    is_live(
        &format!("pair.diner_id = {column} AND pair.follow_diner_id = ?"),
        star,
    )
}

/// A scalar subquery stays one look-up a row on both databases.
fn is_live(pair: &str, diner: DinerId) -> Condition {
    Condition::new(
        format!("COALESCE((SELECT pair.is_valid FROM follows pair WHERE {pair}), 0) = 1"),
        vec![diner.0],
    )
}

/// `fan` follows the diner whom `column` names, or did so at some time after `since`.
pub fn was_followed_by(column: &'static str, fan: DinerId, since: Moment) -> Condition {
    let pair = format!("pair.diner_id = ? AND pair.follow_diner_id = {column}");
    Condition::new(
        format!(
            "EXISTS (SELECT 1 FROM follows pair WHERE {pair} AND (pair.is_valid = 1 OR pair.updated_at > ?))"
        ),
        vec![fan.0, since.0],
    )
}

/// `fan` waits to be approved by the diner whom `column` names.
pub fn is_asked_by(column: &'static str, fan: DinerId) -> Condition {
    let request = format!("SELECT 1 FROM fan_requests WHERE star_id = {column} AND fan_id = ?");
    Condition::new(format!("({request}) IS NOT NULL"), vec![fan.0])
}

/// No block stands, either way, between `diner` and the one whom `column` names.
pub fn is_unblocked(column: &'static str, diner: DinerId) -> Condition {
    let lacks = |pair: String| {
        Condition::new(
            format!("(SELECT 1 FROM blocks WHERE {pair}) IS NULL"),
            vec![diner.0],
        )
    };
    lacks(format!("blocks.diner_id = ? AND blocked_id = {column}")).and_also(lacks(format!(
        "blocks.diner_id = {column} AND blocked_id = ?"
    )))
}

/// The diner whom `column` names has blocked nobody, and nobody has blocked them.
pub fn is_in_no_block(column: &'static str) -> Condition {
    let lacks =
        |side| format!("(SELECT 1 FROM blocks WHERE blocks.{side} = {column} LIMIT 1) IS NULL");
    Condition::new(
        ["diner_id", "blocked_id"].map(lacks).join(" AND "),
        Vec::new(),
    )
}

/// Selects those whom `fan` follows, as a column named `account`.
pub fn followed_accounts(fan: DinerId) -> Tables {
    Tables::new(format!("{ACCOUNTS} ?"), vec![fan.0])
}

/// As [`followed_accounts`], but it selects nobody if they are `many` or more. No row has the id 0.
pub fn followed_accounts_unless(fan: DinerId, many: i64) -> Tables {
    let zero_if_many = format!(
        "SELECT 0 FROM follows WHERE diner_id = ? AND is_valid = 1 LIMIT 1 OFFSET {}",
        many - 1
    );
    Tables::new(
        format!("{ACCOUNTS} COALESCE(({zero_if_many}), ?)"),
        vec![fan.0, fan.0],
    )
}

const ACCOUNTS: &str =
    "SELECT follow_diner_id AS account FROM follows WHERE is_valid = 1 AND diner_id =";
