//! Choosing the stage's pictures.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::revision::Revision;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::stage_pictures::{self, BACKDROP, StagePictures};
use crate::features::lotteries::{Lottery, paths};
use crate::services::pictures::{Intake, Shape};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::Limits;
use crate::web::forms::checkbox;
use crate::web::{Db, Frame, PageResult, Upload, show};

const FOR_A_PROJECTOR: Shape = Shape::AtMost(1920);

#[derive(Template)]
#[template(path = "lotteries/scenery.html")]
struct SceneryPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    pictures: StagePictures,
    chosen: i64,
    problems: &'a Problems,
}

impl SceneryPage<'_> {
    /// Each with its name, and its picture if it has one.
    fn slots(&self) -> Vec<(i64, String, Option<&str>)> {
        let prizes = self
            .lottery
            .plan
            .prizes
            .iter()
            .map(|prize| prize.name.clone());
        let names = [self.f.t("backdrop").to_string()].into_iter().chain(prizes);
        (BACKDROP..)
            .zip(names)
            .map(|(slot, name)| (slot, name, self.pictures.in_slot(slot)))
            .collect()
    }
}

fn picture_revision(id: Option<&str>) -> Revision {
    Revision::of("picture", id)
}

#[get("/admin/lotteries/{id}/scenery")]
pub async fn view(f: Frame, _: LotteryOrganiser, id: Path<LotteryId>, store: Db) -> PageResult {
    render(&f, &store, *id, BACKDROP, &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    chosen: i64,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            lottery::requested(db.sql, id)?,
            StagePictures::load(db.sql, id)?,
        ))
    });
    let (lottery, pictures) = found.await?;
    show(&SceneryPage {
        f,
        lottery,
        pictures,
        chosen,
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SlotForm {
    slot: i64,
    #[serde(deserialize_with = "checkbox")]
    remove: bool,
}

#[post("/admin/lotteries/{id}/scenery")]
pub async fn change(
    press: Press,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    sent: Upload<SlotForm>,
    limits: Data<Limits>,
) -> PageResult {
    let (id, slot) = (*id, sent.fields.slot);
    let attempt = async {
        let picture = if sent.fields.remove {
            None
        } else {
            let intake = Intake::new(&sent, &press, &limits, organiser.0.id);
            Some(intake.required("photo", FOR_A_PROJECTOR).await?)
        };
        let shown = press.shown();
        let changed = press.write(move |tx| {
            let present = if picture.is_none() {
                picture_revision(StagePictures::load(tx.sql, id)?.in_slot(slot))
            } else {
                lottery::requested(tx.sql, id)?.plan.revision()
            };
            shown.ensure_is_still(&present)?;
            stage_pictures::set(tx, id, slot, picture.as_deref(), organiser.actor())?;
            Ok(Answer::new(
                message("notice-saved"),
                format!("{}/scenery", paths::admin_lottery(id)),
            ))
        });
        changed.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, id, slot, problems).await
        })
        .await
}
