//! The draw page, made for a projector. It only ever shows what is already stored.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use rand::seq::SliceRandom;
use serde::Deserialize;

use crate::base::error::{Problems, Result};
use crate::base::ids::LotteryId;
use crate::base::source::Source;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::draw::scene::{Kind, MOST_ON_SCREEN, Scene};
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::stage_pictures::StagePictures;
use crate::features::lotteries::rows::{lottery, spotlight};
use crate::features::lotteries::views::board::{Board, PrizeResult};
use crate::features::lotteries::views::roster::{Entrant, Readers, Roster};
use crate::features::lotteries::{ENTRANTS, Lottery, State, paths};
use crate::store::index::sets::Questions;
use crate::store::{Reader, Sql};
use crate::web::{Db, Frame, PageResult, nothing_new, qr, show};

const USUAL_BATCH: usize = 10;

#[derive(Template)]
#[template(path = "lotteries/stage.html")]
struct StagePage<'a> {
    f: &'a Frame,
    lottery: &'a Lottery,
    stage: &'a Stage,
    wanted: Wanted,
    qr: String,
    sent: &'a DrawForm,
    problems: &'a Problems,
}

struct Stage {
    lottery: Lottery,
    board: Board,
    entrants: u64,
    /// Some of the entrants, in no order.
    reel: Vec<Entrant>,
    scene: Option<Scene>,
    pictures: StagePictures,
    version: Option<String>,
}

/// A look aside, on this screen alone. With none, every screen shows the same.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Wanted {
    prize: Option<usize>,
    screen: usize,
    rehearsal: bool,
}

#[get("/admin/lotteries/{id}/draw")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(mut wanted): Query<Wanted>,
    store: Db,
) -> PageResult {
    let id = *id;
    if f.poll.is_some() {
        if f.poll
            == store
                .read(move |db| version(&lottery::requested(db.sql, id)?, db.sql))
                .await?
        {
            return Ok(nothing_new());
        }
        // A reveal on another screen ends a look aside.
        wanted = Wanted::default();
    }
    render(
        &f,
        &store,
        id,
        wanted,
        &DrawForm::default(),
        &Problems::default(),
    )
    .await
}

/// Changes whenever the stage should. `None` until the draw, while it changes with each entry.
fn version(lottery: &Lottery, sql: &mut Sql) -> Result<Option<String>> {
    let turned = spotlight::last_turn(sql, lottery.id)?;
    Ok(turned.map(|turned| format!("{}-{}", lottery.state as i16, turned.0)))
}

pub async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    wanted: Wanted,
    sent: &DrawForm,
    problems: &Problems,
) -> PageResult {
    let stage = &store.read(move |db| Stage::load(db, id, wanted)).await?;
    let qr = qr::svg(&f.url(stage.lottery.entry_path(Source::STAGE)))?;
    show(&StagePage {
        f,
        lottery: &stage.lottery,
        stage,
        wanted,
        qr,
        sent,
        problems,
    })
}

impl Stage {
    fn load(db: &mut Reader, id: LotteryId, wanted: Wanted) -> Result<Self> {
        let lottery = lottery::requested(db.sql, id)?;
        let mut board = Board::load(db, &lottery, Readers::Team)?;
        let (entrants, mut reel) = sample(db, &lottery)?;
        // Hidden winners stay on the reel, or their absence would give them away.
        reel.retain(|one| {
            !(lottery.plan.one_prize_each
                && board
                    .holders()
                    .any(|holder| holder.who.number == one.number))
        });
        let asked_for = wanted
            .prize
            .and_then(|prize| board.prizes.get(prize))
            .filter(|prize| prize.has_begun());
        let scene = match (lottery.state, asked_for, spotlight::spotlight(db.sql, id)?) {
            (State::Cancelled, ..) => None,
            (State::Drawn, Some(prize), _) => Some(Scene::of_prize(prize)),
            (State::Drawn, None, Some(spotlight)) => Some(Scene::of_spotlight(&board, &spotlight)),
            (State::Drawn, None, None) => Scene::of_everyone(&board),
            _ => wanted.rehearsal.then(|| Scene::rehearsal(&board, &reel)),
        };
        if scene.as_ref().and_then(Scene::prize).is_some() {
            board.look_ahead(db.sql, &lottery)?;
        }
        Ok(Self {
            scene: scene.map(|scene| scene.turned_to(wanted.screen)),
            pictures: StagePictures::load(db.sql, id)?,
            version: version(&lottery, db.sql)?,
            lottery,
            board,
            entrants,
            reel,
        })
    }
}

/// How many entrants there are, and a screenful of them.
fn sample(db: &mut Reader, lottery: &Lottery) -> Result<(u64, Vec<Entrant>)> {
    let (count, mut numbers): (u64, Vec<Number>) = if lottery.plan.has_guests() {
        let count = lottery.guest_count as usize;
        let places = rand::seq::index::sample(&mut rand::rng(), count, count.min(MOST_ON_SCREEN));
        (
            count as u64,
            places
                .iter()
                .map(|place| Number(place as i64 + 1))
                .collect(),
        )
    } else {
        let mut questions = Questions::default();
        let count = questions.count(ENTRANTS.of(lottery.id));
        let some = questions.sample(ENTRANTS.of(lottery.id), MOST_ON_SCREEN);
        let answers = db.ask(&questions)?;
        (
            answers[count],
            answers[some].iter().map(|id| Number::from(*id)).collect(),
        )
    };
    // Redis gives a small set whole, in order.
    numbers.shuffle(&mut rand::rng());
    let roster = Roster::load(db.sql, lottery, Readers::Team, numbers.clone())?;
    let reel = numbers
        .into_iter()
        .map(|number| roster.get(number))
        .filter(|one| !one.is_gone());
    Ok((lottery.entrants(count), reel.collect()))
}

impl StagePage<'_> {
    /// Prizes are listed best first, so the stage works upward from the last.
    fn upcoming(&self) -> Option<&PrizeResult> {
        let mut prizes = self.stage.board.prizes.iter();
        prizes.rfind(|prize| self.lottery.state == State::Drawn && !prize.is_revealed)
    }

    /// How many to reveal next: as many as last time, while it is the same prize.
    fn batch(&self, prize: &PrizeResult) -> usize {
        let is_last_batch = |scene: &&Scene| {
            scene.kind == Kind::Reveal
                && scene.in_place_of.is_none()
                && scene.prize() == Some(prize.index)
        };
        self.stage
            .scene
            .as_ref()
            .filter(is_last_batch)
            .map_or(USUAL_BATCH, Scene::size)
            .min(prize.hidden)
    }

    fn kind(&self) -> Option<Kind> {
        self.stage.scene.as_ref().map(|scene| scene.kind)
    }

    /// The one prize that is on show, if one is.
    fn featured(&self) -> Option<&PrizeResult> {
        self.stage
            .board
            .prizes
            .get(self.stage.scene.as_ref()?.prize()?)
    }

    /// The best of several prizes is on show.
    fn is_grand(&self) -> bool {
        self.stage.board.prizes.len() > 1 && self.featured().is_some_and(|prize| prize.index == 0)
    }

    fn is_live(&self) -> bool {
        self.kind() != Some(Kind::Rehearsal)
            && self.f.failure().is_none()
            && !self.lottery.is_cancelled()
    }

    fn screen_path(&self, screen: usize) -> String {
        let mut path = format!("{}?screen={screen}", paths::stage(self.lottery.id));
        if let Some(prize) = self.wanted.prize {
            path.push_str(&format!("&prize={prize}"));
        }
        if self.wanted.rehearsal {
            path.push_str("&rehearsal=true");
        }
        path
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct DrawForm {
    pub witness: String,
    pub signature: String,
    pub reveal: String,
}
