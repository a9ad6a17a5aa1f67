//! Finding a guest's prize at the till. A guest has a number and a name, and no code to show.

use std::collections::BTreeMap;

use super::wins::Win;
use crate::base::caller::Reach;
use crate::base::clock::days;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::views::roster::{Entrant, Readers, Roster};
use crate::store::Reader;

/// For so long after its deadline, staff can still tell a guest that a prize has expired.
const DAYS_OF_GRACE: i64 = 7;
const MOST_FOUND: usize = 50;

pub fn are_any(db: &mut Reader, reach: &Reach) -> Result<bool> {
    let awards = awards::of_guests(db.sql, db.now - days(DAYS_OF_GRACE))?;
    let lotteries = lottery::by_id(db.sql, by_lottery(awards).into_keys())?;
    Ok(lotteries
        .values()
        .any(|lottery| reach.includes(lottery.plan.host)))
}

/// By a whole number, or by parts of a name in any order. The latest lottery comes first.
pub fn search(db: &mut Reader, reach: &Reach, typed: &str) -> Result<Vec<(Entrant, Win)>> {
    let words = text::searchable(typed);
    let number = words
        .trim_start_matches("no")
        .trim_matches(['.', '#', ' ', '号'])
        .parse()
        .ok()
        .map(Number);
    let is_sought = |who: &Entrant| match number {
        Some(number) => who.number == number,
        None => who.guest().is_some_and(|guest| {
            let name = text::searchable(&guest.name);
            words.split([' ', ',']).all(|word| name.contains(word))
        }),
    };
    let mut found = Vec::new();
    for (id, awards) in by_lottery(awards::of_guests(db.sql, db.now - days(DAYS_OF_GRACE))?)
        .into_iter()
        .rev()
    {
        let lottery = lottery::get(db.sql, id)?;
        if !reach.includes(lottery.plan.host) {
            continue;
        }
        let roster = Roster::load(
            db.sql,
            &lottery,
            Readers::Team,
            awards.iter().map(Award::number),
        )?;
        let sought = awards
            .into_iter()
            .map(|award| (roster.get(award.number()), award))
            .filter(|(who, _)| is_sought(who));
        let room = MOST_FOUND - found.len();
        found.extend(sought.take(room).map(|(who, award)| {
            (
                who,
                Win {
                    award,
                    lottery: lottery.clone(),
                },
            )
        }));
    }
    Ok(found)
}

fn by_lottery(awards: Vec<Award>) -> BTreeMap<LotteryId, Vec<Award>> {
    let mut groups: BTreeMap<LotteryId, Vec<Award>> = BTreeMap::new();
    for award in awards {
        groups.entry(award.lottery_id).or_default().push(award);
    }
    groups
}
