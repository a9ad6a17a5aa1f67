//! Making a place's codes, getting them onto slips or receipts, and voiding a lost batch.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::base::error::{Error, Problems};
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::base::{spreadsheet, text};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::places::Place;
use crate::features::places::access::PlaceManager;
use crate::features::places::pages::manage;
use crate::features::visits::codes::batches::{
    self, CodeBatch, MAX_DAYS, MOST_AT_ONCE, USUAL_DAYS,
};
use crate::features::visits::codes::code::{CodeState, IssuedCode};
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, NoFields, PageResult, download, qr, show};

/// Ten sheets of paper.
const SLIPS_AT_ONCE: usize = 120;
const COLUMNS: [&str; 6] = ["code", "url", "batch", "number", "used", "expires_at"];

#[derive(Template)]
#[template(path = "visits/codes.html")]
struct CodesPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    zone: TimeZone,
    batches: Page<(CodeBatch, i64)>,
    makers: Summaries,
    sent: &'a Order,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Order {
    count: String,
    valid_days: String,
}

fn path_of(place: &Place) -> String {
    format!("{}/codes", manage::path_of(&place.account.summary.handle))
}

#[get("/admin/places/{handle}/codes")]
pub async fn view(
    f: Frame,
    manager: PlaceManager,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let usual = Order {
        count: SLIPS_AT_ONCE.to_string(),
        valid_days: USUAL_DAYS.to_string(),
    };
    render(
        &f,
        &store,
        &manager.place,
        cursor,
        &usual,
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    place: &Place,
    cursor: Cursor,
    sent: &Order,
    problems: &Problems,
) -> PageResult {
    let id = place.id();
    let found = store.read(move |db| {
        let batches = batches::page(db, id, cursor)?;
        let makers = batches.items.iter().map(|(batch, _)| batch.made_by);
        Ok((Summaries::load(db.sql, makers)?, batches))
    });
    let (makers, batches) = found.await?;
    show(&CodesPage {
        f,
        place: &place.account.summary,
        zone: place.zone(&f.site.zone),
        batches,
        makers,
        sent,
        problems,
    })
}

#[post("/admin/places/{handle}/codes")]
pub async fn make(press: Press, manager: PlaceManager, Form(sent): Form<Order>) -> PageResult {
    let (place, me, path) = (
        manager.place.id(),
        manager.organiser.id,
        path_of(&manager.place),
    );
    let attempt = async {
        let mut problems = Problems::default();
        let count = problems.check("count", text::number(&sent.count, 1, MOST_AT_ONCE, 0));
        let days = problems.check(
            "valid_days",
            text::number(&sent.valid_days, 1, MAX_DAYS, USUAL_DAYS),
        );
        let (count, days) = count.zip(days).ok_or(Error::Invalid(problems))?;
        let made = press.write(move |tx| {
            let batch = batches::make(tx, place, count, days, me)?;
            Ok(Answer::new(
                message("notice-batch-made").with("id", batch),
                &path,
            ))
        });
        made.await
    };
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            &manager.place,
            Cursor::default(),
            &sent,
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

#[post("/admin/places/{handle}/codes/{batch}/void")]
pub async fn void(
    press: Press,
    manager: PlaceManager,
    _: Form<NoFields>,
    path: Path<(String, i64)>,
) -> PageResult {
    let voided = press.write(move |tx| {
        batches::void(tx, manager.place.id(), path.1, manager.organiser.id)?;
        Ok(Answer::new(
            message("notice-batch-voided"),
            path_of(&manager.place),
        ))
    });
    voided.await
}

#[derive(Template)]
#[template(path = "visits/slips.html")]
struct SlipsPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    zone: TimeZone,
    batch: CodeBatch,
    /// Each unused code, with its QR code.
    slips: Vec<(IssuedCode, String)>,
    next: Option<i64>,
}

#[derive(Deserialize)]
struct Start {
    #[serde(default)]
    first: i64,
}

#[get("/admin/places/{handle}/codes/{batch}/slips")]
pub async fn slips(
    f: Frame,
    manager: PlaceManager,
    path: Path<(String, i64)>,
    start: Query<Start>,
    store: Db,
) -> PageResult {
    let (place, origin) = (manager.place.id(), f.config.origin());
    let found = store.read(move |db| {
        let batch = batches::requested(db.sql, place, path.1)?;
        let mut codes =
            batches::unused_from(db.sql, batch.id, start.first, SLIPS_AT_ONCE as i64 + 1)?;
        codes.retain(|_| batch.is_in_force(&db.now));
        let next = codes.get(SLIPS_AT_ONCE).map(|issued| issued.number);
        let mut drawn = Vec::new();
        for issued in codes.into_iter().take(SLIPS_AT_ONCE) {
            let qr = qr::svg(&format!("{origin}{}", issued.code.path()))?;
            drawn.push((issued, qr));
        }
        Ok((batch, drawn, next))
    });
    let (batch, drawn, next) = found.await?;
    show(&SlipsPage {
        f: &f,
        place: &manager.place.account.summary,
        zone: manager.place.zone(&f.site.zone),
        batch,
        slips: drawn,
        next,
    })
}

#[derive(Deserialize)]
struct Wanted {
    /// With none, every batch that is in force.
    batch: Option<i64>,
}

#[get("/admin/places/{handle}/codes.csv")]
pub async fn sheet(
    f: Frame,
    manager: PlaceManager,
    wanted: Query<Wanted>,
    store: Db,
) -> PageResult {
    let (place, zone, origin) = (
        manager.place.id(),
        manager.place.zone(&f.site.zone),
        f.config.origin(),
    );
    let row = move |issued: IssuedCode| {
        [
            issued.code.to_string(),
            format!("{origin}{}", issued.code.path()),
            issued.batch_id.unwrap_or_default().to_string(),
            issued.number.to_string(),
            if issued.state == CodeState::Spent {
                "yes"
            } else {
                "no"
            }
            .to_owned(),
            spreadsheet::time(issued.expires_at, &zone),
        ]
    };
    let body = store.run_long(move |store| {
        store.read_blocking(|db| {
            let mut body = spreadsheet::header(&COLUMNS)?;
            for batch in batches::in_force(db.sql, db.now, place)? {
                if wanted.batch.is_none_or(|id| id == batch.id) {
                    body.extend(spreadsheet::rows(
                        batches::codes_in(db.sql, batch.id)?.into_iter().map(&row),
                    )?);
                }
            }
            Ok(body)
        })
    });
    Ok(download(
        &format!("place-{place}-codes.csv"),
        spreadsheet::CONTENT_TYPE,
    )
    .body(body.await?))
}
