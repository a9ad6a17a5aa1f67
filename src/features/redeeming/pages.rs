//! The till's one screen for handing over prizes and vouchers.

use actix_web::web::{Data, Query, ServiceConfig};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::found::{Found, Verdict};
use super::handover;
use crate::base::caller::Reach;
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::collect::guest_prizes;
use crate::features::lotteries::collect::wins::Win;
use crate::features::lotteries::views::roster::Entrant;
use crate::features::places::access::Staff;
use crate::features::visits::codes::screen;
use crate::features::vouchers::claim::{self, Claim};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Reader;
use crate::web::{Db, Form, Frame, PageResult, show};

pub fn routes(site: &mut ServiceConfig) {
    site.service((look_up, confirm));
}

#[derive(Template)]
#[template(path = "redeem.html")]
struct RedeemPage<'a> {
    f: &'a Frame,
    code: &'a str,
    found: Option<(Verdict, Found)>,
    guests: &'a GuestSearch,
    /// The places whose till screens these staff can open.
    screens: &'a [DinerSummary],
    problems: &'a Problems,
}

struct GuestSearch {
    /// There is a guest's prize that these staff could hand over.
    is_offered: bool,
    typed: String,
    found: Vec<(Entrant, Claim, Win)>,
}

#[derive(Clone, Deserialize)]
struct Typed {
    #[serde(default)]
    code: String,
    #[serde(default)]
    guest: String,
    #[serde(default)]
    receipt: String,
}

#[get("/redeem")]
async fn look_up(
    f: Frame,
    Staff(staff): Staff,
    Query(typed): Query<Typed>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let (reach, sought) = (staff.serves.clone(), typed.guest.trim().to_owned());
    let found = store.read(move |db| {
        Ok((
            search_guests(db, &reach, sought.clone())?,
            screen::offered_within(db.sql, &reach)?,
        ))
    });
    let (guests, screens) = &found.await?;
    let page = |found, problems: &Problems| {
        show(&RedeemPage {
            f: &f,
            code: &typed.code,
            found,
            guests,
            screens,
            problems,
        })
    };
    let attempt = async {
        limits.spend(Limit::Redeem, staff.id)?;
        if typed.code.is_empty() {
            return page(None, &Problems::default());
        }
        let (code, zone, me) = (typed.code.clone(), f.site.zone.clone(), staff.id);
        let found = store
            .read(move |db| Found::load(db, &code, &staff, &zone))
            .await?;
        let found = found.ok_or(message("problem-code")).in_field("code")?;
        let verdict = found.verdict(me, &typed.receipt, f.now);
        page(Some((verdict, found)), &Problems::default())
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

#[post("/redeem")]
async fn confirm(
    press: Press,
    Staff(staff): Staff,
    Form(typed): Form<Typed>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Redeem, staff.id)?;
    let confirmed = press.write(move |tx| {
        let page = claim::path(&typed.code);
        Ok(match handover::redeem(tx, &typed.code, &staff)? {
            // Neither has a notice, which could turn up on another code's page if this answer were lost.
            Some(receipt) => Answer::wordless(format!("{page}&receipt={receipt}")),
            None => Answer::wordless(page),
        })
    });
    confirmed.await
}
