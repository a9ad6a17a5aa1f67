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
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::collect::{awards, report};
use crate::features::lotteries::enter::eligibility::Standing;
use crate::features::lotteries::enter::entries::{self, Entry};
use crate::features::lotteries::lottery;
use crate::store::Sql;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, download, in_parts};

const CSV: &str = "text/csv; charset=utf-8";
const ENTRANT_COLUMNS: [&str; 7] = [
    "id",
    "handle",
    "name",
    "entered_at",
    "left_out",
    "entered_at_local",
    "time_zone",
];
const WINNER_COLUMNS: [&str; 11] = [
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
        DinerId(0),
        move |db, last| {
            let mut batch = entries::after(db.sql, Key::new(id, last), 2000)?;
            batch.retain(|entry| entry.lottery_id == id);
            let Some(last) = batch.last().map(|entry| entry.diner_id) else {
                return Ok(None);
            };
            Ok(Some((entrant_rows(db.sql, id, &batch, language)?, last)))
        },
    );
    Ok(download(&format!("lottery-{id}-entrants.csv"), CSV).streaming(parts))
}

fn entrant_rows(
    sql: &mut Sql,
    id: LotteryId,
    batch: &[Entry],
    language: Language,
) -> Result<Vec<u8>> {
    let lottery = lottery::get(sql, id)?;
    let zone = lottery.plan.zone();
    let people = People::load(sql, batch.iter().map(|entry| entry.diner_id).collect())?;
    spreadsheet::rows(batch.iter().map(|entry| {
        let is_out_for_now = lottery.closed_at.is_none() && !people.is_visible(entry.diner_id);
        let standing = if is_out_for_now {
            Standing::AccountGone
        } else {
            entry.standing
        };
        let left_out = standing
            .reason()
            .map(|key| message(key).in_language(language).to_string());
        people.row(
            entry.diner_id,
            [
                spreadsheet::time(entry.created_at, &TimeZone::UTC),
                left_out.unwrap_or_default(),
                spreadsheet::time(entry.created_at, &zone),
                lottery.plan.time_zone.clone(),
            ],
        )
    }))
}

/// Present holders only.
#[get("/admin/lotteries/{id}/winners.csv")]
pub async fn winners_sheet(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    let found = store.read(move |db| {
        let (lottery, awards) = (
            lottery::requested(db.sql, id)?,
            awards::held_in(db.sql, id)?,
        );
        Ok((
            lottery,
            People::load(db.sql, awards.iter().map(|award| award.diner_id).collect())?,
            awards,
        ))
    });
    let (lottery, people, awards) = found.await?;
    let zone = lottery.plan.zone();
    let rows = awards.iter().map(|award| {
        let claimed_at = |zone| {
            award
                .claimed_at
                .map(|at| spreadsheet::time(at, zone))
                .unwrap_or_default()
        };
        let account = if people.is_visible(award.diner_id) {
            String::new()
        } else {
            f.t("account-gone").to_string()
        };
        people.row(
            award.diner_id,
            [
                lottery.plan.prize_name(award.prize).to_owned(),
                f.t(award.claim(store.now()).key()).to_string(),
                spreadsheet::time(award.deadline, &TimeZone::UTC),
                claimed_at(&TimeZone::UTC),
                spreadsheet::time(award.deadline, &zone),
                claimed_at(&zone),
                lottery.plan.time_zone.clone(),
                account,
            ],
        )
    });
    let sheet = [
        spreadsheet::header(&WINNER_COLUMNS)?,
        spreadsheet::rows(rows)?,
    ]
    .concat();
    Ok(download(&format!("lottery-{id}-winners.csv"), CSV).body(sheet))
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
        Ok((
            lottery,
            People::load(db.sql, former.iter().map(|winner| winner.who.id).collect())?,
            former,
        ))
    });
    let (lottery, people, former) = found.await?;
    let rows = former.iter().map(|winner| {
        people.row(
            winner.who.id,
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
    Ok(download(&format!("lottery-{id}-former-winners.csv"), CSV).body(sheet))
}

/// A sheet names the suspended too.
struct People {
    named: Summaries,
    visible: Summaries,
}

impl People {
    fn load(sql: &mut Sql, ids: Vec<DinerId>) -> Result<Self> {
        Ok(Self {
            named: Summaries::load_for(Audience::Admins, sql, ids.clone())?,
            visible: Summaries::load(sql, ids)?,
        })
    }

    fn is_visible(&self, id: DinerId) -> bool {
        self.visible.get(id).is_some()
    }

    /// Every sheet starts with the id, the handle and the name.
    fn row(&self, id: DinerId, rest: impl IntoIterator<Item = String>) -> Vec<String> {
        let (handle, name) = self
            .named
            .get(id)
            .map(|summary| (summary.handle, summary.name))
            .unwrap_or_default();
        [id.to_string(), handle, name]
            .into_iter()
            .chain(rest)
            .collect()
    }
}
