//! An admin's desk for each lottery.

use actix_multipart::Multipart;
use actix_web::web::{Data, Path, Query};
use actix_web::{HttpRequest, get, post};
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
use crate::features::lotteries::{Lottery, State, lottery};
use crate::services::pictures;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, PageResult, paths, qr, show, show_form};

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
    show(&AllPage { f: &f, page: cards.await? })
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

async fn desk(f: &Frame, store: &Db, id: LotteryId, reason: &str, problems: &Problems) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, id)?;
        Ok((Board::load(db, &lottery)?, cards::load_one(db, None, lottery)?))
    });
    let (board, card) = found.await?;
    show_form(&DeskPage { f, lottery: &card.lottery, card: &card, board, reason, problems }, problems)
}

#[post("/admin/lotteries/{id}/photo")]
pub async fn upload_photo(
    f: Frame,
    admin: Admin,
    id: Path<LotteryId>,
    request: HttpRequest,
    form: Multipart,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Upload, admin.0)?;
    let id = *id;
    match pictures::prepare(f.receive_photo(&request, form).await?, pictures::PHOTO).await {
        Ok(jpeg) => store.write(move |tx| drafts::set_photo(tx, id, &jpeg, admin.actor())).await?,
        Err(error) => return desk(&f, &store, id, "", &error.into_problems()?).await,
    }
    f.confirm(message("notice-saved"), &paths::admin_lottery(id))
}

#[post("/admin/lotteries/{id}/cancel")]
pub async fn cancel(
    f: Frame,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    match sent.parse() {
        Ok(reason) => store.write(move |tx| closing::cancel(tx, id, &reason, admin.actor())).await?,
        Err(error) => return desk(&f, &store, id, &sent.reason, &error.into_problems()?).await,
    }
    f.confirm(message("notice-cancelled"), &paths::admin_lottery(id))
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
    let lottery = store.read(move |db| lottery::requested(db.sql, *id)).await?;
    show(&PosterPage { f: &f, qr: qr::svg(&f.url(lottery.entry_path()))?, lottery })
}
