//! The `entries` table.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::eligibility::{self, Standing};
use super::source::Source;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::{Cursor, Key, Page};
use crate::base::{secrets, text};
use crate::features::accounts::diner;
use crate::features::follows::graph;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::{ENTRANTS, Lottery, State, lottery};
use crate::store::sql::conditions::{anyone, beyond, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, entries, lotteries};
use crate::store::sql::visibility::{hidden_row, visible};
use crate::store::{Reader, Sql, Tx};

enum_column! {
    /// What an entrant said to "Email me if I win". With no answer, a winner gets only the reminder.
    MailChoice { Unanswered = 0, Yes = 1, No = 2 }
}

#[derive(Clone, Copy, Queryable, Selectable)]
#[diesel(table_name = entries)]
pub struct Entry {
    pub lottery_id: LotteryId,
    pub diner_id: DinerId,
    pub standing: Standing,
    #[diesel(column_name = wants_mail)]
    pub mail_choice: MailChoice,
    pub created_at: Moment,
}

#[derive(Default)]
pub struct Application {
    pub code: String,
    /// Follow the diner that the rules require, if need be.
    pub will_follow: bool,
    /// The `from` tag of the link that they came by.
    pub from: String,
}

/// Says whether the entry is new.
pub fn enter(tx: &mut Tx, id: LotteryId, me: DinerId, application: &Application) -> Result<bool> {
    let lottery = open(tx, id)?;
    let diner = Some(diner::get(tx.sql, me)?)
        .filter(|diner| diner.is_active())
        .ok_or(Error::SignInFirst)?;
    let row = (
        (
            entries::lottery_id.eq(id),
            entries::diner_id.eq(me),
            entries::created_at.eq(tx.now),
        ),
        (
            entries::standing.eq(Standing::Stands),
            entries::wants_mail.eq(MailChoice::Unanswered),
        ),
        entries::source.eq(Source::of_tag(&application.from)),
    );
    // Inserting first saves a look-up in a rush; a refusal below undoes it.
    let is_new = each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(entries::table)
        .values(row)
        .execute(sql))?
        > 0;
    let code = &lottery.plan.conditions.entry_code;
    if is_new
        && !code.is_empty()
        && !secrets::same(&text::fold(code), &text::fold(&application.code))
    {
        return Err(EntryRefusal::WrongCode.into());
    }
    match eligibility::obstacle(tx.sql, tx.now, &lottery, &diner)? {
        Some(EntryRefusal::MustFollow(star)) if application.will_follow => {
            _ = graph::follow(tx, me, star.id)?
        }
        Some(obstacle) if is_new => return Err(obstacle.into()),
        _ => {}
    }
    if is_new {
        eligibility::waive_if_lapsed(tx, &lottery, me)?;
        tx.sets.add(ENTRANTS.of(id), &[me]);
    }
    Ok(is_new)
}

pub fn withdraw(tx: &mut Tx, id: LotteryId, me: DinerId) -> Result<()> {
    open(tx, id)?;
    if diesel::delete(entries::table.find((id, me))).execute(tx.sql)? > 0 {
        eligibility::end_waiver(tx, id, me)?;
        tx.sets.remove(ENTRANTS.of(id), &[me]);
    }
    Ok(())
}

/// For an account that becomes a place, and so could not collect a prize.
pub fn withdraw_from_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let theirs = entries::table
        .inner_join(lotteries::table)
        .filter(entries::diner_id.eq(diner));
    for id in theirs
        .filter(lotteries::state.eq(State::Open))
        .select(entries::lottery_id)
        .load(tx.sql)?
    {
        withdraw(tx, id, diner)?;
    }
    Ok(())
}

fn open(tx: &mut Tx, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::published(tx.sql, id)?;
    match lottery.state {
        State::Open if lottery.opens_at.is_some_and(|opens_at| tx.now < opens_at) => {
            Err(EntryRefusal::NotOpenYet.into())
        }
        State::Open => Ok(lottery),
        State::Cancelled => Err(EntryRefusal::Cancelled.into()),
        State::Draft | State::Closed | State::Drawn => Err(EntryRefusal::Closed.into()),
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
            "mail_if_i_win": entry.mail_choice,
        })
    };
    Ok(json!({"entries": Value::from_iter(theirs.load(db.sql)?.into_iter().map(to_json))}))
}

pub fn find(sql: &mut Sql, id: LotteryId, diner: DinerId) -> QueryResult<Option<Entry>> {
    entries::table
        .find((id, diner))
        .select(Entry::as_select())
        .first(sql)
        .optional()
}

/// The newest first. Once the list is fixed, it keeps those who are suspended or deleted later.
pub fn entrants(sql: &mut Sql, lottery: &Lottery, cursor: Cursor) -> QueryResult<Page<DinerId>> {
    let counted = if lottery.closed_at.is_some() {
        anyone()
    } else {
        visible(entries::diner_id)
    };
    let standing = of_lottery(lottery.id)
        .filter(entries::standing.eq(Standing::Stands))
        .filter(counted);
    let columns = (entries::created_at, entries::diner_id);
    let rows: Vec<(Moment, DinerId)> = seek!(
        sql,
        standing.select(columns),
        cursor,
        (entries::created_at, entries::diner_id)
    )?;
    Ok(Page::new(cursor, rows, |(at, id)| Key::new(*at, *id)).map(|(_, id)| id))
}

/// Those in the fixed list who have been suspended or deleted since.
pub fn hidden_entrants(sql: &mut Sql, id: LotteryId) -> QueryResult<Vec<DinerId>> {
    let hidden = diners::table.filter(hidden_row()).select(diners::id);
    let standing =
        of_lottery(id).filter(unindexed(entries::standing, "=", Standing::Stands as i64));
    standing
        .filter(entries::diner_id.eq_any(hidden))
        .select(entries::diner_id)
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

pub fn standing_after(
    sql: &mut Sql,
    id: LotteryId,
    after: DinerId,
    limit: i64,
) -> QueryResult<Vec<DinerId>> {
    let stands = unindexed(entries::standing, "=", Standing::Stands as i64);
    let rows = of_lottery(id)
        .filter(entries::diner_id.gt(after))
        .filter(stands);
    rows.order(entries::diner_id)
        .limit(limit)
        .select(entries::diner_id)
        .load(sql)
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
