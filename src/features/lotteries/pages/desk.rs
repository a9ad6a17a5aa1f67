//! An admin's desk for each lottery.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;

use crate::base::clock::Moment;
use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::source::Source;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::enter::waivers;
use crate::features::lotteries::plan::{clash, drafts};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::series::outlook::Outlook;
use crate::features::lotteries::views::board::{Board, WinnersPage};
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::lotteries::views::roster::Readers;
use crate::features::lotteries::{Lottery, paths};
use crate::services::pictures::{self, Intake};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::Limits;
use crate::web::forms::ReasonForm;
use crate::web::printing::Extras;
use crate::web::{Db, Form, Frame, NoFields, PageResult, Upload, qr, show};

#[derive(Template)]
#[template(path = "lotteries/desk.html")]
struct DeskPage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    card: &'a Card,
    board: Board,
    /// When a lottery closes that could share a winner with this one.
    clash: Option<Moment>,
    series: Outlook,
    reason: &'a str,
    problems: &'a Problems,
}

impl DeskPage<'_> {
    /// A week that has yet to open is skipped instead, and a finished lottery has nothing left to stop.
    fn offers_to_cancel(&self) -> bool {
        let is_skippable = self.series.may_change && self.lottery.series_id.is_some();
        let is_finished = self.board.has_proof && !self.board.awaits_claims;
        !self.lottery.is_cancelled() && !is_skippable && !is_finished
    }
}

#[get("/admin/lotteries/{id}")]
pub async fn view(
    f: Frame,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(page): Query<WinnersPage>,
    store: Db,
) -> PageResult {
    desk(&f, &store, &organiser, *id, page, "", &Problems::default()).await
}

async fn desk(
    f: &Frame,
    store: &Db,
    organiser: &LotteryOrganiser,
    id: LotteryId,
    page: WinnersPage,
    reason: &str,
    problems: &Problems,
) -> PageResult {
    let reach = organiser.0.manages.clone();
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, id)?;
        let mut board = Board::load_page(db, &lottery, Readers::Team, page)?;
        board.look_ahead(db.sql, &lottery)?;
        Ok((
            board,
            clash::closing_time(db.sql, &lottery)?,
            Outlook::load(db, &lottery, &reach)?,
            cards::load_one(db, None, lottery)?,
        ))
    });
    let (board, clash, series, card) = found.await?;
    show(&DeskPage {
        f,
        lottery: &card.lottery,
        card: &card,
        board,
        clash,
        series,
        reason,
        problems,
    })
}

#[post("/admin/lotteries/{id}/photo")]
pub async fn upload_photo(
    press: Press,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    sent: Upload<NoFields>,
    limits: Data<Limits>,
) -> PageResult {
    let (id, actor) = (*id, organiser.actor());
    let attempt = async {
        let intake = Intake::new(&sent, &press, &limits, organiser.0.id);
        let photo = intake.required("photo", pictures::PHOTO).await?;
        let uploaded = press.write(move |tx| {
            drafts::set_photo(tx, id, Some(&photo), actor)?;
            Ok(Answer::new(
                message("notice-saved"),
                paths::admin_lottery(id),
            ))
        });
        uploaded.await
    };
    press
        .try_form(attempt, async |problems| {
            desk(
                &press,
                &press.store,
                &organiser,
                id,
                WinnersPage::default(),
                "",
                problems,
            )
            .await
        })
        .await
}

#[post("/admin/lotteries/{id}/photo/remove")]
pub async fn remove_photo(
    press: Press,
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let shown = press.shown();
    let removed = press.write(move |tx| {
        shown.ensure_is_still(&lottery::requested(tx.sql, *id)?.photo_revision())?;
        drafts::set_photo(tx, *id, None, organiser.actor())?;
        Ok(Answer::new(
            message("notice-saved"),
            paths::admin_lottery(*id),
        ))
    });
    removed.await
}

#[post("/admin/lotteries/{id}/cancel")]
pub async fn cancel(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<ReasonForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let (id, actor) = (*id, organiser.actor());
    let attempt = async {
        let reason = sent.parse()?;
        let cancelled = press.write(move |tx| {
            closing::cancel(tx, id, &reason, actor)?;
            Ok(Answer::new(
                message("notice-cancelled"),
                paths::admin_lottery(id),
            ))
        });
        cancelled.await
    };
    press
        .try_form(attempt, async |problems| {
            desk(
                &press,
                &press.store,
                &organiser,
                id,
                WinnersPage::default(),
                &sent.reason,
                problems,
            )
            .await
        })
        .await
}

#[derive(Template)]
#[template(path = "lotteries/poster.html")]
struct PosterPage<'a> {
    f: &'a Frame,
    extras: Extras,
    qr: String,
    card: Card,
    must_follow: Option<DinerSummary>,
}

#[get("/admin/lotteries/{id}/poster")]
pub async fn poster(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(extras): Query<Extras>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, *id)?;
        let must_follow = waivers::required_follow(db.sql, &lottery)?;
        Ok((cards::load_one(db, None, lottery)?, must_follow))
    });
    let (card, must_follow) = found.await?;
    show(&PosterPage {
        f: &f,
        extras,
        qr: qr::svg(&f.url(card.lottery.entry_path(Source::POSTER)))?,
        card,
        must_follow,
    })
}
