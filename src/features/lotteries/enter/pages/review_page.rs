//! Entries that share a browser, and the form that strikes one.

use std::collections::HashMap;

use actix_web::web::Path;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{InField, Problems};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::accounts::Handle;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::enter::review::{self, SharedBrowser};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::views::roster::{Readers, Roster};
use crate::features::lotteries::{Lottery, paths};
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "lotteries/review.html")]
struct ReviewPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    browsers: Vec<SharedBrowser>,
    roster: Roster,
    /// Who brought each entrant, in a lottery that rewards that.
    inviters: HashMap<DinerId, DinerSummary>,
    sent: &'a StrikeForm,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StrikeForm {
    handle: String,
    reason: String,
}

#[get("/admin/lotteries/{id}/review")]
pub async fn view(f: Frame, _: LotteryOrganiser, id: Path<LotteryId>, store: Db) -> PageResult {
    render(
        &f,
        &store,
        *id,
        &StrikeForm::default(),
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    sent: &StrikeForm,
    problems: &Problems,
) -> PageResult {
    let found = store.run_long(move |store| {
        store.read_blocking(|db| {
            let (lottery, browsers) = (
                lottery::requested(db.sql, id)?,
                review::shared_browsers(db.sql, id)?,
            );
            let numbers = browsers
                .iter()
                .flat_map(|browser| &browser.entries)
                .map(|entry| entry.diner_id.into());
            Ok((
                Roster::load(db.sql, &lottery, Readers::Team, numbers)?,
                review::inviters(db.sql, &lottery, &browsers)?,
                lottery,
                browsers,
            ))
        })
    });
    let (roster, inviters, lottery, browsers) = found.await?;
    show(&ReviewPage {
        f,
        lottery,
        browsers,
        roster,
        inviters,
        sent,
        problems,
    })
}

#[post("/admin/lotteries/{id}/strike")]
pub async fn strike(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<StrikeForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        let handle: Handle = sent
            .handle
            .parse()
            .map_err(|_| message("problem-no-such-entry"))
            .in_field("handle")?;
        let reason = text::reason(&sent.reason).in_field("reason")?;
        let struck = press.write(move |tx| {
            review::strike(tx, id, &handle, &reason, organiser.actor())?;
            Ok(Answer::new(
                message("notice-struck"),
                format!("{}/review", paths::admin_lottery(id)),
            ))
        });
        struck.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, id, &sent, problems).await
        })
        .await
}
