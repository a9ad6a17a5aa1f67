//! What a lottery's page tells its viewer about their own entry, and what it lets them do next.

use super::LotteryPage;
use crate::base::i18n::Message;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::proof::tickets;
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::entries::{Entry, Standing};
use crate::features::lotteries::rows::lottery::Phase;
use crate::features::lotteries::views::board::PrizeResult;
use crate::services::mail;

pub enum EntryStatus<'a> {
    Preview,
    ForGuestList,
    NotOpenYet,
    Closed,
    LeftOut(Message),
    Replaced,
    PrizeWithdrawn,
    NoLuck,
    Entered(&'a Entry),
    /// The rest of the page says it: a win, a cancellation, or the form to enter.
    SaidElsewhere,
}

pub enum EntryAction<'a> {
    None,
    Barred(&'a EntryRefusal),
    /// With the diner whom the same press follows.
    Enter(Option<&'a DinerSummary>),
    AddChance,
    HasMostChances,
}

impl LotteryPage<'_> {
    pub(super) fn entry_status(&self) -> EntryStatus<'_> {
        match (self.lottery.phase(&self.f.now), &self.seen.entry) {
            (Phase::Draft, _) => EntryStatus::Preview,
            _ if self.lottery.plan.has_guests() => EntryStatus::ForGuestList,
            (_, Some(entry)) => self.status_of(entry),
            (Phase::Upcoming, None) => EntryStatus::NotOpenYet,
            (Phase::Closed | Phase::Drawn, None) => EntryStatus::Closed,
            (Phase::Open | Phase::Cancelled, None) => EntryStatus::SaidElsewhere,
        }
    }

    fn status_of<'a>(&self, entry: &'a Entry) -> EntryStatus<'a> {
        let board = &self.seen.board;
        if let Some(reason) = entry.left_out_because() {
            return EntryStatus::LeftOut(reason);
        }
        match board.replacement_of(&entry.diner_id) {
            Some(change) if change.successor.is_some() => EntryStatus::Replaced,
            Some(_) => EntryStatus::PrizeWithdrawn,
            None if self.lottery.is_cancelled() || !self.tickets.is_empty() => {
                EntryStatus::SaidElsewhere
            }
            None if board.has_proof => EntryStatus::NoLuck,
            None => EntryStatus::Entered(entry),
        }
    }

    pub(super) fn entry_action(&self) -> EntryAction<'_> {
        let (seen, plan) = (self.seen, &self.lottery.plan);
        if !self.may_change_entry() || self.lottery.is_held {
            return EntryAction::None;
        }
        match (&seen.obstacle, &seen.entry) {
            _ if self.f.is_guest() => {
                EntryAction::Enter(seen.must_follow.as_ref().filter(|star| !star.approves_fans))
            }
            (Some(EntryRefusal::MustFollow(star)), _) => EntryAction::Enter(Some(star)),
            (Some(obstacle), _) => EntryAction::Barred(obstacle),
            (None, None) => EntryAction::Enter(None),
            (None, Some(entry)) if entry.chances < plan.conditions.most_visit_codes => {
                EntryAction::AddChance
            }
            (None, Some(_)) if plan.takes_visit_codes() => EntryAction::HasMostChances,
            (None, Some(_)) => EntryAction::None,
        }
    }

    /// Whether this one screen takes a guest's name and address.
    pub(super) fn joins_by_code(&self) -> bool {
        self.f.is_guest()
            && mail::is_set_up(&self.f.config)
            && self.lottery.takes_entries(&self.f.now)
    }

    /// Whether the picture must make way for something that has to be on a phone's first screen.
    pub(super) fn is_at_the_table(&self) -> bool {
        let has_scanned = !self.typed.code.is_empty() && self.may_change_entry();
        self.joins_by_code() || has_scanned || self.seen.version.uncollected > 0
    }

    /// The place that a guest is offered to follow, unless the rules see to that.
    pub(super) fn host_to_offer(&self) -> Option<&DinerSummary> {
        let required = self.seen.must_follow.as_ref().map(|star| star.id);
        let host = self.seen.card.host.as_ref()?;
        if self.f.is_guest() && host.is_place && required != Some(host.id) {
            Some(host)
        } else {
            None
        }
    }

    /// An entrant has scanned a code, and has room for another chance.
    pub(super) fn has_slip_to_add(&self) -> bool {
        let most = self.lottery.plan.conditions.most_visit_codes;
        let has_room = self
            .seen
            .entry
            .as_ref()
            .is_some_and(|entry| entry.chances < most);
        has_room && !self.typed.code.is_empty()
    }

    pub(super) fn may_withdraw(&self) -> bool {
        self.may_change_entry() && self.seen.entry.is_some()
    }

    fn may_change_entry(&self) -> bool {
        let is_struck = self
            .seen
            .entry
            .as_ref()
            .is_some_and(|entry| entry.standing == Standing::Struck);
        self.lottery.is_open(&self.f.now) && !self.lottery.plan.has_guests() && !is_struck
    }

    /// The odds of winning one of the prizes that are still hidden.
    pub(super) fn odds(&self, entry: &Entry) -> Message {
        let (board, one_prize_each) = (&self.seen.board, self.lottery.plan.one_prize_each);
        let hidden = board.prizes.iter().map(|prize| {
            if prize.has_begun() {
                prize.hidden
            } else {
                prize.count
            }
        });
        let out_of_the_pool = if one_prize_each {
            board.prizes.iter().map(PrizeResult::ever_held).sum()
        } else {
            0
        };
        let (entrants, mine) = (self.seen.card.entrants, entry.chances as u64);
        let rivals = entrants.saturating_sub(1);
        let rivals_chances = self.seen.chances.saturating_sub(mine);
        let weight = (mine * rivals.max(1)) as f64 / rivals_chances.max(1) as f64;
        match tickets::odds(
            hidden,
            one_prize_each,
            rivals.saturating_sub(out_of_the_pool),
            weight,
        ) {
            odds @ 0.25.. => self
                .f
                .t("odds-percent")
                .number((odds * 100.0).round() as u64),
            odds => self.f.t("odds-one-in").number((1.0 / odds).round() as u64),
        }
    }
}
