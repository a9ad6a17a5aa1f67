//! The report's page, its spreadsheet, and asking for its letter.

use actix_web::web::{Query, ServiceConfig};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::figure::{Figure, Figures};
use super::letter;
use super::report::Report;
use crate::base::calendar::Month;
use crate::base::caller::{Caller, Reach};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::spreadsheet;
use crate::features::accounts::Viewer;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::access::Organiser;
use crate::features::places::place;
use crate::services::presses::{Answer, Press};
use crate::store::sql::visibility::Audience;
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, PageResult, download, show, urls};

const MONTHS_SHOWN: i64 = 12;
/// In the units of the chart's `viewBox`.
const TALLEST_BAR: i64 = 39;

pub fn routes(site: &mut ServiceConfig) {
    site.service((view, sheet, ask_for_letter));
}

/// Any of these may be empty.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Filter {
    /// A handle.
    place: String,
    /// The last of the months that are shown.
    until: String,
    /// The one that the totals are for.
    month: String,
}

struct Year {
    report: Report,
    /// The oldest first.
    months: Vec<Month>,
    /// The month that it is now, wherever that is latest.
    present: Month,
    /// Those that the filter offers.
    places: Vec<DinerSummary>,
}

async fn load(f: &Frame, store: &Db, organiser: Caller, filter: Filter) -> Result<Year> {
    let zone = f.site.zone.clone();
    let loaded = store.run_long(move |store| {
        store.read_blocking(|db| {
            let mut places = place::all(db.sql, Audience::Admins)?;
            places.retain(|place| organiser.manages.includes(place.id()));
            let offered: Vec<_> = places
                .iter()
                .map(|place| place.account.summary.clone())
                .collect();
            let reach = match offered
                .iter()
                .find(|place| place.handle.eq_ignore_ascii_case(&filter.place))
            {
                Some(chosen) => Reach::Places(vec![chosen.id]),
                None if filter.place.is_empty() => organiser.manages.clone(),
                None if organiser.is_admin() => return Err(Error::NotFound),
                None => return Err(AccountRefusal::Role.into()),
            };
            let at_places = places
                .iter()
                .map(|place| Month::of(db.now, &place.zone(&zone)));
            let present = at_places.fold(Month::of(db.now, &zone), Month::max);
            let last = filter.until.parse().map_or(present, |until: Month| {
                until.clamp(present.plus(-1200), present)
            });
            let first = last.plus(1 - MONTHS_SHOWN);
            Ok(Year {
                report: Report::load(db, &reach, places, [first, last], &zone)?,
                months: (first.0..=last.0).map(Month).collect(),
                present,
                places: offered,
            })
        })
    });
    loaded.await
}

#[derive(Template)]
#[template(path = "insights/report.html")]
struct ReportPage<'a> {
    f: &'a Frame,
    filter: &'a Filter,
    year: &'a Year,
    shown: Vec<Figure>,
    by_month: Vec<(Month, Figures)>,
    /// `None` for all of them.
    month: Option<Month>,
    wants_letter: bool,
    has_address: bool,
}

#[get("/admin/insights")]
async fn view(
    f: Frame,
    Organiser(organiser): Organiser,
    me: Viewer,
    Query(filter): Query<Filter>,
    store: Db,
) -> PageResult {
    let year = &load(&f, &store, organiser, filter.clone()).await?;
    let sums = year.report.sums_by(|cell| Some(cell.month));
    let with_sum = |month: &Month| (*month, sums.get(month).copied().unwrap_or_default());
    show(&ReportPage {
        f: &f,
        filter: &filter,
        wants_letter: store
            .quick_read(move |db| Ok(letter::is_wanted(db.sql, me.id)?))
            .await?,
        has_address: me.diner.email.is_some(),
        shown: Figure::of_site(&f.site),
        year,
        by_month: year.months.iter().map(with_sum).collect(),
        month: filter
            .month
            .parse()
            .ok()
            .filter(|month| year.months.contains(month)),
    })
}

impl ReportPage<'_> {
    fn last(&self) -> Month {
        self.year.months[self.year.months.len() - 1]
    }

    fn name(&self, month: &Month) -> String {
        self.f.language.month(*month)
    }

    /// For the same place, and twelve months that end so many months later.
    fn query(&self, months_later: i64) -> String {
        format!(
            "place={}&until={}",
            urls::encode(&self.filter.place),
            self.last().plus(months_later)
        )
    }

    fn bar_height(&self, figure: &Figure, figures: &Figures) -> i64 {
        let highest = self
            .by_month
            .iter()
            .map(|(_, figures)| figures[*figure])
            .max();
        1 + figures[*figure] * TALLEST_BAR / highest.unwrap_or(0).max(1)
    }
}

#[get("/admin/insights.csv")]
async fn sheet(
    f: Frame,
    Organiser(organiser): Organiser,
    Query(filter): Query<Filter>,
    store: Db,
) -> PageResult {
    let report = load(&f, &store, organiser, filter).await?.report;
    let mut rows = Vec::new();
    for ((month, place, source), figures) in
        report.sums_by(|cell| Some((cell.month, cell.place, cell.source)))
    {
        let place = report
            .place(place)
            .map(|place| place.account.summary.handle.clone());
        let link = report
            .links
            .find(source)
            .map_or_else(|| source.tag(), |link| link.name.clone());
        let mut row = vec![month.to_string(), place.unwrap_or_default(), link];
        row.extend(Figure::ALL.map(|figure| figures[figure].to_string()));
        rows.push(row);
    }
    let columns = [
        &["month", "place", "link"],
        Figure::ALL.map(|figure| figure.names().column).as_slice(),
    ]
    .concat();
    let body = [spreadsheet::header(&columns)?, spreadsheet::rows(rows)?].concat();
    Ok(download("insights.csv", spreadsheet::CONTENT_TYPE).body(body))
}

#[derive(Deserialize)]
struct LetterForm {
    #[serde(default, deserialize_with = "checkbox")]
    monthly_letter: bool,
}

#[post("/admin/insights/letter")]
async fn ask_for_letter(
    press: Press,
    Organiser(organiser): Organiser,
    Form(sent): Form<LetterForm>,
) -> PageResult {
    let saved = press.write(move |tx| {
        letter::set_wanted(tx, organiser.id, sent.monthly_letter)?;
        Ok(Answer::new(message("notice-saved"), "/admin/insights"))
    });
    saved.await
}
