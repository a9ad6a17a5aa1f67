//! A lottery's public page, which is also an admin's preview of a draft.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use serde::Deserialize;

use super::lists::{self, LeftOut};
use crate::base::error::{Error, Refusal, Result};
use crate::base::i18n::Message;
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Role, Viewer};
use crate::features::lotteries::board::Board;
use crate::features::lotteries::cards::{self, Card};
use crate::features::lotteries::collect::awards::{Award, Claim};
use crate::features::lotteries::draw::tickets;
use crate::features::lotteries::enter::eligibility;
use crate::features::lotteries::enter::entries::{self, Entry};
use crate::features::lotteries::refusal::EntryRefusal;
use crate::features::lotteries::{Lottery, State, lottery};
use crate::store::Reader;
use crate::web::{Db, Frame, PageResult, paths, qr, show};

#[derive(Template)]
#[template(path = "lotteries/lottery.html")]
struct LotteryPage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    seen: &'a LotteryView,
    code: &'a str,
    tickets: Vec<Ticket>,
}

struct LotteryView {
    card: Card,
    board: Board,
    must_follow: Option<DinerSummary>,
    left_out: Option<Page<LeftOut>>,
    entry: Option<Entry>,
    obstacle: Option<EntryRefusal>,
    has_email: bool,
}

/// One of the viewer's wins.
struct Ticket {
    award: Award,
    claim: Claim,
    qr: String,
}

#[derive(Deserialize)]
struct Scanned {
    #[serde(default)]
    code: String,
}

#[get("/lotteries/{id}")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    id: Path<LotteryId>,
    scanned: Query<Scanned>,
    store: Db,
) -> PageResult {
    let my_id = me.as_ref().map(|me| me.id);
    let seen = store.read(move |db| LotteryView::load(db, *id, me.as_ref())).await?;
    let mut tickets = Vec::new();
    for holder in seen.board.holders().filter(|holder| Some(holder.who.id) == my_id) {
        let qr = qr::svg(&f.url(paths::redeem(&holder.award.code())))?;
        tickets.push(Ticket { award: holder.award.clone(), claim: holder.claim, qr });
    }
    show(&LotteryPage { f: &f, lottery: &seen.card.lottery, seen: &seen, code: &scanned.code, tickets })
}

impl LotteryView {
    fn load(db: &mut Reader, id: LotteryId, me: Option<&Viewer>) -> Result<Self> {
        let lottery = lottery::requested(db.sql, id)?;
        if lottery.is_draft() && me.is_none_or(|me| me.diner.role != Role::Admin) {
            return Err(Error::NotFound);
        }
        let obstacle = me
            .filter(|_| lottery.is_open())
            .map(|me| eligibility::obstacle(db.sql, db.now, &lottery, &me.diner));
        Ok(Self {
            obstacle: obstacle.transpose()?.flatten(),
            board: Board::load(db, &lottery)?,
            must_follow: eligibility::required_follow(db.sql, &lottery)?,
            left_out: lottery
                .closed_at
                .map(|_| lists::load_left_out(db, id, Cursor::default()))
                .transpose()?,
            entry: me.map(|me| entries::find(db.sql, id, me.id)).transpose()?.flatten(),
            has_email: me.is_some_and(|me| me.diner.email.is_some()),
            card: cards::load_one(db, me.map(|me| me.id), lottery)?,
        })
    }
}

impl LotteryPage<'_> {
    fn odds(&self) -> Message {
        let plan = &self.lottery.plan;
        let entrants = self.lottery.entrant_count.map_or(self.seen.card.entrants, |count| count as u64);
        match tickets::odds(plan.prizes.iter().map(|prize| prize.count), plan.one_prize_each, entrants) {
            odds @ 0.25.. => self.f.t("odds-percent").number((odds * 100.0) as u64),
            odds => self.f.t("odds-one-in").number((1.0 / odds).round() as u64),
        }
    }

    /// Whether the page may yet change under its reader's eyes.
    fn is_live(&self) -> bool {
        let is_awaiting_claims = self.seen.entry.is_some()
            && self.seen.board.holders().any(|holder| holder.claim == Claim::Waiting);
        !matches!(self.lottery.state, State::Draft | State::Cancelled)
            && (!self.seen.board.has_proof || is_awaiting_claims)
    }
}
