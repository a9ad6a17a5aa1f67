//! Visits, a stamp card, a named link and friends, over the last four months.

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::people::People;
use crate::base::caller::Caller;
use crate::base::clock::{Moment, days};
use crate::base::error::{InField, Result};
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::features::accounts::consent::{self, ConsentSource};
use crate::features::accounts::diner;
use crate::features::arrivals::links;
use crate::features::visits::cards::card::Terms;
use crate::features::visits::cards::editing;
use crate::features::visits::codes::batches;
use crate::features::visits::codes::code::{Browser, PlaceCode};
use crate::features::visits::scanning::Scan;
use crate::features::vouchers::{handover, voucher};
use crate::store::Tx;
use crate::store::sql::batch::Batch;

const DAYS_OF_HISTORY: i64 = 120;
const REGULARS: usize = 40;
/// Enough to fill one card, and to be well into the next.
const MEIS_VISITS: [i64; 9] = [70, 61, 50, 42, 30, 19, 11, 5, 2];

pub fn invent(tx: &mut Tx, chance: &mut StdRng, today: Moment, people: &People) -> Result<()> {
    let (mei, admin) = (people.regulars[0], Caller::admin(people.regulars[1]));
    let mut id_of = |handle: &str| -> Result<DinerId> {
        Ok(diner::requested(tx.sql, &handle.parse().in_field("handle")?)?.id())
    };
    let (branches, lin) = ([id_of("redlantern")?, id_of("jingan")?], id_of("lin")?);

    tx.now = today - days(DAYS_OF_HISTORY + 1);
    let terms = Terms {
        needed: 6,
        reward: "A pot of jasmine tea 一壶茉莉花茶".to_owned(),
        valid_days: 60,
    };
    editing::create(tx, &terms, &branches, &admin)?;
    let link = links::create(tx, branches[0], "Xiaohongshu 小红书", Some(lin))?;
    invent_arrivals(
        tx,
        chance,
        people,
        branches,
        Source::of_link(link).unwrap_or_default(),
    )?;

    tx.now = today - days(DAYS_OF_HISTORY + 1);
    let mut slips = Vec::new();
    for branch in branches {
        let batch = batches::make(tx, branch, 360, 365, lin)?;
        slips.push(batches::codes_in(tx.sql, batch)?);
    }
    let regulars = &people.crowd[..REGULARS];
    for days_ago in (1..=DAYS_OF_HISTORY).rev() {
        tx.now = today - days(days_ago);
        let party = chance.random_range(0..=1 + (DAYS_OF_HISTORY - days_ago) as usize / 40);
        let mut visitors: Vec<_> = regulars
            .sample(chance, party)
            .map(|diner| (*diner, diner.0 as usize % 2))
            .collect();
        if MEIS_VISITS.contains(&days_ago) {
            visitors.push((mei, 0));
        }
        for (diner, branch) in visitors {
            if diner != mei {
                use_vouchers(tx, diner, &admin)?;
            }
            if let Some(slip) = slips[branch].pop() {
                visit(tx, diner, slip.code)?;
            }
        }
    }
    Ok(())
}

fn invent_arrivals(
    tx: &mut Tx,
    chance: &mut StdRng,
    people: &People,
    branches: [DinerId; 2],
    link: Source,
) -> Result<()> {
    for (number, &diner) in people.crowd.iter().enumerate() {
        tx.now = diner::get(tx.sql, diner)?.created_at;
        let place = branches[diner.0 as usize % 2];
        let source = [link, Source::CARD, Source::POSTER, Source::SHARE][chance.random_range(0..4)];
        let brought_by = (number == REGULARS).then_some(people.regulars[0]);
        tx.announce(&[Event::Joined {
            diner,
            place: Some(place),
            source,
            brought_by,
        }])?;
        if number % 3 == 0 {
            consent::decide(tx, diner, true, "Send me offers", ConsentSource::Joining)?;
        }
    }
    Ok(())
}

fn visit(tx: &mut Tx, me: DinerId, code: PlaceCode) -> Result<()> {
    Scan {
        me,
        code,
        browser: Browser::with_mark(""),
    }
    .run_alone(tx)
}

fn use_vouchers(tx: &mut Tx, diner: DinerId, staff: &Caller) -> Result<()> {
    for voucher in voucher::of_diner(tx.sql, diner, tx.now)? {
        handover::redeem(tx, &voucher, staff)?;
    }
    Ok(())
}
