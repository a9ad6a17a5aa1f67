//! Spending a code on a visit, many to a batch, and holding one for a guest.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::cards::stamping::{self, Stamp};
use super::codes::code::{self, Browser, IssuedCode, PlaceCode};
use super::rules::{Ruling, VisitRules};
use crate::base::calendar::Day;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::services::site_settings;
use crate::store::Tx;
use crate::store::sql::batch::{Batch, Outcomes};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::visits;

/// How long a guest has to join.
pub const HOLD: SignedDuration = SignedDuration::from_mins(15);

pub struct Scan {
    pub me: DinerId,
    pub code: PlaceCode,
    pub browser: Browser,
}

struct NewVisit<'a> {
    diner: DinerId,
    issued: &'a IssuedCode,
    day: Day,
}

impl Batch for Scan {
    type Outcome = ();

    fn goes_with(&self, other: &Self) -> bool {
        self.me != other.me && self.code != other.code
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<()>> {
        let (codes, diners): (Vec<_>, Vec<_>) =
            batch.iter().map(|scan| (scan.code, scan.me)).unzip();
        let zone = site_settings::zone(tx)?;
        let rules = VisitRules::load(tx.sql, tx.now, zone, &codes, &diners)?;
        let (mut new, mut outcomes) = (Vec::new(), Vec::new());
        for scan in batch {
            let ruling = rules.judge(scan.code, Some(scan.me), scan.browser);
            if let Ok(Ruling::New(issued, day)) = ruling {
                new.push(NewVisit {
                    diner: scan.me,
                    issued,
                    day,
                });
            }
            outcomes.push(ruling.map(drop));
        }
        if !new.is_empty() {
            record_all(tx, &new)?;
        }
        Ok(outcomes)
    }
}

fn record_all(tx: &mut Tx, new: &[NewVisit]) -> Result<()> {
    let to_stamp = |new: &NewVisit| Stamp {
        diner: new.diner,
        place: new.issued.place_id,
    };
    let cards = stamping::stamp_all(tx, &new.iter().map(to_stamp).collect::<Vec<_>>())?;
    let (mut rows, mut codes, mut events) = (Vec::new(), Vec::new(), Vec::new());
    for (&NewVisit { diner, issued, day }, card) in new.iter().zip(cards) {
        let place = issued.place_id;
        rows.push((
            visits::diner_id.eq(diner),
            visits::place_id.eq(place),
            visits::code.eq(issued.code),
            visits::day.eq(day),
            visits::created_at.eq(issued.printed_at.unwrap_or(tx.now)),
            visits::scanned_at.eq(issued.printed_at.map(|_| tx.now)),
            visits::given_by.eq(issued.given_by),
            visits::is_from_screen.eq(issued.is_from_screen()),
            visits::card_id.eq(card),
        ));
        codes.push(issued.code);
        events.push(Event::Visited { diner, place, day });
    }
    store_rows!(tx.sql, diesel::insert_into(visits::table), rows)?;
    code::spend_all(tx, &codes)?;
    tx.announce(&events)
}

/// Another press does not make the hold last longer.
pub fn hold_for_guest(tx: &mut Tx, code: PlaceCode, browser: Browser) -> Result<()> {
    let zone = site_settings::zone(tx)?;
    let rules = VisitRules::load(tx.sql, tx.now, zone, &[code], &[])?;
    if let Ruling::New(issued, _) = rules.judge(code, None, browser)?
        && issued.holder(tx.now).is_none()
    {
        code::hold(tx, code, browser, tx.now + HOLD)?;
    }
    Ok(())
}
