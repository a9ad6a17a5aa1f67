//! A row of `lotteries`.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use anyhow::Context;
use diesel::prelude::*;
use serde_json::{Value, json};

use super::plan::Plan;
use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::revision::Revision;
use crate::base::secrets::sha;
use crate::base::source::Source;
use crate::features::lotteries::paths;
use crate::features::lotteries::proof::beacon;
use crate::features::lotteries::proof::record::{Number, Rules};
use crate::features::lotteries::refusal::StepRefusal;
use crate::store::sql::conditions::{Condition, among, anyone};
use crate::store::sql::schema::lotteries;
use crate::store::{Reader, Sql};
use crate::web::urls;

enum_column! {
    State { Draft = 0, Open = 1, Closed = 2, Drawn = 3, Cancelled = 4 }
}

/// Where a lottery stands by the clock. Its stored [`State`] follows a moment later.
#[derive(Clone, Copy, PartialEq)]
pub enum Phase {
    Draft,
    /// Published, and yet to open.
    Upcoming,
    Open,
    Closed,
    Drawn,
    Cancelled,
}

impl Phase {
    /// The catalogue key of its name.
    pub fn key(self) -> &'static str {
        match self {
            Self::Draft => "state-draft",
            Self::Upcoming => "state-upcoming",
            Self::Open => "state-open",
            Self::Closed => "state-closed",
            Self::Drawn => "state-drawn",
            Self::Cancelled => "state-cancelled",
        }
    }
}

/// The row, less the sealed secret, which stays in the database.
#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = lotteries)]
pub struct Lottery {
    pub id: LotteryId,
    pub state: State,
    #[diesel(deserialize_as = String)]
    pub plan: Plan,
    pub photo: Option<String>,
    #[diesel(column_name = rules)]
    pub rules_json: Option<String>,
    pub published_at: Option<Moment>,
    pub closed_at: Option<Moment>,
    pub entrant_count: Option<i64>,
    pub entrants_sha256: Option<String>,
    pub cancel_reason: Option<String>,
    pub cancelled_at: Option<Moment>,
    /// Only while it has yet to open. One that is cancelled before then keeps it.
    pub opens_at: Option<Moment>,
    pub guest_count: i64,
    /// All the entrants' chances, less one each. Until the close, it leaves out those of hidden diners.
    pub extra_chances: i64,
    /// Its set of entrants is empty.
    pub is_archived: bool,
    /// The lottery that was first repeated.
    pub series_id: Option<LotteryId>,
    /// How many weeks after that one it comes.
    pub series_week: i64,
    /// The lottery that took its place when its week was changed.
    pub successor_id: Option<LotteryId>,
    /// Its host is a suspended place.
    pub is_held: bool,
}

impl Lottery {
    pub fn phase(&self, now: &Moment) -> Phase {
        match self.state {
            State::Draft => Phase::Draft,
            State::Open if self.plan.closes_at <= *now => Phase::Closed,
            State::Open if self.opens_at.is_some_and(|opens_at| *now < opens_at) => Phase::Upcoming,
            State::Open => Phase::Open,
            State::Closed => Phase::Closed,
            State::Drawn => Phase::Drawn,
            State::Cancelled => Phase::Cancelled,
        }
    }

    /// The catalogue key of the word for where it stands.
    pub fn state_key(&self, now: &Moment) -> &'static str {
        if self.is_on_hold() {
            "state-held"
        } else {
            self.phase(now).key()
        }
    }

    pub fn is_open(&self, now: &Moment) -> bool {
        self.phase(now) == Phase::Open
    }

    pub fn is_upcoming(&self, now: &Moment) -> bool {
        self.phase(now) == Phase::Upcoming
    }

    pub fn is_draft(&self) -> bool {
        self.state == State::Draft
    }

    pub fn is_cancelled(&self) -> bool {
        self.state == State::Cancelled
    }

    /// Weeks that were repeated before series were recorded are known by their title.
    pub fn is_in_series_with(&self, other: &Self) -> bool {
        self.series_id.is_some() && self.series_id == other.series_id
            || self.plan.title == other.plan.title
    }

    /// A page that was opened before its week was changed still names it.
    pub fn ensure_not_superseded(&self) -> Result<()> {
        match self.successor_id {
            Some(successor) => Err(StepRefusal::Superseded(successor).into()),
            None => Ok(()),
        }
    }

    /// It is held, and would otherwise have more to come.
    pub fn is_on_hold(&self) -> bool {
        self.is_held && matches!(self.state, State::Open | State::Closed)
    }

    /// It is a guest list that has not closed. Nobody can enter one, so public lists leave it out.
    pub fn awaits_its_banquet(&self) -> bool {
        self.plan.has_guests() && self.state == State::Open
    }

    /// Whether diners can enter it now.
    pub fn takes_entries(&self, now: &Moment) -> bool {
        self.is_open(now) && !self.is_held && !self.plan.has_guests()
    }

    /// How many have entered. From the close on, that is the fixed list's length, whatever becomes of the diners in it.
    pub fn entrants(&self, in_its_set: u64) -> u64 {
        match self.entrant_count {
            Some(fixed) => fixed as u64,
            None if self.plan.has_guests() => self.guest_count as u64,
            None => in_its_set,
        }
    }

    pub fn chances(&self, in_its_set: u64) -> u64 {
        self.entrants(in_its_set) + self.extra_chances as u64
    }

    /// Whether pages show everyone's chances. Before the close, earned ones would tell who is at the restaurant now.
    pub fn shows_chances(&self) -> bool {
        self.plan.has_chances() && (self.closed_at.is_some() || !self.plan.has_earned_chances())
    }

    /// `None` in a guest list.
    pub fn diner_with(&self, number: Number) -> Option<DinerId> {
        (!self.plan.has_guests()).then_some(DinerId(number.0))
    }

    /// Whether who is in it can still change.
    pub fn has_open_list(&self) -> bool {
        self.state <= State::Open
    }

    pub fn rules(&self) -> Result<Rules> {
        Ok(serde_json::from_str(
            self.rules_json.as_deref().context("a draft has no rules")?,
        )?)
    }

    pub fn photo_revision(&self) -> Revision {
        Revision::of("photo", &self.photo)
    }

    pub fn rules_sha256(&self) -> Option<String> {
        self.rules_json.as_ref().map(sha)
    }

    pub fn drand_round(&self) -> Option<u64> {
        self.plan
            .uses_drand
            .then(|| beacon::round_for(self.plan.closes_at.timestamp()))
    }

    /// Its closing time, or when it was closed if that was earlier.
    pub fn ends_at(&self) -> Moment {
        self.closed_at
            .unwrap_or(self.plan.closes_at)
            .min(self.plan.closes_at)
    }

    /// From its opening to its close, its cancellation or now.
    pub fn time_open(&self, now: Moment) -> RangeInclusive<Moment> {
        let opened = self.published_at.max(self.plan.opens_at);
        let ended = self.closed_at.or(self.cancelled_at).unwrap_or(now);
        opened.unwrap_or(now)..=ended.min(self.plan.closes_at)
    }

    pub fn closed_early(&self) -> bool {
        self.closed_at
            .is_some_and(|closed| closed < self.plan.closes_at)
    }

    /// Whether the list was fixed when the chance was already public, as after a long outage.
    pub fn closed_after_round(&self) -> bool {
        self.closed_at
            .zip(self.drand_round())
            .is_some_and(|(closed, round)| closed >= beacon::time_of(round))
    }

    /// A time in the lottery's own zone.
    pub fn time(&self, language: &Language, moment: &Moment) -> String {
        language.time(*moment, &self.plan.zone())
    }

    /// The path that its QR code opens, tagged with where the code is shown.
    pub fn entry_path(&self, source: Source) -> String {
        let path = format!("{}?from={}", paths::lottery(self.id), source.tag());
        match self.plan.conditions.entry_code.as_str() {
            "" => path,
            code => format!("{path}&code={}", urls::encode(code)),
        }
    }
}

/// For an id that another row holds, so the lottery must exist.
pub fn get(sql: &mut Sql, id: LotteryId) -> QueryResult<Lottery> {
    lotteries::table
        .find(id)
        .select(Lottery::as_select())
        .first(sql)
}

/// For an id that a visitor gave: the lottery, or `NotFound`.
pub fn requested(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    get(sql, id).optional()?.ok_or(Error::NotFound)
}

/// A lottery that everyone may see, or `NotFound`.
pub fn published(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let lottery = requested(sql, id)?;
    if lottery.is_draft() {
        return Err(Error::NotFound);
    }
    Ok(lottery)
}

/// A lottery whose guests or entries can still change.
pub fn with_open_list(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let lottery = requested(sql, id)?;
    match lottery.state {
        State::Draft | State::Open => Ok(lottery),
        State::Closed | State::Drawn => Err(StepRefusal::ListFixed.into()),
        State::Cancelled => Err(StepRefusal::Cancelled.into()),
    }
}

pub fn by_id(
    sql: &mut Sql,
    ids: impl IntoIterator<Item = LotteryId>,
) -> Result<HashMap<LotteryId, Lottery>> {
    let ids: Vec<_> = ids.into_iter().collect();
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let rows = lotteries::table
        .filter(among(lotteries::id, &ids))
        .select(Lottery::as_select())
        .load::<Lottery>(sql)?;
    Ok(rows
        .into_iter()
        .map(|lottery| (lottery.id, lottery))
        .collect())
}

/// For a query on `lotteries`.
pub fn hosted_within(reach: &Reach) -> Condition {
    match reach {
        Reach::WholeSite => anyone(),
        Reach::Places(places) => among(lotteries::host_id, places),
    }
}

/// Leaves out those whose close failed a moment ago.
pub fn overdue(sql: &mut Sql, now: Moment) -> QueryResult<Vec<LotteryId>> {
    let open = lotteries::table.filter(lotteries::state.eq(State::Open));
    open.filter(lotteries::closes_at.le(now))
        .filter(lotteries::retry_close_at.le(now))
        .select(lotteries::id)
        .load(sql)
}

pub fn export(db: &mut Reader, host: DinerId) -> Result<Value> {
    let to_json = |lottery: Lottery| json!({"lottery": lottery.id, "title": lottery.plan.title});
    let hosted = lotteries::table
        .filter(lotteries::host_id.eq(host))
        .filter(lotteries::rules.is_not_null());
    let hosted = hosted.select(Lottery::as_select()).load(db.sql)?;
    Ok(json!({"hosted": hosted.into_iter().map(to_json).collect::<Value>()}))
}
