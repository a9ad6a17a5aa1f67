//! "Change this and later weeks".

use actix_web::web::Path;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::scope;
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::plan::form::{MAX_DESCRIPTION, MAX_TERMS, MAX_TITLE};
use crate::features::lotteries::plan::prize_rows::{self, PrizeRows};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::plan::Plan;
use crate::features::lotteries::series::revising::{self, Changes};
use crate::features::lotteries::series::weeks::{LaterWeeks, Scope};
use crate::services::presses::{Answer, Press};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct ReviseForm {
    title: Option<String>,
    description: Option<String>,
    terms: Option<String>,
    prize_name: Vec<String>,
    prize_count: Vec<String>,
    at: Vec<String>,
    /// Empty for all of them.
    weeks: String,
    /// The page sends every field. One that is as this week has it must not undo a later week's own change.
    #[serde(deserialize_with = "checkbox")]
    edited_only: bool,
}

impl ReviseForm {
    fn of(plan: &Plan) -> Self {
        let (prize_name, prize_count) = prize_rows::as_typed(&plan.prizes);
        Self {
            title: Some(plan.title.clone()),
            description: Some(plan.description.clone()),
            terms: Some(plan.terms.clone()),
            prize_name,
            prize_count,
            ..Self::default()
        }
    }

    fn prize_rows(&self) -> PrizeRows<'_> {
        PrizeRows {
            names: &self.prize_name,
            counts: &self.prize_count,
        }
    }

    fn changes(&self) -> Result<Changes> {
        let mut problems = Problems::default();
        let title = self
            .title
            .as_ref()
            .map(|title| text::line(title, MAX_TITLE));
        let description = self
            .description
            .as_ref()
            .map(|typed| text::paragraphs(typed, MAX_DESCRIPTION));
        let terms = self
            .terms
            .as_ref()
            .map(|terms| text::paragraphs(terms, MAX_TERMS));
        let mut changes = Changes {
            title: problems.or_default("title", title.transpose()),
            description: problems.or_default("description", description.transpose()),
            terms: problems.or_default("terms", terms.transpose()),
            prizes: None,
            prizes_before: Vec::new(),
        };
        if !self.prize_name.is_empty() || !self.prize_count.is_empty() {
            changes.prizes = problems.check("prizes", self.prize_rows().parse());
        }
        problems.ensure_none()?;
        Ok(changes)
    }

    fn scope(&self) -> Result<Scope> {
        let weeks = match self.weeks.as_str() {
            "" => None,
            typed => Some(
                text::number(typed, 1, u16::MAX.into(), 1)
                    .in_field("weeks")?
                    .into(),
            ),
        };
        Ok(Scope {
            hosts: scope::ticked_hosts(&self.at)?,
            weeks,
        })
    }
}

#[derive(Template)]
#[template(path = "lotteries/revise.html")]
struct RevisePage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    later: LaterWeeks,
    hosts: Vec<DinerSummary>,
    sent: ReviseForm,
    problems: &'a Problems,
}

impl RevisePage<'_> {
    /// The weeks that a change could stop after, each with how many that makes, and its day.
    fn last_weeks(&self) -> Vec<(String, String)> {
        let by_week = self
            .later
            .lotteries
            .chunk_by(|one, next| one.series_week == next.series_week);
        let choice = |week: &Lottery| {
            let day = self.f.language.date(week.plan.closes_at, &week.plan.zone());
            (self.later.weeks_through(week).to_string(), day)
        };
        by_week.map(|week| choice(&week[0])).collect()
    }

    fn unticked(&self) -> Vec<DinerId> {
        let ids = self.hosts.iter().map(|host| host.id);
        ids.filter(|id| !self.sent.at.is_empty() && !self.sent.at.contains(&id.to_string()))
            .collect()
    }
}

#[get("/admin/lotteries/{id}/revise")]
pub async fn form(
    f: Frame,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    render(&f, &store, &organiser, *id, None, &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    organiser: &LotteryOrganiser,
    id: LotteryId,
    sent: Option<ReviseForm>,
    problems: &Problems,
) -> PageResult {
    let (reach, is_fresh) = (organiser.0.manages.clone(), sent.is_none());
    let found = store.read(move |db| {
        let lottery = lottery::requested(db.sql, id)?;
        // A refused form comes back with what was typed, even if its week has opened meanwhile.
        let load = if is_fresh {
            LaterWeeks::to_change
        } else {
            LaterWeeks::load
        };
        let later = load(db.sql, db.now, &lottery, &reach)?;
        Ok((later.hosts(db.sql)?, later, lottery))
    });
    let (hosts, later, lottery) = found.await?;
    let sent = sent.unwrap_or_else(|| ReviseForm::of(&lottery.plan));
    show(&RevisePage {
        f,
        lottery,
        later,
        hosts,
        sent,
        problems,
    })
}

#[post("/admin/lotteries/{id}/revise")]
pub async fn revise(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<ReviseForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        let (changes, scope, edited_only) = (sent.changes()?, sent.scope()?, sent.edited_only);
        let (shown, organiser) = (press.shown(), organiser.clone());
        let revised = press.write(move |tx| {
            let first = lottery::requested(tx.sql, id)?;
            let weeks = LaterWeeks::to_change(tx.sql, tx.now, &first, &organiser.0.manages)?;
            shown.ensure_is_still(&weeks.revision())?;
            let mut changes = changes.clone();
            if edited_only {
                changes = changes.new_to(&first.plan);
            }
            let notice = match revising::revise(tx, &weeks, &scope, &changes, organiser.actor())? {
                0 => message("notice-nothing-changed"),
                count => message("notice-revised").number(count),
            };
            Ok(Answer::new(notice, "/admin/lotteries"))
        });
        revised.await
    };
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            &organiser,
            id,
            Some(sent.clone()),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}
