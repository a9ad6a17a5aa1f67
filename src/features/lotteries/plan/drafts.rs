//! A lottery from its first draft to its publication, which fixes its rules.

use diesel::prelude::*;

use super::opening::OpenLottery;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::base::secrets;
use crate::features::accounts::diner;
use crate::features::lotteries::proof::beacon;
use crate::features::lotteries::proof::record::{self, Earning, Pool, Promise, Rules};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::plan::{Conditions, Plan, Thanks};
use crate::features::lotteries::rows::{guest_list, lottery, stage_pictures};
use crate::features::lotteries::{Lottery, State};
use crate::features::vouchers::giving;
use crate::services::audit::{self, Actor};
use crate::services::{jobs, pictures};
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

pub fn draft(tx: &mut Tx, plan: &Plan, actor: Actor) -> Result<LotteryId> {
    let row = (
        lotteries::state.eq(State::Draft),
        lotteries::plan.eq(serde_json::to_string(plan)?),
        lotteries::host_id.eq(plan.host),
        lotteries::closes_at.eq(plan.closes_at),
    );
    diesel::insert_into(lotteries::table)
        .values(row)
        .execute(tx.sql)?;
    let id = LotteryId(tx.sql.last_insert_id()?);
    audit::act("audit-drafted")
        .on_lottery(id)
        .record(tx, actor)?;
    Ok(id)
}

pub fn edit(tx: &mut Tx, id: LotteryId, plan: &Plan, actor: Actor) -> Result<()> {
    let before = still_a_draft(tx.sql, id)?.plan;
    if !plan.has_guests() {
        guest_list::clear(tx, id)?;
    }
    stage_pictures::follow_prizes(tx, id, &before.prizes, &plan.prizes)?;
    let json = serde_json::to_string(plan)?;
    let row = (
        lotteries::plan.eq(json),
        lotteries::host_id.eq(plan.host),
        lotteries::closes_at.eq(plan.closes_at),
    );
    diesel::update(lotteries::table.find(id))
        .set(row)
        .execute(tx.sql)?;
    audit::act("audit-edited").on_lottery(id).record(tx, actor)
}

/// The photo is no part of the rules, so it may change at any time.
pub fn set_photo(tx: &mut Tx, id: LotteryId, photo: Option<&str>, actor: Actor) -> Result<()> {
    let old = lottery::requested(tx.sql, id)?.photo;
    diesel::update(lotteries::table.find(id))
        .set(lotteries::photo.eq(photo))
        .execute(tx.sql)?;
    pictures::exchange(tx, old.as_deref(), photo)?;
    audit::act("audit-photo").on_lottery(id).record(tx, actor)
}

/// The copy closes on the same weekday, at the same time on the clock, in a week to come.
pub fn copy(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<LotteryId> {
    let original = lottery::requested(tx.sql, id)?;
    let plan = original
        .plan
        .weeks_later(original.plan.weeks_until_next(tx.now))?;
    draft_like(tx, &original, &plan, actor)
}

/// A draft that shares another lottery's pictures. Guests and visit codes are never copied.
pub fn draft_like(tx: &mut Tx, original: &Lottery, plan: &Plan, actor: Actor) -> Result<LotteryId> {
    let copy = draft(tx, plan, actor)?;
    if let Some(photo) = &original.photo {
        set_photo(tx, copy, Some(photo), actor)?;
    }
    stage_pictures::copy(tx, original.id, copy)?;
    Ok(copy)
}

pub fn discard(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<()> {
    let draft = still_a_draft(tx.sql, id)?;
    guest_list::clear(tx, id)?;
    stage_pictures::clear(tx, id)?;
    diesel::delete(lotteries::table.find(id)).execute(tx.sql)?;
    pictures::exchange(tx, draft.photo.as_deref(), None)?;
    audit::act("audit-discarded")
        .because(&draft.plan.title)
        .record(tx, actor)
}

pub fn still_a_draft(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::requested(sql, id)?;
    if !lottery.is_draft() {
        return Err(StepRefusal::AlreadyPublished.into());
    }
    Ok(lottery)
}

pub fn publish(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<()> {
    publish_with_hold(tx, id, false, actor)
}

/// A closed place publishes nothing new, but a lottery of its own that is on hold can be replaced by another.
pub fn publish_in_place_of(tx: &mut Tx, id: LotteryId, old: &Lottery, actor: Actor) -> Result<()> {
    publish_with_hold(tx, id, old.is_on_hold(), actor)
}

fn publish_with_hold(tx: &mut Tx, id: LotteryId, is_held: bool, actor: Actor) -> Result<()> {
    let lottery = lottery::requested(tx.sql, id)?;
    match lottery.state {
        State::Draft => {}
        State::Cancelled => return Err(StepRefusal::Cancelled.into()),
        State::Open | State::Closed | State::Drawn => return Ok(()),
    }
    let host = diner::get(tx.sql, lottery.plan.host)?;
    if host.summary.is_place && !host.is_active() && !is_held {
        return Err(StepRefusal::HostClosed.into());
    }
    if lottery.plan.closes_at <= tx.now {
        return Err(StepRefusal::ClosingTimePast(id).into());
    }
    if lottery.plan.closes_before_it_opens() {
        return Err(StepRefusal::OpensTooLate(id).into());
    }
    let (chance, secret) = match lottery.drand_round() {
        Some(round) => (
            Promise::Drand {
                chain: beacon::CHAIN.to_owned(),
                round,
            },
            None,
        ),
        None => {
            let secret = hex::encode(secrets::random_bytes::<32>());
            (
                Promise::Sealed {
                    commitment: secrets::sha(&secret),
                },
                Some(secret),
            )
        }
    };
    if lottery.plan.thanks.is_some() {
        giving::show_wallets(tx)?;
    }
    let opens_at = lottery.plan.opens_at.filter(|opens_at| *opens_at > tx.now);
    jobs::enqueue_at(tx, &OpenLottery { lottery: id }, opens_at.unwrap_or(tx.now))?;
    let published = (
        lotteries::opens_at.eq(opens_at),
        lotteries::is_held.eq(is_held),
        lotteries::is_unlisted.eq(lottery.plan.is_unlisted),
        lotteries::state.eq(State::Open),
        lotteries::rules.eq(record::to_json(&rules_of(lottery, chance))?),
        lotteries::secret.eq(secret),
        lotteries::published_at.eq(tx.now),
    );
    diesel::update(lotteries::table.find(id))
        .set(published)
        .execute(tx.sql)?;
    audit::act("audit-published")
        .on_lottery(id)
        .record(tx, actor)
}

fn rules_of(Lottery { id, plan, .. }: Lottery, chance: Promise) -> Rules {
    let earning = match plan.pool {
        Pool::Guests => Earning::GuestList,
        Pool::Diners if plan.has_earned_chances() => Earning::VisitsAndFriends {
            most_for_visits: plan.conditions.most_visit_chances,
            most_for_friends: plan.conditions.most_friend_chances,
        },
        Pool::Diners => Earning::VisitCodes {
            most: plan.conditions.most_visit_codes,
        },
    };
    Rules {
        version: plan.version(),
        entrants: plan.has_chances().then_some(plan.pool),
        chances: plan.has_chances().then_some(earning),
        lottery: id,
        title: plan.title,
        closes_at: plan.closes_at.timestamp(),
        one_prize_each: plan.one_prize_each,
        prizes: plan.prizes,
        chance,
        conditions: public_conditions(&plan.conditions),
        claim_days: plan.claim_days,
        opens_at: plan.opens_at.map(Moment::timestamp),
        terms: plan.terms,
        thanks: plan.thanks.as_ref().map(public_thanks),
    }
}

fn public_thanks(thanks: &Thanks) -> serde_json::Value {
    serde_json::json!({"gift": thanks.gift.name, "valid_days": thanks.gift.valid_days, "most": thanks.most})
}

fn public_conditions(conditions: &Conditions) -> serde_json::Value {
    let mut public = serde_json::json!({
        "must_follow": conditions.must_follow,
        "min_account_days": conditions.min_account_days,
        "no_winners_within_days": conditions.no_winners_within_days,
        "needs_entry_code": !conditions.entry_code.is_empty(),
    });
    for (name, applies) in [
        ("needs_email", conditions.needs_email),
        ("bars_team", conditions.bars_team),
    ] {
        if applies {
            public[name] = true.into();
        }
    }
    public
}
