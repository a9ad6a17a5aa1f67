//! What a visit did, as things stand now.

use jiff::tz::TimeZone;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::features::accounts::diner;
use crate::features::lotteries::enter::{earning, eligibility};
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::rows::entries::{self, Standing};
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::lotteries::{Lottery, State};
use crate::features::places::venues::Venues;
use crate::features::visits::cards::card;
use crate::features::visits::cards::held::{self, Progress};
use crate::features::visits::visit::Visit;
use crate::features::vouchers::{Voucher, voucher};
use crate::store::Reader;

pub struct Effects {
    pub at: Moment,
    pub zone: TimeZone,
    pub card: Option<Progress>,
    /// For that card, if it is full and the reward can be used.
    pub reward: Option<Voucher>,
    pub chances: Vec<Chances>,
    pub venues: Venues,
}

/// In an open lottery for which the visit counts.
pub struct Chances {
    pub lottery: Lottery,
    pub has_entered: bool,
    pub count: i16,
}

impl Effects {
    pub fn of(db: &mut Reader, visit: &Visit, site_zone: &TimeZone) -> Result<Self> {
        let (mut card, mut reward) = (None, None);
        if let Some(id) = visit.card_id
            && let Some(held) = held::latest(db.sql, visit.diner_id, id, db.now)?
        {
            reward = voucher::by_id(db.sql, held.voucher_id.as_slice())?.pop();
            card = Some(held.progress(&card::requested(db.sql, id)?));
        }
        let stamping = card.iter().flat_map(|card| card.places.clone());
        let venues = Venues::load(db.sql, stamping.chain([visit.place_id]))?;
        Ok(Self {
            at: visit.created_at,
            zone: venues.zone(visit.place_id, site_zone),
            card,
            chances: chances(db, visit)?,
            reward: reward.filter(|reward| reward.is_usable(db.now, &venues)),
            venues,
        })
    }
}

/// An unlisted lottery is named only to those who have entered it.
fn chances(db: &mut Reader, visit: &Visit) -> Result<Vec<Chances>> {
    let open = Selection {
        includes_unlisted: true,
        ..Selection::listed(Listing::In(State::Open))
    };
    let mut found = Vec::new();
    for lottery in open.hosted_by(visit.place_id).soonest_first(db.sql)? {
        let counts = lottery.plan.conditions.most_visit_chances > 0
            && lottery.takes_entries(&db.now)
            && lottery.time_open(db.now).contains(&visit.created_at);
        if !counts {
            continue;
        }
        let has_entered = match entries::find(db.sql, lottery.id, visit.diner_id)? {
            Some(entry) if entry.standing == Standing::Stands => true,
            None if !lottery.plan.is_unlisted && may_enter(db, &lottery, visit)? => false,
            _ => continue,
        };
        let count = earning::of_diner(db.sql, db.now, &lottery, visit.diner_id)?.chances();
        found.push(Chances {
            lottery,
            has_entered,
            count,
        });
    }
    Ok(found)
}

/// Entering can mend a missing follow.
fn may_enter(db: &mut Reader, lottery: &Lottery, visit: &Visit) -> Result<bool> {
    let me = [diner::get(db.sql, visit.diner_id)?];
    let obstacles = eligibility::obstacles(db.sql, db.now, lottery, &me)?;
    Ok(obstacles
        .values()
        .all(|obstacle| matches!(obstacle, EntryRefusal::MustFollow(_))))
}
