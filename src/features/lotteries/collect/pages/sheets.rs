//! The organiser's spreadsheets.

use actix_web::get;
use actix_web::web::Path;

use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::Key;
use crate::base::spreadsheet;
use crate::features::accounts::Admin;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::enter::entries;
use crate::features::lotteries::lottery;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, download, in_parts};

const CSV: &str = "text/csv; charset=utf-8";

#[get("/admin/lotteries/{id}/entrants.csv")]
pub async fn entrants_sheet(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    let (id, language) = (*id, f.language);
    store.read(move |db| lottery::requested(db.sql, id)).await?;
    let header = spreadsheet::header(&["id", "handle", "name", "entered_at", "left_out"])?;
    let parts = in_parts(store, header, DinerId(0), move |db, last| {
        let mut batch = entries::after(db.sql, Key::new(id, last), 2000)?;
        batch.retain(|entry| entry.lottery_id == id);
        let Some(last) = batch.last().map(|entry| entry.diner_id) else { return Ok(None) };
        let summaries =
            Summaries::load_for(Audience::Admins, db.sql, batch.iter().map(|entry| entry.diner_id))?;
        let rows = batch.iter().map(|entry| {
            let [id, handle, name] = identity(&summaries, entry.diner_id);
            let reason = entry.standing.reason().map(|key| message(key).in_language(language).to_string());
            [id, handle, name, spreadsheet::time(entry.created_at), reason.unwrap_or_default()]
        });
        Ok(Some((spreadsheet::rows(rows)?, last)))
    });
    Ok(download(&format!("lottery-{id}-entrants.csv"), CSV).streaming(parts))
}

#[get("/admin/lotteries/{id}/winners.csv")]
pub async fn winners_sheet(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    let id = *id;
    let found = store.read(move |db| {
        let (lottery, awards) = (lottery::requested(db.sql, id)?, awards::held_in(db.sql, id)?);
        Ok((
            lottery,
            Summaries::load_for(Audience::Admins, db.sql, awards.iter().map(|award| award.diner_id))?,
            awards,
        ))
    });
    let (lottery, summaries, awards) = found.await?;
    let rows = awards.iter().map(|award| {
        let [id, handle, name] = identity(&summaries, award.diner_id);
        let (prize, status) =
            (lottery.plan.prize_name(award.prize).to_owned(), f.t(award.claim(store.now()).key()));
        let claimed_at = award.claimed_at.map(spreadsheet::time).unwrap_or_default();
        [id, handle, name, prize, status.to_string(), spreadsheet::time(award.deadline), claimed_at]
    });
    let header = spreadsheet::header(&["id", "handle", "name", "prize", "status", "deadline", "claimed_at"])?;
    Ok(download(&format!("lottery-{id}-winners.csv"), CSV).body([header, spreadsheet::rows(rows)?].concat()))
}

fn identity(summaries: &Summaries, id: DinerId) -> [String; 3] {
    let (handle, name) = summaries.get(id).map(|summary| (summary.handle, summary.name)).unwrap_or_default();
    [id.to_string(), handle, name]
}
