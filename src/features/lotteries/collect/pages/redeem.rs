//! Handing a prize over: all that staff may do.

use actix_web::web::{Data, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::Staff;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::board::Entrant;
use crate::features::lotteries::collect::awards::{self, Claim, Win};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Reader;
use crate::web::{Db, Form, Frame, PageResult, paths, show_form};

const JUST_REDEEMED: &str = "redeemed";

#[derive(Template)]
#[template(path = "lotteries/redeem.html")]
struct RedeemPage<'a> {
    f: &'a Frame,
    code: &'a str,
    found: Option<Found>,
    /// This page answers the press that claimed the prize.
    is_receipt: bool,
    problems: &'a Problems,
}

struct Found {
    win: Win,
    claim: Claim,
    winner: Entrant,
    handed_over_by: String,
}

#[derive(Deserialize)]
struct Typed {
    #[serde(default)]
    code: String,
}

#[get("/redeem")]
pub async fn look_up(
    f: Frame,
    staff: Staff,
    typed: Query<Typed>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Redeem, staff.0)?;
    let (code, mut problems) = (typed.code.clone(), Problems::default());
    let found = store.read(move |db| find(db, &code)).await?;
    let found = if typed.code.is_empty() {
        None
    } else {
        problems.check("code", found.ok_or(message("problem-code")))
    };
    let is_receipt = f.take(JUST_REDEEMED).is_some();
    show_form(&RedeemPage { f: &f, code: &typed.code, found, is_receipt, problems: &problems }, &problems)
}

fn find(db: &mut Reader, code: &str) -> Result<Option<Found>> {
    let awards = Vec::from_iter(awards::with_code(db.sql, code)?);
    let Some(win) = awards::with_lotteries(db.sql, awards)?.pop() else { return Ok(None) };
    let summaries = Summaries::load(db.sql, win.award.claimed_by.into_iter().chain([win.award.diner_id]))?;
    let staff = win
        .award
        .claimed_by
        .map(|staff| summaries.get(staff).map_or_else(|| format!("#{staff}"), |summary| summary.name));
    let (claim, winner) = (win.award.claim(db.now), Entrant::new(win.award.diner_id, &summaries));
    Ok(Some(Found { claim, winner, handed_over_by: staff.unwrap_or_default(), win }))
}

#[post("/redeem")]
pub async fn confirm(
    f: Frame,
    staff: Staff,
    Form(typed): Form<Typed>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Redeem, staff.0)?;
    let receipt = paths::redeem(&typed.code);
    let is_first = store.write(move |tx| awards::redeem(tx, &typed.code, staff.0)).await?;
    if is_first {
        f.remember(JUST_REDEEMED, "yes");
    }
    f.confirm(message(if is_first { "notice-redeemed" } else { "notice-already-redeemed" }), &receipt)
}
