//! A row of `entries`, and the ways to find some.

use std::collections::HashMap;

use diesel::prelude::*;
use diesel::sql_types::{BigInt, SmallInt};
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::{Cursor, Key, Page, ROWS_TO_LOAD};
use crate::base::secrets;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::stakes::Stake;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::store::sql::conditions::{MAX_IDS, among, anyone, beyond, compare, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, entries};
use crate::store::sql::visibility::{once_visible_row, visible};
use crate::store::{Reader, Sql, Tx};

enum_column! {
    /// Whether an entry stands, or why it was left out. Only a strike comes before the close.
    Standing { Stands = 0, AccountGone = 1, NotFollowing = 2, RecentWinner = 3, OnTheTeam = 4, Struck = 5 }
}

impl Standing {
    /// The catalogue key of why the entry was left out, if it was.
    pub fn reason(self) -> Option<&'static str> {
        match self {
            Self::Stands => None,
            Self::AccountGone => Some("left-out-gone"),
            Self::NotFollowing => Some("left-out-not-following"),
            Self::RecentWinner => Some("left-out-recent-winner"),
            Self::OnTheTeam => Some("left-out-team"),
            Self::Struck => Some("left-out-struck"),
        }
    }
}

enum_column! {
    /// What an entrant said to "Email me if I win". Only a no stops a winner's letters.
    MailChoice { Unanswered = 0, Yes = 1, No = 2 }
}

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = entries)]
pub struct Entry {
    pub lottery_id: LotteryId,
    pub diner_id: DinerId,
    pub standing: Standing,
    #[diesel(column_name = wants_mail)]
    pub mail_choice: MailChoice,
    pub created_at: Moment,
    pub chances: i16,
    strike_reason: Option<String>,
}

impl Entry {
    /// Why it was left out, if it was.
    pub fn left_out_because(&self) -> Option<Message> {
        let words = message(self.standing.reason()?);
        Some(words.with("reason", self.strike_reason.as_deref().unwrap_or_default()))
    }
}

pub fn set_wants_mail(tx: &mut Tx, id: LotteryId, me: DinerId, wants_mail: bool) -> Result<()> {
    find(tx.sql, id, me)?.ok_or(EntryRefusal::NotEntered)?;
    let choice = if wants_mail {
        MailChoice::Yes
    } else {
        MailChoice::No
    };
    diesel::update(entries::table.find((id, me)))
        .set(entries::wants_mail.eq(choice))
        .execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = entries::table
        .filter(entries::diner_id.eq(diner))
        .select(Entry::as_select());
    let to_json = |entry: Entry| {
        json!({
            "lottery": entry.lottery_id,
            "entered_at": entry.created_at.timestamp(),
            "standing": entry.standing,
            "chances": entry.chances,
            "struck_because": entry.strike_reason,
            "mail_if_i_win": entry.mail_choice,
        })
    };
    Ok(json!({"entries": theirs.load(db.sql)?.into_iter().map(to_json).collect::<Value>()}))
}

/// The confirmed addresses of those winners whose entry form said that the organiser would get them.
pub fn shared_addresses(
    sql: &mut Sql,
    id: LotteryId,
    winners: &[DinerId],
) -> QueryResult<HashMap<DinerId, String>> {
    let mut addresses = HashMap::new();
    for winners in winners.chunks(MAX_IDS) {
        let sharing = of_lottery(id)
            .inner_join(diners::table)
            .filter(among(entries::diner_id, winners))
            .filter(entries::shares_address.and(diners::email.is_not_null()));
        addresses.extend(
            sharing
                .select((diners::id, diners::email.assume_not_null()))
                .load::<(DinerId, String)>(sql)?,
        );
    }
    Ok(addresses)
}

pub fn find_all(sql: &mut Sql, id: LotteryId, diners: &[DinerId]) -> QueryResult<Vec<Entry>> {
    let theirs = of_lottery(id).filter(among(entries::diner_id, diners));
    theirs.select(Entry::as_select()).load(sql)
}

pub fn find(sql: &mut Sql, id: LotteryId, diner: DinerId) -> QueryResult<Option<Entry>> {
    entries::table
        .find((id, diner))
        .select(Entry::as_select())
        .first(sql)
        .optional()
}

/// The newest first. Once the list is fixed, it keeps those who are suspended or deleted later.
pub fn entrants(sql: &mut Sql, lottery: &Lottery, cursor: Cursor) -> QueryResult<Page<Stake>> {
    let counted = if lottery.closed_at.is_some() {
        anyone()
    } else {
        visible(entries::diner_id)
    };
    let start = cursor.key().map_or_else(anyone, |key| {
        beyond(
            sql,
            (entries::created_at, entries::diner_id),
            key,
            cursor.is_backward(),
        )
    });
    // Left to choose, MariaDB walks this index from its top, and not from the cursor.
    let table = sql.by_index("entries", "entrants_of_lottery");
    let way = if cursor.is_backward() { "ASC" } else { "DESC" };
    let rows: Vec<(Moment, Stake)> = compare(entries::lottery_id, "=", lottery.id.0)
        .and_also(compare(entries::standing, "=", Standing::Stands as i64))
        .and_also(start)
        .and_also(counted)
        .into_query::<(BigInt, (BigInt, SmallInt))>(
            &format!("SELECT created_at, diner_id, chances FROM {table}"),
            &format!("ORDER BY created_at {way}, diner_id {way} LIMIT {ROWS_TO_LOAD}"),
        )
        .load(sql)?;
    Ok(Page::new(cursor, rows, |(at, stake)| Key::new(*at, stake.number)).map(|(_, stake)| stake))
}

/// Entries that stand, of diners who have been suspended or deleted since.
pub fn hidden_stakes(sql: &mut Sql, id: LotteryId) -> QueryResult<Vec<Stake>> {
    let hidden = diners::table.filter(once_visible_row()).select(diners::id);
    let standing =
        of_lottery(id).filter(unindexed(entries::standing, "=", Standing::Stands as i64));
    standing
        .filter(entries::diner_id.eq_any(hidden))
        .select((entries::diner_id, entries::chances))
        .load(sql)
}

pub fn left_out(sql: &mut Sql, id: LotteryId, cursor: Cursor) -> QueryResult<Page<Entry>> {
    let left_out = of_lottery(id).filter(entries::standing.gt(Standing::Stands));
    let rows = seek!(
        sql,
        left_out.select(Entry::as_select()),
        cursor,
        (entries::standing, entries::diner_id)
    )?;
    Ok(Page::new(cursor, rows, |entry: &Entry| {
        Key::new(entry.standing as i64, entry.diner_id)
    }))
}

/// Those of the lotteries in which the diner's entry stands.
pub fn standing_among(
    sql: &mut Sql,
    diner: DinerId,
    lotteries: &[LotteryId],
) -> QueryResult<Vec<LotteryId>> {
    entries::table
        .filter(among(entries::lottery_id, lotteries))
        .filter(
            entries::diner_id
                .eq(diner)
                .and(entries::standing.eq(Standing::Stands)),
        )
        .select(entries::lottery_id)
        .load(sql)
}

pub fn of_diner(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<Entry>> {
    let theirs = entries::table.filter(entries::diner_id.eq(diner));
    let rows = seek!(
        sql,
        theirs.select(Entry::as_select()),
        cursor,
        (entries::created_at, entries::lottery_id)
    )?;
    Ok(Page::new(cursor, rows, |entry: &Entry| {
        Key::new(entry.created_at, entry.lottery_id)
    }))
}

/// Of the entries that stand.
pub fn stakes_after(
    sql: &mut Sql,
    id: LotteryId,
    after: DinerId,
    limit: i64,
) -> QueryResult<Vec<Stake>> {
    let stands = unindexed(entries::standing, "=", Standing::Stands as i64);
    let rows = of_lottery(id)
        .filter(entries::diner_id.gt(after))
        .filter(stands);
    let stakes = rows
        .order(entries::diner_id)
        .limit(limit)
        .select((entries::diner_id, entries::chances));
    each_dialect!(sql, |sql| stakes.load(sql))
}

/// Those left out included.
pub fn entered_after(
    sql: &mut Sql,
    id: LotteryId,
    after: DinerId,
    limit: i64,
) -> QueryResult<Vec<DinerId>> {
    let rows = of_lottery(id).filter(entries::diner_id.gt(after));
    rows.order(entries::diner_id)
        .limit(limit)
        .select(entries::diner_id)
        .load(sql)
}

/// The next entries after a lottery and diner, in that order.
pub fn after(sql: &mut Sql, pair: Key, limit: i64) -> QueryResult<Vec<Entry>> {
    let columns = (entries::lottery_id, entries::diner_id);
    entries::table
        .filter(beyond(sql, columns, pair, true))
        .order(columns)
        .limit(limit)
        .select(Entry::as_select())
        .load(sql)
}

#[diesel::dsl::auto_type]
fn of_lottery(id: LotteryId) -> _ {
    entries::table.filter(entries::lottery_id.eq(id))
}

/// It differs in each lottery, so stored entries don't follow a browser from one to the next.
pub fn browser_digest(lottery: LotteryId, mark: &str) -> i64 {
    secrets::short_digest(&format!("{lottery}:{mark}"))
}
