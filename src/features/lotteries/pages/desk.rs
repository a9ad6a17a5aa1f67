//! An admin's desk for each lottery.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;

use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Admin;
use crate::features::lotteries::board::Board;
use crate::features::lotteries::cards::{self, Card};
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::plan::drafts;
use crate::features::lotteries::{Lottery, State, lottery, paths};
use crate::services::pictures;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, NoFields, PageResult, Upload, qr, show};

#[derive(Template)]
#[template(path = "lotteries/admin_all.html")]
struct AllPage<'a> {
    f: &'a Frame,
    page: Page<Card>,
}

#[get("/admin/lotteries")]
pub async fn index(f: Frame, _: Admin, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let cards = store.read(move |db| {
        let lotteries = lottery::page_from(db.sql, State::Draft, cursor)?;
        Ok(lotteries.with(cards::load(db, None, lotteries.items.clone())?))
    });
    show(&AllPage {
        f: &f,
        page: cards.await?,
    })
}

#[derive(Template)]
#[template(path = "lotteries/desk.html")]
struct DeskPage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    card: &'a Card,
    board: Board,
    reason: &'a str,
    problems: &'a Problems,
}

#[get("/admin/lotteries/{id}")]
pub async fn view(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    desk(&f, &store, *id, "", &Problems::default()).await
}

async fn desk(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    reason: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, id)?;
        let mut board = Board::load(db, &lottery)?;
        board.look_ahead(db.sql, &lottery)?;
        Ok((board, cards::load_one(db, None, lottery)?))
    });
    let (board, card) = found.await?;
    show(&DeskPage {
        f,
        lottery: &card.lottery,
        card: &card,
        board,
        reason,
        problems,
    })
}

#[post("/admin/lotteries/{id}/photo")]
pub async fn upload_photo(
    press: Press,
    admin: Admin,
    id: Path<LotteryId>,
    sent: Upload<NoFields>,
    limits: Data<Limits>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        limits.spend(Limit::Upload, admin.0)?;
        let jpeg = pictures::prepare(sent.required_photo()?, pictures::PHOTO).await?;
        let uploaded = press.write(move |tx| {
            drafts::set_photo(tx, id, &jpeg, admin.actor())?;
            Ok(Answer::new(
                message("notice-saved"),
                paths::admin_lottery(id),
            ))
        });
        uploaded.await
    };
    press
        .try_form(attempt, async |problems| {
            desk(&press, &press.store, id, "", problems).await
        })
        .await
}

#[post("/admin/lotteries/{id}/cancel")]
pub async fn cancel(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        let reason = sent.parse()?;
        let cancelled = press.write(move |tx| {
            closing::cancel(tx, id, &reason, admin.actor())?;
            Ok(Answer::new(
                message("notice-cancelled"),
                paths::admin_lottery(id),
            ))
        });
        cancelled.await
    };
    press
        .try_form(attempt, async |problems| {
            desk(&press, &press.store, id, &sent.reason, problems).await
        })
        .await
}

#[derive(Template)]
#[template(path = "lotteries/poster.html")]
struct PosterPage<'a> {
    f: &'a Frame,
    qr: String,
    lottery: Lottery,
}

#[get("/admin/lotteries/{id}/poster")]
pub async fn poster(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    let lottery = store
        .read(move |db| lottery::requested(db.sql, *id))
        .await?;
    show(&PosterPage {
        f: &f,
        qr: qr::svg(&f.url(lottery.entry_path()))?,
        lottery,
    })
}
