//! The organiser's spreadsheets. They only ever gain columns, at their end.
//!
//! Times are in UTC, and in the `_local` columns in the lottery's own zone.

use actix_web::get;
use actix_web::web::Path;
use jiff::tz::TimeZone;

use crate::base::error::Result;
use crate::base::i18n::{Language, message};
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::Key;
use crate::base::spreadsheet;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::collect::report;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::{awards, entries, guest_list, lottery};
use crate::features::lotteries::views::roster::{Readers, Roster};
use crate::services::audit;
use crate::store::Sql;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, download, in_parts};

const ROWS_PER_PART: i64 = 2000;
const ENTRANT_COLUMNS: [&str; 9] = [
    "id",
    "handle",
    "name",
    "entered_at",
    "left_out",
    "entered_at_local",
    "time_zone",
    "chances",
    "table",
];
const WINNER_COLUMNS: [&str; 13] = [
    "id",
    "handle",
    "name",
    "prize",
    "status",
    "deadline",
    "claimed_at",
    "deadline_local",
    "claimed_at_local",
    "time_zone",
    "account",
    "table",
    "email",
];
const FORMER_WINNER_COLUMNS: [&str; 10] = [
    "id",
    "handle",
    "name",
    "prize",
    "status",
    "reason",
    "successor_id",
    "won_at",
    "won_at_local",
    "time_zone",
];

/// The rows with nothing under `left_out` are the entrants that every page counts.
#[get("/admin/lotteries/{id}/entrants.csv")]
pub async fn entrants_sheet(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (id, language) = (*id, f.language);
    store.read(move |db| lottery::requested(db.sql, id)).await?;
    let parts = in_parts(
        store,
        spreadsheet::header(&ENTRANT_COLUMNS)?,
        Number(0),
        move |db, last| {
            let lottery = lottery::get(db.sql, id)?;
            if lottery.plan.has_guests() {
                guest_rows(db.sql, &lottery, last)
            } else {
                entry_rows(db.sql, &lottery, last, language)
            }
        },
    );
    Ok(download(
        &format!("lottery-{id}-entrants.csv"),
        spreadsheet::CONTENT_TYPE,
    )
    .streaming(parts))
}

/// Some rows, and the number on the last of them. `None` past the end.
type Part = Option<(Vec<u8>, Number)>;

fn guest_rows(sql: &mut Sql, lottery: &Lottery, after: Number) -> Result<Part> {
    let batch = guest_list::stakes_after(sql, lottery.id, after, ROWS_PER_PART)?;
    let Some(last) = batch.last() else {
        return Ok(None);
    };
    let people = People::load(
        sql,
        lottery,
        batch.iter().map(|stake| stake.number).collect(),
    )?;
    let rows = batch.iter().map(|stake| {
        let unused = std::iter::repeat_n(String::new(), 4);
        people.row(
            stake.number,
            unused.chain([stake.chances.to_string(), people.table(stake.number)]),
        )
    });
    Ok(Some((spreadsheet::rows(rows)?, last.number)))
}

fn entry_rows(sql: &mut Sql, lottery: &Lottery, after: Number, language: Language) -> Result<Part> {
    let mut batch = entries::after(sql, Key::new(lottery.id, after), ROWS_PER_PART)?;
    batch.retain(|entry| entry.lottery_id == lottery.id);
    let Some(last) = batch.last() else {
        return Ok(None);
    };
    let zone = lottery.plan.zone();
    let people = People::load(
        sql,
        lottery,
        batch.iter().map(|entry| entry.diner_id.into()).collect(),
    )?;
    let are_chances_known = lottery.shows_chances() || !lottery.plan.has_chances();
    let rows = batch.iter().map(|entry| {
        let is_out_for_now = lottery.closed_at.is_none() && people.is_gone(entry.diner_id.into());
        let left_out = entry
            .left_out_because()
            .or(is_out_for_now.then(|| message("left-out-gone")));
        people.row(
            entry.diner_id.into(),
            [
                spreadsheet::time(entry.created_at, &TimeZone::UTC),
                left_out
                    .map(|reason| reason.in_language(language).to_string())
                    .unwrap_or_default(),
                spreadsheet::time(entry.created_at, &zone),
                lottery.plan.time_zone.clone(),
                if are_chances_known {
                    entry.chances.to_string()
                } else {
                    String::new()
                },
                String::new(),
            ],
        )
    });
    Ok(Some((spreadsheet::rows(rows)?, last.diner_id.into())))
}

/// Present holders only.
#[get("/admin/lotteries/{id}/winners.csv")]
pub async fn winners_sheet(
    f: Frame,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (lottery, actor) = (*id, organiser.actor());
    store
        .write(move |tx| {
            lottery::requested(tx.sql, lottery)?;
            audit::act("audit-winners-exported")
                .on_lottery(lottery)
                .record(tx, actor)
        })
        .await?;
    let id = *id;
    let found = store.read(move |db| {
        let (lottery, awards) = (
            lottery::requested(db.sql, id)?,
            awards::held_in(db.sql, id)?,
        );
        let people = People::load(
            db.sql,
            &lottery,
            awards.iter().map(|award| award.number()).collect(),
        )?;
        let winners: Vec<_> = awards.iter().filter_map(|award| award.diner_id).collect();
        Ok((
            lottery,
            people,
            awards,
            entries::shared_addresses(db.sql, id, &winners)?,
        ))
    });
    let (lottery, people, awards, addresses) = found.await?;
    let zone = lottery.plan.zone();
    let rows = awards.iter().map(|award| {
        let claimed_at = |zone| {
            award
                .claimed_at
                .map(|at| spreadsheet::time(at, zone))
                .unwrap_or_default()
        };
        let account = if people.is_gone(award.number()) {
            f.t("account-gone").to_string()
        } else {
            String::new()
        };
        people.row(
            award.number(),
            [
                lottery.plan.prize_name(award.prize).to_owned(),
                f.t(award.claim(store.now()).key()).to_string(),
                spreadsheet::time(award.deadline, &TimeZone::UTC),
                claimed_at(&TimeZone::UTC),
                spreadsheet::time(award.deadline, &zone),
                claimed_at(&zone),
                lottery.plan.time_zone.clone(),
                account,
                people.table(award.number()),
                award
                    .diner_id
                    .and_then(|winner| addresses.get(&winner).cloned())
                    .unwrap_or_default(),
            ],
        )
    });
    let sheet = [
        spreadsheet::header(&WINNER_COLUMNS)?,
        spreadsheet::rows(rows)?,
    ]
    .concat();
    Ok(download(
        &format!("lottery-{id}-winners.csv"),
        spreadsheet::CONTENT_TYPE,
    )
    .body(sheet))
}

#[get("/admin/lotteries/{id}/former-winners.csv")]
pub async fn former_winners_sheet(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, id)?;
        let former = report::former_winners(db.sql, &lottery)?;
        let people = People::load(
            db.sql,
            &lottery,
            former.iter().map(|winner| winner.who.number).collect(),
        )?;
        Ok((lottery, people, former))
    });
    let (lottery, people, former) = found.await?;
    let rows = former.iter().map(|winner| {
        people.row(
            winner.who.number,
            [
                lottery.plan.prize_name(winner.award.prize).to_owned(),
                f.t(winner.fate).to_string(),
                winner.reason.clone(),
                winner
                    .successor
                    .map(|id| id.to_string())
                    .unwrap_or_default(),
                spreadsheet::time(winner.award.created_at, &TimeZone::UTC),
                spreadsheet::time(winner.award.created_at, &lottery.plan.zone()),
                lottery.plan.time_zone.clone(),
            ],
        )
    });
    let sheet = [
        spreadsheet::header(&FORMER_WINNER_COLUMNS)?,
        spreadsheet::rows(rows)?,
    ]
    .concat();
    Ok(download(
        &format!("lottery-{id}-former-winners.csv"),
        spreadsheet::CONTENT_TYPE,
    )
    .body(sheet))
}

/// A sheet names the suspended too.
struct People {
    named: Summaries,
    roster: Roster,
}

impl People {
    fn load(sql: &mut Sql, lottery: &Lottery, numbers: Vec<Number>) -> Result<Self> {
        let diners = numbers
            .iter()
            .filter_map(|number| lottery.diner_with(*number));
        Ok(Self {
            named: Summaries::load_for(Audience::Admins, sql, diners)?,
            roster: Roster::load(sql, lottery, Readers::Team, numbers)?,
        })
    }

    fn is_gone(&self, number: Number) -> bool {
        self.roster.get(number).is_gone()
    }

    fn table(&self, number: Number) -> String {
        self.roster
            .get(number)
            .guest()
            .map(|guest| guest.table.clone())
            .unwrap_or_default()
    }

    /// Every sheet starts with the number, the handle and the name.
    fn row(&self, number: Number, rest: impl IntoIterator<Item = String>) -> Vec<String> {
        let (handle, name) = match self.roster.get(number).guest() {
            Some(guest) => (String::new(), guest.name.clone()),
            None => self
                .named
                .get(DinerId(number.0))
                .map(|summary| (summary.handle, summary.name))
                .unwrap_or_default(),
        };
        [number.to_string(), handle, name]
            .into_iter()
            .chain(rest)
            .collect()
    }
}
