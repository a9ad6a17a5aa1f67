//! Entering a lottery.

use diesel::prelude::*;

use super::{addresses, chances, eligibility, visit_codes, waivers};
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, LotteryId};
use crate::base::source::Source;
use crate::base::{secrets, text};
use crate::features::accounts::{Diner, diner};
use crate::features::follows::changes::{self, FollowChange};
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::entries::{self, Entry, MailChoice, Standing};
use crate::features::lotteries::rows::lottery::{self, Phase};
use crate::features::lotteries::{ENTRANTS, Lottery};
use crate::services::site_pages::Agreement;
use crate::store::Tx;
use crate::store::sql::batch::{self, Batch, Outcomes};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::entries as rows;

pub struct EntryRequest {
    pub lottery: LotteryId,
    pub me: DinerId,
    /// The entry code, or a visit code.
    pub code: String,
    /// Follow the diner that the rules require, if need be.
    pub will_follow: bool,
    /// Follow the host too, whatever the rules require.
    pub follows_host: bool,
    /// The `from` tag of the link that they came by.
    pub from: String,
    pub browser_mark: Option<String>,
    /// The form said that the organiser gets a winner's address.
    pub shares_address: bool,
    /// The site's terms, which entering accepts.
    pub agreement: Agreement,
}

pub enum Entered {
    New,
    Already,
    /// With how many they have now.
    AnotherChance(i16),
}

/// Someone whom the lottery's conditions let in.
struct Admitted<'a> {
    diner: &'a Diner,
    request: &'a EntryRequest,
    earlier: Option<&'a Entry>,
    follows_first: Option<FollowChange>,
}

impl EntryRequest {
    /// With no code, and nothing else said.
    pub fn new(lottery: LotteryId, me: DinerId) -> Self {
        Self {
            lottery,
            me,
            code: String::new(),
            will_follow: false,
            follows_host: false,
            from: String::new(),
            browser_mark: None,
            shares_address: false,
            agreement: Agreement::default(),
        }
    }
}

impl Batch for EntryRequest {
    type Outcome = Entered;

    fn goes_with(&self, other: &Self) -> bool {
        self.lottery == other.lottery && self.me != other.me
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<Entered>> {
        let outcomes = enter_all(tx, batch[0].lottery, batch)?;
        let entered = batch
            .iter()
            .zip(&outcomes)
            .filter(|(_, outcome)| outcome.is_ok());
        Agreement::record_all(
            tx,
            entered.map(|(request, _)| (&request.agreement, request.me)),
        )?;
        Ok(outcomes)
    }
}

/// A bad visit code, or an address that two of them share, fails the whole batch.
fn enter_all(tx: &mut Tx, id: LotteryId, requests: &[&EntryRequest]) -> Result<Outcomes<Entered>> {
    let lottery = taking_entries(tx, id)?;
    let ids: Vec<_> = requests.iter().map(|request| request.me).collect();
    let (diners, earlier) = (
        diner::get_all(tx.sql, &ids)?,
        entries::find_all(tx.sql, id, &ids)?,
    );
    let mut obstacles = eligibility::obstacles(tx.sql, tx.now, &lottery, &diners)?;
    let admitted = requests.iter().map(|request| {
        let me = request.me;
        let diner = diners
            .iter()
            .find(|diner| diner.id() == me && diner.is_active())
            .ok_or(Error::SignInFirst)?;
        let earlier = earlier.iter().find(|entry| entry.diner_id == me);
        admit(
            &lottery,
            Admitted {
                diner,
                request,
                earlier,
                follows_first: None,
            },
            obstacles.remove(&me),
        )
    });
    let following = batch::and_then_all(admitted.collect(), |admitted| follow_first(tx, admitted))?;
    batch::and_then_all(following, |admitted| {
        insert_the_new(tx, &lottery, &admitted)?;
        follow_host(tx, &lottery, &admitted)?;
        admitted
            .iter()
            .map(|admitted| settle(tx, &lottery, admitted).map(Ok))
            .collect()
    })
}

fn admit<'a>(
    lottery: &Lottery,
    mut applicant: Admitted<'a>,
    obstacle: Option<EntryRefusal>,
) -> Result<Admitted<'a>> {
    ensure_not_struck(applicant.earlier)?;
    let is_new = applicant.earlier.is_none();
    if is_new {
        ensure_entry_code(lottery, &applicant.request.code)?;
    }
    match obstacle {
        Some(EntryRefusal::MustFollow(star)) if applicant.request.will_follow => {
            applicant.follows_first = Some(FollowChange::begin(applicant.diner.id(), star.id));
        }
        // No code is spent on an entry that would be left out.
        Some(obstacle) if is_new || lottery.plan.takes_visit_codes() => return Err(obstacle.into()),
        _ => {}
    }
    Ok(applicant)
}

fn follow_first<'a>(tx: &mut Tx, admitted: Vec<Admitted<'a>>) -> Result<Outcomes<Admitted<'a>>> {
    let follows: Vec<_> = admitted
        .iter()
        .filter_map(|admitted| admitted.follows_first)
        .collect();
    let mut followed = changes::apply_all(tx, &follows)?.into_iter();
    let mut outcomes = Vec::new();
    for admitted in admitted {
        let follow = if admitted.follows_first.is_some() {
            followed.next()
        } else {
            None
        };
        outcomes.push(match follow {
            Some(Err(refusal)) => Err(refusal),
            Some(Ok(_)) | None => Ok(admitted),
        });
    }
    Ok(outcomes)
}

/// It is no condition, so a follow that is refused leaves the entry standing.
fn follow_host(tx: &mut Tx, lottery: &Lottery, admitted: &[Admitted]) -> Result<()> {
    let willing = admitted
        .iter()
        .filter(|admitted| admitted.request.follows_host);
    let follows: Vec<_> = willing
        .map(|admitted| FollowChange::begin(admitted.diner.id(), lottery.plan.host))
        .collect();
    if !follows.is_empty() && diner::get(tx.sql, lottery.plan.host)?.is_active() {
        changes::apply_all(tx, &follows)?;
    }
    Ok(())
}

fn insert_the_new(tx: &mut Tx, lottery: &Lottery, admitted: &[Admitted]) -> Result<()> {
    let (id, now) = (lottery.id, tx.now);
    let new = || {
        admitted
            .iter()
            .filter(|admitted| admitted.earlier.is_none())
    };
    let row = |Admitted { diner, request, .. }: &Admitted| {
        let browser = request
            .browser_mark
            .as_ref()
            .map(|mark| entries::browser_digest(id, mark));
        (
            (
                rows::lottery_id.eq(id),
                rows::diner_id.eq(diner.id()),
                rows::created_at.eq(now),
            ),
            (
                rows::standing.eq(Standing::Stands),
                rows::wants_mail.eq(MailChoice::Unanswered),
            ),
            (
                rows::source.eq(Source::of_tag(&request.from)),
                rows::browser.eq(browser),
                rows::shares_address.eq(request.shares_address),
            ),
        )
    };
    let (values, diners) = (
        new().map(row).collect::<Vec<_>>(),
        new()
            .map(|admitted| admitted.diner.id())
            .collect::<Vec<_>>(),
    );
    store_rows!(tx.sql, diesel::insert_into(rows::table), values)?;
    tx.sets.add(ENTRANTS.of(id), &diners);
    Ok(waivers::waive_if_lapsed(tx, lottery, &diners)?)
}

/// What depends on those who came before: a visit code, and an address.
fn settle(tx: &mut Tx, lottery: &Lottery, admitted: &Admitted) -> Result<Entered> {
    let (id, me) = (lottery.id, admitted.diner.id());
    let had = admitted.earlier.map_or(1, |entry| entry.chances);
    let chances = if lottery.plan.takes_visit_codes() {
        visit_codes::spend(
            tx,
            lottery,
            me,
            &admitted.request.code,
            admitted.earlier.is_some(),
        )?
    } else {
        had
    };
    if chances > had {
        diesel::update(rows::table.find((id, me)))
            .set(rows::chances.eq(chances))
            .execute(tx.sql)?;
        chances::add_extra(tx, id, chances - had)?;
    }
    match admitted.earlier {
        Some(_) if chances > had => Ok(Entered::AnotherChance(chances)),
        Some(_) => Ok(Entered::Already),
        None if lottery.plan.conditions.needs_email => {
            Ok(addresses::keep(tx, id, admitted.diner).map(|()| Entered::New)?)
        }
        None => Ok(Entered::New),
    }
}

/// For a guest, before she is sent off to her mail: what would refuse anyone who gave this code.
pub fn ensure_anyone_may_enter(tx: &mut Tx, id: LotteryId, typed_code: &str) -> Result<()> {
    ensure_entry_code(&taking_entries(tx, id)?, typed_code)
}

fn ensure_entry_code(lottery: &Lottery, typed: &str) -> Result<()> {
    let code = &lottery.plan.conditions.entry_code;
    if !code.is_empty() && !secrets::same(&text::fold(code), &text::fold(typed)) {
        return Err(EntryRefusal::WrongCode.into());
    }
    Ok(())
}

/// A struck entry can be neither renewed nor withdrawn, which would hide the strike.
pub(super) fn ensure_not_struck(entry: Option<&Entry>) -> Result<()> {
    match entry {
        Some(entry) if entry.standing == Standing::Struck => Err(EntryRefusal::Struck.into()),
        _ => Ok(()),
    }
}

/// One who has entered a held lottery can still withdraw.
fn taking_entries(tx: &mut Tx, id: LotteryId) -> Result<Lottery> {
    let lottery = open(tx, id)?;
    if lottery.is_held {
        return Err(EntryRefusal::Held.into());
    }
    Ok(lottery)
}

pub(super) fn open(tx: &mut Tx, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::published(tx.sql, id)?;
    match lottery.phase(&tx.now) {
        Phase::Upcoming | Phase::Open if lottery.plan.has_guests() => {
            Err(EntryRefusal::GuestsOnly.into())
        }
        Phase::Upcoming => Err(EntryRefusal::NotOpenYet.into()),
        Phase::Open => Ok(lottery),
        Phase::Cancelled => Err(EntryRefusal::Cancelled.into()),
        Phase::Draft | Phase::Closed | Phase::Drawn => Err(EntryRefusal::Closed.into()),
    }
}
