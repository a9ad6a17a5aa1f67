//! Repeating a lottery.

use actix_web::post;
use actix_web::web::Path;
use serde::Deserialize;

use crate::base::error::InField;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::series::repeating;
use crate::services::presses::{Answer, Press};
use crate::web::{Form, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Repetition {
    weeks: String,
}

#[post("/admin/lotteries/{id}/repeat")]
pub async fn repeat(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<Repetition>,
    id: Path<LotteryId>,
) -> PageResult {
    let weeks = text::number(&sent.weeks, 1, repeating::MOST_WEEKS, 1).in_field("weeks")?;
    let repeated = press.write(move |tx| {
        repeating::repeat_weekly(tx, *id, weeks, organiser.actor())?;
        Ok(Answer::new(
            message("notice-repeated").number(weeks),
            "/admin/lotteries",
        ))
    });
    repeated.await
}
