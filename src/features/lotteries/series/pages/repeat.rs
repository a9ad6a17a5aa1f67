//! Repeating a lottery.

use std::collections::BTreeMap;

use actix_web::post;
use actix_web::web::Path;
use serde::Deserialize;

use crate::base::caller::Reach;
use crate::base::error::{Error, InField, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::series::hosts;
use crate::features::lotteries::series::repeating::{self, MOST_WEEKS, Repetition, Wanted};
use crate::services::presses::{Answer, Press};
use crate::store::Sql;
use crate::web::forms::checkbox;
use crate::web::{Form, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct RepeatForm {
    weeks: String,
    also_at: Vec<String>,
    /// Then `date` says what to publish, and `weeks` is not read.
    #[serde(deserialize_with = "checkbox")]
    dates_were_shown: bool,
    /// Each is a week's number and a host's id, with a colon between them.
    date: Vec<String>,
}

impl RepeatForm {
    fn parse(&self, sql: &mut Sql, reach: &Reach) -> Result<Repetition> {
        let weeks = if self.dates_were_shown {
            Wanted::Chosen(self.ticked().ok_or(Error::Malformed)?)
        } else {
            Wanted::Next(self.count()?)
        };
        Ok(Repetition {
            weeks,
            also_at: hosts::also_at(sql, reach, &self.also_at)?,
        })
    }

    fn count(&self) -> Result<usize> {
        Ok(text::number(&self.weeks, 1, MOST_WEEKS, 1).in_field("weeks")? as usize)
    }

    fn ticked(&self) -> Option<BTreeMap<i64, Vec<DinerId>>> {
        let mut weeks: BTreeMap<i64, Vec<DinerId>> = BTreeMap::new();
        for date in &self.date {
            let (week, host) = date.split_once(':')?;
            let week: u16 = week.parse().ok()?;
            weeks
                .entry(week.into())
                .or_default()
                .push(DinerId(host.parse().ok()?));
        }
        Some(weeks)
    }
}

#[post("/admin/lotteries/{id}/repeat")]
pub async fn repeat(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<RepeatForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let site = press.site.clone();
    let repeated = press.write(move |tx| {
        let repetition = sent.parse(tx.sql, &organiser.0.manages)?;
        let published = repeating::repeat(tx, *id, &repetition, &site, organiser.actor())?;
        Ok(Answer::new(
            message("notice-repeated").number(published),
            "/admin/lotteries",
        ))
    });
    repeated.await
}
