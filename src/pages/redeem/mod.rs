//! Handing a prize over: all that staff may do.

use actix_web::web::{Data, Query};
use actix_web::{get, post};
use askama::Template;
use jiff::SignedDuration;
use serde::Deserialize;

use crate::base::caller::{Caller, Reach};
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::summary::Summaries;
use crate::features::lotteries::collect::wins::{self, Win};
use crate::features::lotteries::collect::{guest_prizes, handover};
use crate::features::lotteries::rows::awards;
use crate::features::lotteries::views::roster::{Entrant, Readers, Roster};
use crate::features::places::access::Staff;
use crate::features::vouchers::claim::{self, Claim};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Reader;
use crate::web::{Db, Form, Frame, PageResult, show};

/// Later, the same address is a look-up of a prize that was handed over.
const RECEIPT_LIFETIME: SignedDuration = SignedDuration::from_mins(15);

#[derive(Template)]
#[template(path = "redeem.html")]
struct RedeemPage<'a> {
    f: &'a Frame,
    code: &'a str,
    found: Option<Found>,
    guests: &'a GuestSearch,
    problems: &'a Problems,
}

struct GuestSearch {
    /// There is a guest's prize that these staff could hand over.
    is_offered: bool,
    typed: String,
    found: Vec<(Entrant, Claim, Win)>,
}

struct Found {
    win: Win,
    claim: Claim,
    winner: Entrant,
    handed_over_by: String,
    /// This page answers the press that claimed the prize.
    is_receipt: bool,
}

#[derive(Clone, Deserialize)]
struct Typed {
    #[serde(default)]
    code: String,
    #[serde(default)]
    guest: String,
    receipt: Option<String>,
}

#[get("/redeem")]
pub async fn look_up(
    f: Frame,
    Staff(staff): Staff,
    Query(typed): Query<Typed>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let (reach, sought) = (staff.serves.clone(), typed.guest.trim().to_owned());
    let guests = &store
        .read(move |db| search_guests(db, &reach, sought.clone()))
        .await?;
    let page = |found, problems: &Problems| {
        show(&RedeemPage {
            f: &f,
            code: &typed.code,
            found,
            guests,
            problems,
        })
    };
    let attempt = async {
        limits.spend(Limit::Redeem, staff.id)?;
        if typed.code.is_empty() {
            return page(None, &Problems::default());
        }
        let sought = typed.clone();
        let found = store.read(move |db| find(db, &sought, &staff)).await?;
        page(
            Some(found.ok_or(message("problem-code")).in_field("code")?),
            &Problems::default(),
        )
    };
    f.try_form(attempt, async |problems| page(None, problems))
        .await
}

fn search_guests(db: &mut Reader, reach: &Reach, typed: String) -> Result<GuestSearch> {
    let found = if typed.is_empty() {
        Vec::new()
    } else {
        guest_prizes::search(db, reach, &typed)?
    };
    Ok(GuestSearch {
        is_offered: !typed.is_empty() || guest_prizes::are_any(db, reach)?,
        found: found
            .into_iter()
            .map(|(who, win)| (who, win.award.claim(db.now), win))
            .collect(),
        typed,
    })
}

fn find(db: &mut Reader, typed: &Typed, staff: &Caller) -> Result<Option<Found>> {
    let awards: Vec<_> = awards::with_code(db.sql, &typed.code)?
        .into_iter()
        .collect();
    let Some(win) = wins::with_lotteries(db.sql, awards)?.pop() else {
        return Ok(None);
    };
    handover::ensure_may_hand_over(staff, &win.award, &win.lottery)?;
    let summaries = Summaries::load(db.sql, win.award.claimed_by)?;
    let number = win.award.number();
    let winner = Roster::load(db.sql, &win.lottery, Readers::Team, [number])?.get(number);
    let is_receipt = typed.receipt == win.award.receipt()
        && win.award.claimed_by == Some(staff.id)
        && win
            .award
            .claimed_at
            .is_some_and(|claimed| db.now < claimed + RECEIPT_LIFETIME);
    let staff = win.award.claimed_by.map(|staff| {
        summaries
            .get(staff)
            .map_or_else(|| format!("#{staff}"), |summary| summary.name)
    });
    Ok(Some(Found {
        claim: win.award.claim(db.now),
        winner,
        handed_over_by: staff.unwrap_or_default(),
        is_receipt,
        win,
    }))
}

#[post("/redeem")]
pub async fn confirm(
    press: Press,
    Staff(staff): Staff,
    Form(typed): Form<Typed>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Redeem, staff.id)?;
    let confirmed = press.write(move |tx| {
        let page = claim::path(&typed.code);
        Ok(match handover::redeem(tx, &typed.code, &staff)? {
            // Neither has a notice, which could turn up on another prize's page if this answer were lost.
            Some(receipt) => Answer::wordless(format!("{page}&receipt={receipt}")),
            None => Answer::wordless(page),
        })
    });
    confirmed.await
}
