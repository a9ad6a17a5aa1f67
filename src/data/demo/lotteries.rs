use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use super::people::People;
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::source::Source;
use crate::features::lotteries::draw::{closing, results};
use crate::features::lotteries::enter::entering::EntryRequest;
use crate::features::lotteries::plan::drafts;
use crate::features::lotteries::proof::record::{Pool, Prize};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::plan::{Conditions, Plan, Thanks};
use crate::features::lotteries::series::repeating::{self, Repetition, Wanted};
use crate::features::vouchers::giving::Gift;
use crate::store::Tx;
use crate::store::sql::batch::Batch;
use crate::web::site::Site;

struct Sketch {
    title: &'static str,
    description: &'static str,
    prizes: &'static [(&'static str, usize)],
    /// Which of the regulars.
    host: usize,
    closes_in_days: i64,
}

const TERMS: &str = "Run by the Red Lantern Group, 12 Canal Street. No purchase is needed, and prizes can't be \
                     exchanged for cash. A prize that is not collected in time goes to the next in line.";

const SKETCHES: [Sketch; 5] = [
    Sketch {
        title: "Autumn crab feast 秋蟹宴",
        description: "Eight hairy crabs, ginger tea and a table by the window.",
        prizes: &[("Crab feast for four", 1), ("A jar of chilli crisp", 3)],
        host: 2,
        closes_in_days: -9,
    },
    Sketch {
        title: "A month of bread",
        description: "One loaf a week, kept behind the counter with your name on it.",
        prizes: &[("Four sourdough loaves", 2), ("A cardamom bun", 6)],
        host: 3,
        closes_in_days: -2,
    },
    Sketch {
        title: "Hot pot night",
        description: "Two broths, hand-cut lamb and all the greens you can manage.\nWe draw on stage, after the last order.",
        prizes: &[
            ("Hot pot for two", 1),
            ("A dumpling platter", 2),
            ("A pot of jasmine tea", 3),
        ],
        host: 2,
        closes_in_days: 3,
    },
    Sketch {
        title: "跟老王吃一天",
        description: "从早点到夜宵，五家小馆子，老王请客。",
        prizes: &[("一日美食之旅", 1), ("桂花糕一盒", 5)],
        host: 4,
        closes_in_days: 6,
    },
    Sketch {
        title: "Bake with us at dawn",
        description: "Shape, score and bake beside our bakers, and take home what you make.",
        prizes: &[("A morning in the bakery", 2)],
        host: 3,
        closes_in_days: 12,
    },
];

pub fn invent(
    tx: &mut Tx,
    chance: &mut StdRng,
    today: Moment,
    people: &People,
    site: &Site,
) -> Result<()> {
    let admin = Some(people.regulars[1]);
    for sketch in SKETCHES {
        let plan = sketch.plan(today, people);
        let last_entry = plan.closes_at.min(today);
        tx.now = last_entry - days(7);
        let (id, opened) = (drafts::draft(tx, &plan, admin)?, tx.now);
        drafts::publish(tx, id, admin)?;

        let size = chance.random_range(40..140);
        let mei = people.regulars[..1]
            .iter()
            .filter(|_| plan.closes_at < today);
        for &entrant in people.crowd.sample(chance, size).chain(mei) {
            tx.now = Moment(chance.random_range(opened.0..last_entry.0));
            let request = EntryRequest {
                will_follow: true,
                from: Source::FIXED[chance.random_range(0..Source::FIXED.len())].tag(),
                ..EntryRequest::new(id, entrant)
            };
            request.run_alone(tx)?;
        }
        if plan.closes_at < today {
            tx.now = plan.closes_at;
            closing::close(tx, id, None)?;
            let (closed, secret) = (
                lottery::get(tx.sql, id)?,
                results::unseal(tx.sql, id, "4 6 1".to_owned())?,
            );
            let proof = results::compute(tx.sql, &closed, secret)?;
            results::store_proof(tx, id, &proof, false, admin)?;
        } else if sketch.host == 2 {
            tx.now = today;
            let three_more = Repetition {
                weeks: Wanted::Next(3),
                also_at: Vec::new(),
            };
            repeating::repeat(tx, id, &three_more, site, admin)?;
        }
    }
    Ok(())
}

impl Sketch {
    fn plan(&self, today: Moment, people: &People) -> Plan {
        let (host, day) = (people.regulars[self.host], days(1).as_micros() as i64);
        let eight_in_shanghai = Moment(today.0 / day * day + day / 2);
        let is_red_lanterns = self.host == 2;
        let gift = Gift {
            name: "A plate of pickles 一碟泡菜".to_owned(),
            valid_days: 21,
        };
        Plan {
            title: self.title.to_owned(),
            description: self.description.to_owned(),
            closes_at: eight_in_shanghai + days(self.closes_in_days),
            time_zone: "Asia/Shanghai".to_owned(),
            prizes: self
                .prizes
                .iter()
                .map(|&(name, count)| Prize {
                    name: name.to_owned(),
                    count,
                })
                .collect(),
            one_prize_each: true,
            auto_draw: false,
            uses_drand: false,
            host,
            conditions: Conditions {
                must_follow: (self.host == 3).then_some(host),
                most_visit_chances: if is_red_lanterns { 3 } else { 0 },
                most_friend_chances: if is_red_lanterns { 3 } else { 0 },
                ..Conditions::default()
            },
            claim_days: 14,
            collect_at: "Ask at the counter.".to_owned(),
            opens_at: None,
            terms: TERMS.to_owned(),
            is_unlisted: false,
            pool: Pool::Diners,
            thanks: is_red_lanterns.then_some(Thanks { gift, most: None }),
        }
    }
}
