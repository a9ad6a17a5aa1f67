//! What a code turns out to be, and what the till should do about it.

use jiff::SignedDuration;
use jiff::tz::TimeZone;

use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::collect::handover;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::views::roster::{Entrant, Readers, Roster};
use crate::features::places::venues::Venues;
use crate::features::vouchers::claim::Claim;
use crate::features::vouchers::{self, Voucher, voucher};
use crate::store::{Reader, Sql};

/// Later, the same address is a look-up of something that was handed over.
const RECEIPT_LIFETIME: SignedDuration = SignedDuration::from_mins(15);

/// A prize or a voucher.
pub struct Found {
    pub name: String,
    /// The lottery's title, or the places that take the voucher.
    pub origin: String,
    pub holder: Entrant,
    pub zone: TimeZone,
    pub handed_over: Option<HandedOver>,
    pub expires_at: Moment,
    claim: Claim,
    /// Every place that takes it is closed.
    is_on_hold: bool,
    words: &'static Words,
}

pub struct HandedOver {
    pub at: Moment,
    pub name: String,
    by: DinerId,
    receipt: String,
}

/// Each but the first has a catalogue key.
pub enum Verdict {
    MayHandOver,
    Confirmed(&'static str),
    Stop(&'static str),
}

struct Words {
    confirmed: &'static str,
    handed_over: &'static str,
    expired: &'static str,
    void: &'static str,
    holder_gone: &'static str,
}

const OF_A_PRIZE: Words = Words {
    confirmed: "notice-redeemed",
    handed_over: "notice-already-redeemed",
    expired: "redeem-expired",
    void: "redeem-void",
    holder_gone: "redeem-winner-gone",
};

const OF_A_VOUCHER: Words = Words {
    confirmed: "voucher-confirmed",
    handed_over: "voucher-already-used",
    expired: "voucher-expired",
    void: "voucher-void",
    holder_gone: "voucher-holder-gone",
};

impl Found {
    pub fn load(
        db: &mut Reader,
        code: &str,
        staff: &Caller,
        site_zone: &TimeZone,
    ) -> Result<Option<Self>> {
        if let Some(award) = awards::with_code(db.sql, code)? {
            return Self::of_prize(db, &award, staff).map(Some);
        }
        voucher::with_code(db.sql, code)?
            .map(|voucher| Self::of_voucher(db, &voucher, staff, site_zone))
            .transpose()
    }

    fn of_prize(db: &mut Reader, award: &Award, staff: &Caller) -> Result<Self> {
        let lottery = lottery::get(db.sql, award.lottery_id)?;
        handover::ensure_may_hand_over(staff, award, &lottery)?;
        let number = award.number();
        Ok(Self {
            name: lottery.plan.prize_name(award.prize).to_owned(),
            holder: Roster::load(db.sql, &lottery, Readers::Team, [number])?.get(number),
            zone: lottery.plan.zone(),
            origin: lottery.plan.title,
            handed_over: HandedOver::load(
                db.sql,
                award.claimed_at,
                award.claimed_by,
                award.receipt(),
            )?,
            expires_at: award.deadline,
            claim: award.claim(db.now),
            is_on_hold: false,
            words: &OF_A_PRIZE,
        })
    }

    fn of_voucher(
        db: &mut Reader,
        voucher: &Voucher,
        staff: &Caller,
        site_zone: &TimeZone,
    ) -> Result<Self> {
        vouchers::handover::ensure_may_hand_over(staff, voucher)?;
        let venues = Venues::load(db.sql, voucher.places())?;
        let roster = Roster::Diners(Summaries::load(db.sql, [voucher.diner_id])?);
        Ok(Self {
            name: voucher.gift.clone(),
            origin: venues.open_names(&voucher.places()),
            holder: roster.get(voucher.diner_id.into()),
            zone: venues.zone(voucher.place_id, site_zone),
            handed_over: HandedOver::load(
                db.sql,
                voucher.used_at,
                voucher.used_by,
                voucher.receipt(),
            )?,
            expires_at: voucher.expires_at,
            claim: voucher.claim(db.now),
            is_on_hold: !voucher.is_usable(db.now, &venues),
            words: &OF_A_VOUCHER,
        })
    }

    /// One whose holder is gone, or whose places are all closed, can't be handed over, and so counts as void.
    pub fn standing(&self) -> Claim {
        match self.claim {
            Claim::Waiting if self.holder.is_gone() || self.is_on_hold => Claim::Void,
            claim => claim,
        }
    }

    /// Only the page that answers the press that handed it over has the `receipt`.
    pub fn verdict(&self, staff: DinerId, receipt: &str, now: Moment) -> Verdict {
        let is_receipt = self.handed_over.as_ref().is_some_and(|done| {
            done.receipt == receipt && done.by == staff && now < done.at + RECEIPT_LIFETIME
        });
        match self.claim {
            Claim::Claimed if is_receipt => Verdict::Confirmed(self.words.confirmed),
            Claim::Claimed => Verdict::Stop(self.words.handed_over),
            Claim::Expired => Verdict::Stop(self.words.expired),
            Claim::Void => Verdict::Stop(self.words.void),
            Claim::Waiting if self.holder.is_gone() => Verdict::Stop(self.words.holder_gone),
            Claim::Waiting if self.is_on_hold => Verdict::Stop("notice-place-closed"),
            Claim::Waiting => Verdict::MayHandOver,
        }
    }
}

impl HandedOver {
    fn load(
        sql: &mut Sql,
        at: Option<Moment>,
        by: Option<DinerId>,
        receipt: Option<String>,
    ) -> Result<Option<Self>> {
        let (Some(at), Some(by), Some(receipt)) = (at, by, receipt) else {
            return Ok(None);
        };
        let staff = Summaries::load(sql, [by])?.get(by);
        let name = staff.map_or_else(|| format!("#{by}"), |staff| staff.name);
        Ok(Some(Self {
            at,
            name,
            by,
            receipt,
        }))
    }
}
