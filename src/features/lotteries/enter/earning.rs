//! Extra chances for visits and for friends. They are worked out when they are wanted, and stored only at the close.

use std::collections::{BTreeMap, HashMap};

use diesel::prelude::*;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::features::arrivals::friends;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::entries::Standing;
use crate::features::visits::queries;
use crate::store::sql::conditions::{ColumnName, Condition, MAX_IDS, among};
use crate::store::sql::schema::entries;
use crate::store::sql::visibility::visible;
use crate::store::{Sql, Tx};

/// Each is within the rules' most.
#[derive(Clone, Copy, Default)]
pub struct Earned {
    pub for_visits: i16,
    pub for_friends: i16,
}

impl Earned {
    /// With the one for entering.
    pub fn chances(self) -> i16 {
        1 + self.for_visits + self.for_friends
    }
}

/// So far, whether or not she has entered.
pub fn of_diner(
    sql: &mut Sql,
    now: Moment,
    lottery: &Lottery,
    diner: DinerId,
) -> QueryResult<Earned> {
    Ok(count(sql, now, lottery, Some(diner))?
        .remove(&diner)
        .unwrap_or_default())
}

/// Call it once the ineligible have been left out.
pub fn fix(tx: &mut Tx, lottery: &Lottery) -> QueryResult<()> {
    let mut by_chances: BTreeMap<i16, Vec<DinerId>> = BTreeMap::new();
    for (diner, earned) in count(tx.sql, tx.now, lottery, None)? {
        by_chances.entry(earned.chances()).or_default().push(diner);
    }
    let of_lottery = entries::table.filter(entries::lottery_id.eq(lottery.id));
    for (chances, diners) in by_chances {
        for diners in diners.chunks(MAX_IDS) {
            diesel::update(of_lottery.filter(among(entries::diner_id, diners)))
                .set(entries::chances.eq(chances))
                .execute(tx.sql)?;
        }
    }
    Ok(())
}

fn count(
    sql: &mut Sql,
    now: Moment,
    lottery: &Lottery,
    only: Option<DinerId>,
) -> QueryResult<HashMap<DinerId, Earned>> {
    let (conditions, during) = (&lottery.plan.conditions, lottery.time_open(now));
    let up_to = |most: i16, count: i64| count.min(most.into()) as i16;
    let mut earned: HashMap<DinerId, Earned> = HashMap::new();
    if conditions.most_visit_chances > 0 {
        for (diner, visits) in queries::count_by_diner(sql, lottery.plan.host, &during, only)? {
            earned.entry(diner).or_default().for_visits =
                up_to(conditions.most_visit_chances, visits);
        }
    }
    if conditions.most_friend_chances > 0 {
        for (diner, friends) in
            friends::count_by_inviter(sql, &during, only, is_real_entrant(lottery))?
        {
            earned.entry(diner).or_default().for_friends =
                up_to(conditions.most_friend_chances, friends);
        }
    }
    Ok(earned)
}

/// The friend's entry stands, and they have a confirmed address or a visit.
fn is_real_entrant(lottery: &Lottery) -> Condition {
    const FRIEND: &str = "arrivals.diner_id";
    let standing = format!(
        "SELECT standing FROM entries WHERE lottery_id = ? AND entries.diner_id = {FRIEND}"
    );
    let address = format!("SELECT email FROM diners WHERE diners.id = {FRIEND}");
    let has_address = Condition::new(format!("({address}) IS NOT NULL"), Vec::new());
    Condition::new(
        format!("({standing}) = ?"),
        vec![lottery.id.0, Standing::Stands as i64],
    )
    .and_also(visible(ColumnName::qualified(FRIEND)))
    .and_also(has_address.or_else(queries::has_visited(FRIEND)))
}
