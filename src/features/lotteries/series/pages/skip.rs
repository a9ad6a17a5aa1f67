//! Skipping a week, and ending a series.

use actix_web::post;
use actix_web::web::Path;
use serde::Deserialize;

use super::scope;
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::series::weeks::{LaterWeeks, Scope};
use crate::services::presses::{Answer, Press};
use crate::web::{Form, PageResult};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Step {
    Skip,
    EndSeries,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SkipForm {
    at: Vec<String>,
    reason: String,
}

#[post("/admin/lotteries/{id}/{step:skip|end-series}")]
pub async fn cancel_weeks(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<SkipForm>,
    path: Path<(LotteryId, Step)>,
) -> PageResult {
    let (id, step) = *path;
    let scope = Scope {
        hosts: scope::ticked_hosts(&sent.at)?,
        weeks: match step {
            Step::Skip => Some(1),
            Step::EndSeries => None,
        },
    };
    let reason = text::optional_line(&sent.reason, text::MAX_REASON).in_field("reason")?;
    let shown = press.shown();
    let cancelled = press.write(move |tx| {
        let first = lottery::requested(tx.sql, id)?;
        let weeks = LaterWeeks::to_change(tx.sql, tx.now, &first, &organiser.0.manages)?;
        shown.ensure_is_still(&weeks.revision())?;
        let count = weeks.cancel(tx, &scope, &reason, organiser.actor())?;
        Ok(Answer::new(
            message("notice-lotteries-cancelled").number(count),
            "/admin/lotteries",
        ))
    });
    cancelled.await
}
