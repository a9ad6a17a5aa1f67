//! Entering a lottery, and withdrawing.

use diesel::prelude::*;

use super::eligibility::{self, Standing};
use super::entries::{self, Entry, MailChoice};
use super::source::Source;
use super::{addresses, review, visit_codes};
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, LotteryId};
use crate::base::{secrets, text};
use crate::features::accounts::diner;
use crate::features::follows::graph;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::{ENTRANTS, Lottery, State, lottery};
use crate::store::Tx;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{entries as rows, lotteries};

#[derive(Default)]
pub struct Application {
    /// The entry code, or a visit code.
    pub code: String,
    /// Follow the diner that the rules require, if need be.
    pub will_follow: bool,
    /// The `from` tag of the link that they came by.
    pub from: String,
    pub browser_mark: Option<String>,
    /// The form said that the organiser gets a winner's address.
    pub shares_address: bool,
}

pub enum Entered {
    New,
    Already,
    /// With how many they have now.
    AnotherChance(i16),
}

pub fn enter(
    tx: &mut Tx,
    id: LotteryId,
    me: DinerId,
    application: &Application,
) -> Result<Entered> {
    let lottery = open(tx, id)?;
    let diner = Some(diner::get(tx.sql, me)?)
        .filter(|diner| diner.is_active())
        .ok_or(Error::SignInFirst)?;
    // Inserting first saves a look-up in a rush; a refusal below undoes it.
    let earlier = if insert(tx, id, me, application)? {
        None
    } else {
        not_struck(tx, id, me)?
    };
    let (is_new, conditions) = (earlier.is_none(), &lottery.plan.conditions);
    let code = &conditions.entry_code;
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
        // No code is spent on an entry that would be left out.
        Some(obstacle) if is_new || lottery.plan.takes_visit_codes() => return Err(obstacle.into()),
        _ => {}
    }
    let had = earlier.map_or(1, |entry| entry.chances);
    let chances = if lottery.plan.takes_visit_codes() {
        visit_codes::spend(tx, &lottery, me, &application.code)?
    } else {
        had
    };
    if chances > had {
        diesel::update(rows::table.find((id, me)))
            .set(rows::chances.eq(chances))
            .execute(tx.sql)?;
        add_extra_chances(tx, id, chances - had)?;
    }
    if !is_new {
        return Ok(if chances > had {
            Entered::AnotherChance(chances)
        } else {
            Entered::Already
        });
    }
    if conditions.needs_email {
        addresses::keep(tx, id, &diner)?;
    }
    eligibility::waive_if_lapsed(tx, &lottery, me)?;
    tx.sets.add(ENTRANTS.of(id), &[me]);
    Ok(Entered::New)
}

/// Says whether the entry is new.
fn insert(tx: &mut Tx, id: LotteryId, me: DinerId, application: &Application) -> QueryResult<bool> {
    let browser = application
        .browser_mark
        .as_ref()
        .map(|mark| review::browser_digest(id, mark));
    let row = (
        (
            rows::lottery_id.eq(id),
            rows::diner_id.eq(me),
            rows::created_at.eq(tx.now),
        ),
        (
            rows::standing.eq(Standing::Stands),
            rows::wants_mail.eq(MailChoice::Unanswered),
        ),
        (
            rows::source.eq(Source::of_tag(&application.from)),
            rows::browser.eq(browser),
            rows::shares_address.eq(application.shares_address),
        ),
    );
    Ok(
        each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(rows::table)
            .values(row)
            .execute(sql))?
            > 0,
    )
}

/// Their visit codes stay spent, and count again if they enter again.
pub fn withdraw(tx: &mut Tx, id: LotteryId, me: DinerId) -> Result<()> {
    open(tx, id)?;
    if let Some(entry) = not_struck(tx, id, me)? {
        diesel::delete(rows::table.find((id, me))).execute(tx.sql)?;
        eligibility::end_waiver(tx, id, me)?;
        take_out_of_counts(tx, &entry)?;
    }
    Ok(())
}

/// For an account that becomes a place, and so could not collect a prize.
pub fn withdraw_from_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let theirs = rows::table
        .inner_join(lotteries::table)
        .filter(rows::diner_id.eq(diner));
    let standing = theirs
        .filter(lotteries::state.eq(State::Open))
        .filter(rows::standing.eq(Standing::Stands));
    for id in standing.select(rows::lottery_id).load(tx.sql)? {
        withdraw(tx, id, diner)?;
    }
    Ok(())
}

pub(super) fn take_out_of_counts(tx: &mut Tx, entry: &Entry) -> QueryResult<()> {
    tx.sets
        .remove(ENTRANTS.of(entry.lottery_id), &[entry.diner_id]);
    add_extra_chances(tx, entry.lottery_id, 1 - entry.chances)
}

fn add_extra_chances(tx: &mut Tx, id: LotteryId, more: i16) -> QueryResult<()> {
    let sum = lotteries::extra_chances.eq(lotteries::extra_chances + i64::from(more));
    diesel::update(lotteries::table.find(id))
        .set(sum)
        .execute(tx.sql)
        .map(drop)
}

/// A struck entry can be neither renewed nor withdrawn, which would hide the strike.
fn not_struck(tx: &mut Tx, id: LotteryId, me: DinerId) -> Result<Option<Entry>> {
    match entries::find(tx.sql, id, me)? {
        Some(entry) if entry.standing == Standing::Struck => Err(EntryRefusal::Struck.into()),
        found => Ok(found),
    }
}

fn open(tx: &mut Tx, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::published(tx.sql, id)?;
    match lottery.state {
        State::Open if lottery.plan.has_guests() => Err(EntryRefusal::GuestsOnly.into()),
        State::Open if lottery.opens_at.is_some_and(|opens_at| tx.now < opens_at) => {
            Err(EntryRefusal::NotOpenYet.into())
        }
        State::Open => Ok(lottery),
        State::Cancelled => Err(EntryRefusal::Cancelled.into()),
        State::Draft | State::Closed | State::Drawn => Err(EntryRefusal::Closed.into()),
    }
}
