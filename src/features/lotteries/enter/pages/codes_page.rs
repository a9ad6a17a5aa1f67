//! Making visit codes, and getting them onto slips or receipts.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::base::{spreadsheet, text};
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::enter::visit_codes::{self, MOST_AT_ONCE, VisitCode};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::{Lottery, paths};
use crate::services::presses::{Answer, Press};
use crate::store::Sql;
use crate::web::{Db, Form, Frame, PageResult, download, qr, show};

/// Ten sheets of paper.
const SLIPS_AT_ONCE: i64 = 120;
const COLUMNS: [&str; 4] = ["code", "url", "number", "used"];

#[derive(Template)]
#[template(path = "lotteries/codes.html")]
struct CodesPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    issued: i64,
    spent: i64,
    first: i64,
    count: &'a str,
    problems: &'a Problems,
}

/// Where printing or a download starts, so that no code is handed out twice.
#[derive(Deserialize)]
struct Start {
    first: Option<u32>,
}

impl Start {
    fn number(&self) -> i64 {
        self.first.unwrap_or(1).into()
    }
}

fn with_codes(sql: &mut Sql, id: LotteryId) -> Result<Lottery> {
    let lottery = lottery::requested(sql, id)?;
    if lottery.plan.takes_visit_codes() {
        Ok(lottery)
    } else {
        Err(StepRefusal::NoVisitCodes.into())
    }
}

#[get("/admin/lotteries/{id}/codes")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(start): Query<Start>,
    store: Db,
) -> PageResult {
    render(&f, &store, *id, start.number(), "120", &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    first: i64,
    count: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            with_codes(db.sql, id)?,
            visit_codes::issued(db.sql, id)?,
            visit_codes::spent(db.sql, id)?,
        ))
    });
    let (lottery, issued, spent) = found.await?;
    show(&CodesPage {
        f,
        lottery,
        issued,
        spent,
        first,
        count,
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Order {
    count: String,
}

#[post("/admin/lotteries/{id}/codes")]
pub async fn issue(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<Order>,
    id: Path<LotteryId>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        let count = text::number(&sent.count, 1, MOST_AT_ONCE, 0).in_field("count")?;
        let issued = press.write(move |tx| {
            let first = visit_codes::issue(tx, id, count, organiser.actor())?;
            let notice = message("notice-codes-made")
                .with("first", first)
                .with("last", first + i64::from(count) - 1);
            Ok(Answer::new(
                notice,
                format!("{}/codes?first={first}", paths::admin_lottery(id)),
            ))
        });
        issued.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, id, 1, &sent.count, problems).await
        })
        .await
}

#[derive(Template)]
#[template(path = "lotteries/code_slips.html")]
struct SlipsPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    /// Each unspent code, with its QR code.
    slips: Vec<(VisitCode, String)>,
    next: Option<i64>,
}

#[get("/admin/lotteries/{id}/codes/slips")]
pub async fn slips(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(start): Query<Start>,
    store: Db,
) -> PageResult {
    let (id, first, origin) = (*id, start.number(), f.config.origin());
    let found = store.read(move |db| {
        let mut codes = visit_codes::starting_at(db.sql, id, first, SLIPS_AT_ONCE + 1)?;
        let next = codes
            .pop_if(|code| code.number >= first + SLIPS_AT_ONCE)
            .map(|code| code.number);
        let mut unspent = Vec::new();
        for code in codes.into_iter().filter(|code| !code.is_spent()) {
            let qr = qr::svg(&format!("{origin}{}", code.path(id)))?;
            unspent.push((code, qr));
        }
        Ok((with_codes(db.sql, id)?, unspent, next))
    });
    let (lottery, unspent, next) = found.await?;
    show(&SlipsPage {
        f: &f,
        lottery,
        slips: unspent,
        next,
    })
}

#[get("/admin/lotteries/{id}/codes.csv")]
pub async fn sheet(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(start): Query<Start>,
    store: Db,
) -> PageResult {
    let (id, first, origin) = (*id, start.number(), f.config.origin());
    let rows = store.read(move |db| {
        with_codes(db.sql, id)?;
        let row = |code: VisitCode| {
            let used = if code.is_spent() { "yes" } else { "no" };
            [
                code.code(),
                format!("{origin}{}", code.path(id)),
                code.number.to_string(),
                used.to_owned(),
            ]
        };
        spreadsheet::rows(
            visit_codes::starting_at(db.sql, id, first, i64::MAX)?
                .into_iter()
                .map(row),
        )
    });
    let body = [spreadsheet::header(&COLUMNS)?, rows.await?].concat();
    Ok(download(
        &format!("lottery-{id}-codes.csv"),
        spreadsheet::CONTENT_TYPE,
    )
    .body(body))
}
