//! The buttons on the stage.

use actix_web::post;
use actix_web::web::Path;
use serde::Deserialize;

use super::stage::{self, DrawForm, Wanted};
use crate::base::error::{InField, Result};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::draw::replacements::{self, ReplaceRequest};
use crate::features::lotteries::draw::results::{self, DrawRequest};
use crate::features::lotteries::draw::reveals::{self, RevealRequest};
use crate::features::lotteries::paths;
use crate::features::lotteries::proof::record::MAX_PRIZE_COUNT;
use crate::services::presses::{Answer, Press};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult, see_other};

const MAX_WITNESS: usize = 200;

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
        .run_urgent(move |store| {
            store.write_blocking(move |tx| closing::close(tx, id, organiser.actor()))
        })
        .await?;
    f.confirm(message("notice-closed"), &paths::stage(id))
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
            .run_urgent(move |store| results::draw(store, &relay, id, order))
            .await?;
        f.confirm(message("notice-drawn"), &paths::stage(id))
    };
    f.try_form(attempt, async |problems| {
        stage::render(&f, &store, id, Wanted::default(), &sent, problems).await
    })
    .await
}

fn parse_prize(typed: &str) -> Result<usize> {
    typed
        .parse()
        .map_err(|_| message("problem-choice"))
        .in_field("prize")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RevealForm {
    prize: String,
    /// If empty, all who are left.
    count: String,
    seen: Option<usize>,
}

#[post("/admin/lotteries/{id}/reveal")]
pub async fn reveal(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<RevealForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let request = RevealRequest {
        prize: parse_prize(&sent.prize)?,
        count: text::number(&sent.count, 1, MAX_PRIZE_COUNT, MAX_PRIZE_COUNT).in_field("count")?
            as usize,
        seen: sent.seen,
        actor: organiser.actor(),
    };
    let revealed = press.write(move |tx| {
        reveals::reveal(tx, *id, &request)?;
        Ok(Answer::new(message("notice-revealed"), paths::stage(*id)))
    });
    revealed.await
}

#[post("/admin/lotteries/{id}/show-everyone")]
pub async fn show_everyone(
    press: Press,
    _: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let shown = press.write(move |tx| {
        reveals::show_everyone(tx, *id)?;
        Ok(Answer::wordless(paths::stage(*id)))
    });
    shown.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ReplaceForm {
    prize: String,
    handle: String,
    reason: String,
    #[serde(deserialize_with = "checkbox")]
    expects_successor: bool,
}

#[post("/admin/lotteries/{id}/replace")]
pub async fn replace(
    f: Frame,
    organiser: LotteryOrganiser,
    Form(sent): Form<ReplaceForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    let request = ReplaceRequest {
        prize: parse_prize(&sent.prize)?,
        reason: text::reason(&sent.reason).in_field("reason")?,
        handle: sent.handle,
        expects_successor: sent.expects_successor,
        actor: organiser.actor(),
    };
    let successor = store
        .run_urgent(move |store| replacements::replace(store, id, request))
        .await?;
    let notice = if successor.is_some() {
        "notice-replaced"
    } else {
        "notice-prize-withdrawn"
    };
    f.confirm(message(notice), &paths::stage(id))
}
