//! A plan as the organiser types it.

use jiff::tz::TimeZone;
use serde::Deserialize;

use super::prize_rows::{self, PrizeRows};
use crate::base::caller::Caller;
use crate::base::clock::{Moment, days};
use crate::base::error::{Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::text;
use crate::base::zones;
use crate::features::accounts::diner;
use crate::features::lotteries::proof::record::{MOST_CHANCES, Pool};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::plan::{Conditions, Plan, Thanks};
use crate::features::places::place;
use crate::features::vouchers::giving::{Gift, MAX_GIFT, USUAL_DAYS};
use crate::store::Sql;
use crate::web::forms::checkbox;
use crate::web::site::Site;

pub const MAX_TITLE: usize = 100;
pub const MAX_DESCRIPTION: usize = 2000;
pub const MAX_TERMS: usize = 2000;
const MOST_EXTRA_CHANCES: i16 = MOST_CHANCES - 1;
const MOST_THANKS: u32 = 1_000_000;
const MAX_DAYS: u32 = 3650;
const DEFAULT_CLAIM_DAYS: u32 = 14;

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct PlanForm {
    pub title: String,
    pub description: String,
    pub closes_at: String,
    pub time_zone: String,
    pub prize_name: Vec<String>,
    pub prize_count: Vec<String>,
    #[serde(deserialize_with = "checkbox")]
    pub one_prize_each: bool,
    #[serde(deserialize_with = "checkbox")]
    pub auto_draw: bool,
    pub chance: String,
    pub host: String,
    pub must_follow: String,
    pub min_account_days: String,
    pub no_winners_within_days: String,
    pub entry_code: String,
    pub claim_days: String,
    pub collect_at: String,
    pub opens_at: String,
    pub terms: String,
    #[serde(deserialize_with = "checkbox")]
    pub unlisted: bool,
    pub entrants: String,
    pub most_visit_codes: String,
    pub most_visit_chances: String,
    pub most_friend_chances: String,
    pub thanks: String,
    pub thanks_days: String,
    pub most_thanks: String,
    #[serde(deserialize_with = "checkbox")]
    pub needs_email: bool,
    #[serde(deserialize_with = "checkbox")]
    pub bars_team: bool,
    /// The organiser knows that a draft for diners keeps no guest list.
    #[serde(deserialize_with = "checkbox")]
    pub drops_guests: bool,
}

impl PlanForm {
    /// `host` is a handle, or empty. The zone is left out while the host, who decides it, is still to be chosen.
    pub fn blank(sql: &mut Sql, host: String, organiser: &Caller, site: &Site) -> Result<Self> {
        let known_host = match organiser.manages.places() {
            [only] => Some(*only),
            _ => diner::typed(sql, &host)?.map(|host| host.id()),
        };
        let zone = match known_host {
            Some(host) => usual_zone(sql, host, site)?,
            None if place::any_has_own_zone(sql)? => None,
            None => site.chosen_zone(),
        };
        Ok(Self {
            host,
            time_zone: zone.as_ref().map(zones::name).unwrap_or_default(),
            one_prize_each: true,
            bars_team: true,
            claim_days: DEFAULT_CLAIM_DAYS.to_string(),
            ..Self::default()
        })
    }

    pub fn of(sql: &mut Sql, plan: &Plan) -> Result<Self> {
        let mut handle = |id| diner::get(sql, id).map(|diner| diner.summary.handle);
        let local = |moment: Moment| {
            plan.zone()
                .to_datetime(moment.timestamp())
                .strftime("%Y-%m-%dT%H:%M")
                .to_string()
        };
        let unless_zero = |number: u32| {
            if number == 0 {
                String::new()
            } else {
                number.to_string()
            }
        };
        let thanks = plan.thanks.as_ref();
        let (prize_name, prize_count) = prize_rows::as_typed(&plan.prizes);
        Ok(Self {
            title: plan.title.clone(),
            description: plan.description.clone(),
            closes_at: local(plan.closes_at),
            opens_at: plan.opens_at.map(local).unwrap_or_default(),
            terms: plan.terms.clone(),
            unlisted: plan.is_unlisted,
            time_zone: plan.time_zone.clone(),
            prize_name,
            prize_count,
            one_prize_each: plan.one_prize_each,
            auto_draw: plan.auto_draw,
            chance: if plan.uses_drand { "drand" } else { "sealed" }.to_owned(),
            host: handle(plan.host)?,
            must_follow: plan
                .conditions
                .must_follow
                .map(handle)
                .transpose()?
                .unwrap_or_default(),
            min_account_days: unless_zero(plan.conditions.min_account_days),
            no_winners_within_days: unless_zero(plan.conditions.no_winners_within_days),
            entry_code: plan.conditions.entry_code.clone(),
            claim_days: plan.claim_days.to_string(),
            collect_at: plan.collect_at.clone(),
            entrants: if plan.has_guests() {
                "guests"
            } else {
                "diners"
            }
            .to_owned(),
            most_visit_codes: unless_zero(plan.conditions.most_visit_codes as u32),
            most_visit_chances: unless_zero(plan.conditions.most_visit_chances as u32),
            most_friend_chances: unless_zero(plan.conditions.most_friend_chances as u32),
            thanks: thanks
                .map(|thanks| thanks.gift.name.clone())
                .unwrap_or_default(),
            thanks_days: unless_zero(thanks.map_or(0, |thanks| thanks.gift.valid_days)),
            most_thanks: unless_zero(thanks.and_then(|thanks| thanks.most).unwrap_or(0)),
            needs_email: plan.conditions.needs_email,
            bars_team: plan.conditions.bars_team,
            drops_guests: false,
        })
    }

    /// Whether anything is typed in the part of the form that is folded away.
    pub fn brings_diners_back(&self) -> bool {
        [
            &self.most_visit_chances,
            &self.most_friend_chances,
            &self.thanks,
            &self.thanks_days,
            &self.most_thanks,
        ]
        .iter()
        .any(|typed| !typed.is_empty())
    }

    pub fn prize_rows(&self) -> PrizeRows<'_> {
        PrizeRows {
            names: &self.prize_name,
            counts: &self.prize_count,
        }
    }

    /// With no host named, an admin is the host, and a manager's first place is.
    pub fn parse(
        &self,
        sql: &mut Sql,
        now: Moment,
        organiser: &Caller,
        site: &Site,
    ) -> Result<Plan> {
        let mut problems = Problems::default();
        let usual_host = *organiser.manages.places().first().unwrap_or(&organiser.id);
        let host = problems
            .or_default("host", named(sql, &self.host)?)
            .unwrap_or(usual_host);
        let zone = if self.time_zone.trim().is_empty() {
            usual_zone(sql, host, site)?.ok_or(message("problem-time-zone"))
        } else {
            zones::parse(&self.time_zone)
        };
        let zone = problems.check("time_zone", zone);
        let closes_at = zone
            .as_ref()
            .and_then(|zone| problems.check("closes_at", closing(&self.closes_at, zone, now)));
        let opens_at = zone.as_ref().zip(closes_at).and_then(|(zone, closes_at)| {
            problems.check("opens_at", opening(&self.opens_at, zone, closes_at))
        });
        let pool = problems.or_default("entrants", pool(&self.entrants));
        let plan = Plan {
            pool,
            opens_at: opens_at.flatten(),
            terms: problems.or_default("terms", text::paragraphs(&self.terms, MAX_TERMS)),
            is_unlisted: self.unlisted,
            title: problems.or_default("title", text::line(&self.title, MAX_TITLE)),
            description: problems.or_default(
                "description",
                text::paragraphs(&self.description, MAX_DESCRIPTION),
            ),
            closes_at: closes_at.unwrap_or(now),
            time_zone: zone.as_ref().map(zones::name).unwrap_or_default(),
            prizes: problems.or_default("prizes", self.prize_rows().parse()),
            one_prize_each: self.one_prize_each,
            auto_draw: self.auto_draw,
            uses_drand: problems.or_default("chance", uses_drand(&self.chance)),
            host,
            conditions: match pool {
                Pool::Diners => self.conditions(sql, host, &mut problems)?,
                Pool::Guests => Conditions::default(),
            },
            thanks: match pool {
                Pool::Diners => self.promised_thanks(&mut problems),
                Pool::Guests => None,
            },
            claim_days: problems.or_default(
                "claim_days",
                text::number(&self.claim_days, 1, MAX_DAYS, DEFAULT_CLAIM_DAYS),
            ),
            collect_at: problems
                .or_default("collect_at", text::optional_line(&self.collect_at, 200)),
        };
        if !organiser.manages.includes(plan.host) {
            return Err(StepRefusal::OtherHost.into());
        }
        problems.ensure_none()?;
        Ok(plan)
    }

    fn promised_thanks(&self, problems: &mut Problems) -> Option<Thanks> {
        let is_empty = |typed: &str| typed.trim().is_empty();
        if is_empty(&self.thanks) && is_empty(&self.most_thanks) {
            return None;
        }
        let gift = Gift {
            name: problems.or_default("thanks", text::line(&self.thanks, MAX_GIFT)),
            valid_days: problems.or_default(
                "thanks_days",
                text::number(&self.thanks_days, 1, MAX_DAYS, USUAL_DAYS),
            ),
        };
        let most = if is_empty(&self.most_thanks) {
            None
        } else {
            problems.check(
                "most_thanks",
                text::number(&self.most_thanks, 1, MOST_THANKS, 0),
            )
        };
        Some(Thanks { gift, most })
    }

    fn conditions(
        &self,
        sql: &mut Sql,
        host: DinerId,
        problems: &mut Problems,
    ) -> Result<Conditions> {
        let most_visit_codes = text::number(&self.most_visit_codes, 0, MOST_CHANCES as u32, 0);
        let conditions = Conditions {
            must_follow: problems.or_default("must_follow", named(sql, &self.must_follow)?),
            min_account_days: problems
                .or_default("min_account_days", day_count(&self.min_account_days)),
            no_winners_within_days: problems.or_default(
                "no_winners_within_days",
                day_count(&self.no_winners_within_days),
            ),
            entry_code: problems
                .or_default("entry_code", text::optional_line(&self.entry_code, 30)),
            most_visit_codes: problems.or_default("most_visit_codes", most_visit_codes) as i16,
            most_visit_chances: problems.or_default(
                "most_visit_chances",
                extra_chances(&self.most_visit_chances),
            ),
            most_friend_chances: problems.or_default(
                "most_friend_chances",
                extra_chances(&self.most_friend_chances),
            ),
            needs_email: self.needs_email,
            bars_team: self.bars_team,
        };
        if conditions.most_visit_codes > 0 && !conditions.entry_code.is_empty() {
            problems.add("entry_code", message("problem-two-codes"));
        }
        let earned = conditions.most_visit_chances + conditions.most_friend_chances;
        if earned > MOST_EXTRA_CHANCES {
            problems.add(
                "most_friend_chances",
                message("problem-too-many-chances").number(MOST_EXTRA_CHANCES),
            );
        }
        if earned > 0 && conditions.most_visit_codes > 0 {
            problems.add("most_visit_codes", message("problem-two-kinds-of-chances"));
        }
        if conditions.most_visit_chances > 0 && !diner::get(sql, host)?.summary.is_place {
            problems.add("most_visit_chances", message("problem-visits-need-a-place"));
        }
        Ok(conditions)
    }
}

/// The zone that a host's lotteries start from, if the host or the site has chosen one.
pub fn usual_zone(sql: &mut Sql, host: DinerId, site: &Site) -> Result<Option<TimeZone>> {
    Ok(place::own_zone(sql, host)?.or_else(|| site.chosen_zone()))
}

fn closing(typed: &str, zone: &TimeZone, now: Moment) -> Result<Moment, Message> {
    match zones::local_time(typed, zone)? {
        moment if moment <= now => Err(message("problem-time-past")),
        moment if moment > now + days(36_500) => Err(message("problem-time")),
        moment => Ok(moment),
    }
}

/// One that has passed by the time of publication opens the lottery at once.
fn opening(typed: &str, zone: &TimeZone, closes_at: Moment) -> Result<Option<Moment>, Message> {
    if typed.trim().is_empty() {
        return Ok(None);
    }
    let opens_at = zones::local_time(typed, zone)?;
    if opens_at < closes_at {
        Ok(Some(opens_at))
    } else {
        Err(message("problem-opens-late"))
    }
}

fn uses_drand(chance: &str) -> Result<bool, Message> {
    match chance {
        "" | "sealed" => Ok(false),
        "drand" => Ok(true),
        _ => Err(message("problem-choice")),
    }
}

fn pool(entrants: &str) -> Result<Pool, Message> {
    match entrants {
        "" | "diners" => Ok(Pool::Diners),
        "guests" => Ok(Pool::Guests),
        _ => Err(message("problem-choice")),
    }
}

fn named(sql: &mut Sql, typed: &str) -> Result<Result<Option<DinerId>, Message>> {
    if typed.trim().is_empty() {
        return Ok(Ok(None));
    }
    Ok(diner::typed(sql, typed)?
        .map(|diner| Some(diner.id()))
        .ok_or(message("problem-no-such-diner")))
}

fn day_count(typed: &str) -> Result<u32, Message> {
    text::number(typed, 0, MAX_DAYS, 0)
}

fn extra_chances(typed: &str) -> Result<i16, Message> {
    text::number(typed, 0, MOST_EXTRA_CHANCES as u32, 0).map(|count| count as i16)
}
