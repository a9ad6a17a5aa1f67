//! What a visit did, as things stand now.

use jiff::tz::TimeZone;

use crate::base::clock::Moment;
use crate::base::error::Result;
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
    pub venues: Venues,
}

impl Effects {
    pub fn of(db: &mut Reader, visit: &Visit, site_zone: &TimeZone) -> Result<Self> {
        let (mut card, mut reward) = (None, None);
        if let Some(id) = visit.card_id
            && let Some(held) = held::latest(db.sql, visit.diner_id, id)?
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
            reward: reward.filter(|reward| reward.is_usable(db.now, &venues)),
            venues,
        })
    }
}
