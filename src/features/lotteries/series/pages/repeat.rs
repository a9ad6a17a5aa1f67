//! Repeating a lottery: the dates first, and then those that are ticked.

use std::collections::BTreeMap;

use actix_web::web::Path;
use actix_web::{HttpRequest, get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::caller::Reach;
use crate::base::error::{Error, InField, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::series::calendar::{Calendar, Slot, Week};
use crate::features::lotteries::series::hosts;
use crate::features::lotteries::series::repeating::{self, MOST_WEEKS, Repetition, Wanted};
use crate::services::presses::{Answer, Press};
use crate::store::Sql;
use crate::store::sql::visibility::Audience;
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, PageResult, show};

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

#[derive(Template)]
#[template(path = "lotteries/repeat.html")]
struct DatesPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    also_at: Vec<String>,
    hosts: Summaries,
    weeks: Vec<Week>,
}

impl DatesPage<'_> {
    fn host_name(&self, slot: &Slot) -> String {
        self.hosts
            .get(slot.plan.host)
            .map(|host| host.name)
            .unwrap_or_default()
    }
}

#[get("/admin/lotteries/{id}/repeat")]
pub async fn dates(
    f: Frame,
    organiser: LotteryOrganiser,
    request: HttpRequest,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let asked: RepeatForm =
        serde_html_form::from_str(request.query_string()).map_err(|_| Error::Malformed)?;
    let (site, also_at) = (f.site.clone(), asked.also_at.clone());
    let found = store.read(move |db| {
        let lottery = repeating::original(db.sql, *id)?;
        let mut places = hosts::also_at(db.sql, &organiser.0.manages, &asked.also_at)?;
        let weeks =
            Calendar::load(db.sql, db.now, &site, &lottery, &places)?.weeks(asked.count()?)?;
        repeating::ensure_few_enough(weeks.iter().map(|week| week.slots.len()).sum())?;
        places.push(lottery.plan.host);
        Ok((
            lottery,
            Summaries::load_for(Audience::Admins, db.sql, places)?,
            weeks,
        ))
    });
    let (lottery, hosts, weeks) = found.await?;
    show(&DatesPage {
        f: &f,
        lottery,
        also_at,
        hosts,
        weeks,
    })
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
