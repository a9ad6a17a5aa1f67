//! The draw page, made for a projector. It only ever shows what is already stored.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use rand::seq::SliceRandom;
use serde::Deserialize;

use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::board::{Board, PrizeResult};
use crate::features::lotteries::collect::awards::Claim;
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::draw::replacements::{self, ReplaceRequest};
use crate::features::lotteries::draw::results::{self, DrawRequest};
use crate::features::lotteries::enter::source::Source;
use crate::features::lotteries::{ENTRANTS, Lottery, State, lottery, paths};
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult, qr, see_other, show};

const DINERS_ON_REEL: usize = 40;
const MOST_REHEARSED: usize = 12;
const MAX_WITNESS: usize = 200;

#[derive(Template)]
#[template(path = "lotteries/stage.html")]
struct StagePage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    stage: &'a Stage,
    spotlight: Option<&'a PrizeResult>,
    /// Prizes are listed best first, so the stage works upward from the last.
    upcoming: Option<&'a PrizeResult>,
    qr: String,
    sent: &'a DrawForm,
    problems: &'a Problems,
}

struct Stage {
    lottery: Lottery,
    board: Board,
    entrants: u64,
    reel: Vec<DinerSummary>,
    /// Pretend winners of each prize.
    rehearsal: Option<Vec<Vec<DinerSummary>>>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Scene {
    prize: Option<usize>,
    rehearsal: bool,
}

#[get("/admin/lotteries/{id}/draw")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(scene): Query<Scene>,
    store: Db,
) -> PageResult {
    show_stage(
        &f,
        &store,
        *id,
        scene,
        &DrawForm::default(),
        &Problems::default(),
    )
    .await
}

async fn show_stage(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    scene: Scene,
    sent: &DrawForm,
    problems: &Problems,
) -> PageResult {
    let stage = &store.read(move |db| Stage::load(db, id, scene)).await?;
    let (lottery, prizes) = (&stage.lottery, &stage.board.prizes);
    let spotlight = scene
        .prize
        .and_then(|prize| prizes.get(prize))
        .filter(|place| place.is_revealed);
    let upcoming = prizes
        .iter()
        .rfind(|place| lottery.state == State::Drawn && !place.is_revealed);
    let qr = qr::svg(&f.url(lottery.entry_path(Source::Stage)))?;
    show(&StagePage {
        f,
        lottery,
        stage,
        spotlight,
        upcoming,
        qr,
        sent,
        problems,
    })
}

impl Stage {
    fn load(db: &mut Reader, id: LotteryId, scene: Scene) -> Result<Self> {
        let lottery = lottery::requested(db.sql, id)?;
        let mut board = Board::load(db, &lottery)?;
        if scene.prize.is_some() {
            board.look_ahead(db.sql, &lottery)?;
        }
        let is_rehearsal = scene.rehearsal && lottery.state < State::Drawn;
        let places: Vec<usize> = board
            .prizes
            .iter()
            .map(|place| place.count.min(MOST_REHEARSED))
            .collect();

        let mut questions = Questions::default();
        let entrants = questions.count(ENTRANTS.of(id));
        let sample = questions.sample(ENTRANTS.of(id), DINERS_ON_REEL.max(places.iter().sum()));
        let answers = db.ask(&questions)?;
        // Hidden winners stay on the reel, or their absence would give them away.
        let has_left = |id: DinerId| {
            lottery.plan.one_prize_each && board.holders().any(|holder| holder.who.id == id)
        };
        let mut reel = Summaries::load(db.sql, answers[sample].clone())?.in_order(&answers[sample]);
        reel.retain(|summary| !has_left(summary.id));
        // Redis gives a small set whole, in order.
        reel.shuffle(&mut rand::rng());

        let mut pool = reel.iter().cloned();
        let rehearsal = is_rehearsal.then(|| {
            places
                .iter()
                .map(|count| pool.by_ref().take(*count).collect())
                .collect()
        });
        reel.truncate(DINERS_ON_REEL);
        Ok(Self {
            entrants: lottery.entrants(answers[entrants]),
            lottery,
            board,
            rehearsal,
            reel,
        })
    }
}

#[post("/admin/lotteries/{id}/rehearse")]
pub async fn rehearse(_: LotteryOrganiser, _: Form<NoFields>, id: Path<LotteryId>) -> PageResult {
    Ok(see_other(&format!("{}?rehearsal=true", paths::stage(*id))))
}

#[post("/admin/lotteries/{id}/close")]
pub async fn close(
    f: Frame,
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    store
        .run_long(move |store| {
            store.write_blocking(move |tx| closing::close(tx, id, organiser.actor()))
        })
        .await?;
    f.confirm(message("notice-closed"), &paths::stage(id))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct DrawForm {
    witness: String,
    signature: String,
    reveal: String,
}

#[post("/admin/lotteries/{id}/draw")]
pub async fn draw(
    f: Frame,
    organiser: LotteryOrganiser,
    Form(sent): Form<DrawForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (id, relay) = (*id, f.config.drand_url.clone());
    let attempt = async {
        let order = DrawRequest {
            witness: text::optional_line(&sent.witness, MAX_WITNESS).in_field("witness")?,
            signature: sent.signature.trim().to_owned(),
            reveal_later: sent.reveal == "later",
            actor: organiser.actor(),
        };
        store
            .run_long(move |store| results::draw(store, &relay, id, order))
            .await?;
        f.confirm(message("notice-drawn"), &paths::stage(id))
    };
    f.try_form(attempt, async |problems| {
        show_stage(&f, &store, id, Scene::default(), &sent, problems).await
    })
    .await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PrizeForm {
    prize: String,
    handle: String,
    reason: String,
    #[serde(deserialize_with = "checkbox")]
    expects_successor: bool,
}

impl PrizeForm {
    fn prize(&self) -> Result<usize> {
        self.prize
            .parse()
            .map_err(|_| message("problem-choice"))
            .in_field("prize")
    }
}

#[post("/admin/lotteries/{id}/reveal")]
pub async fn reveal_prize(
    f: Frame,
    organiser: LotteryOrganiser,
    Form(sent): Form<PrizeForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (id, prize) = (*id, sent.prize()?);
    store
        .write(move |tx| results::reveal(tx, id, prize, organiser.actor()))
        .await?;
    f.confirm(message("notice-revealed"), &in_spotlight(id, prize))
}

#[post("/admin/lotteries/{id}/replace")]
pub async fn replace(
    f: Frame,
    organiser: LotteryOrganiser,
    Form(sent): Form<PrizeForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (id, prize) = (*id, sent.prize()?);
    let request = ReplaceRequest {
        prize,
        reason: text::reason(&sent.reason).in_field("reason")?,
        handle: sent.handle,
        expects_successor: sent.expects_successor,
        actor: organiser.actor(),
    };
    let successor = store
        .run_long(move |store| replacements::replace(store, id, request))
        .await?;
    let notice = if successor.is_some() {
        "notice-replaced"
    } else {
        "notice-prize-withdrawn"
    };
    f.confirm(message(notice), &in_spotlight(id, prize))
}

fn in_spotlight(id: LotteryId, prize: usize) -> String {
    format!("{}?prize={prize}", paths::stage(id))
}
