use actix_web::get;
use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use super::first_steps::{self, Step};
use crate::base::caller::Reach;
use crate::base::clock;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::data::activity::{self, Chart, PERIODS, USUAL_PERIOD};
use crate::features::accounts::{Admin, Diner, roles};
use crate::features::keys::key;
use crate::features::lotteries::State;
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::lotteries::views::attention::Attention;
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::moderation::reports;
use crate::features::webhooks::webhook;
use crate::services::mail::failures;
use crate::store::Reader;
use crate::web::site::Site;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "admin/overview.html")]
struct OverviewPage<'a> {
    f: &'a Frame,
    period: i64,
    overview: Overview,
}

struct Overview {
    first_steps: Vec<Step>,
    charts: Vec<Chart>,
    attention: Attention,
    reports: i64,
    /// In the last week.
    failed_mail: i64,
    stopped_keys: usize,
    stopped_webhooks: usize,
    running: Vec<Card>,
    team: Vec<Diner>,
}

#[derive(Deserialize)]
struct Period {
    days: Option<i64>,
}

#[get("/admin")]
pub async fn view(
    f: Frame,
    Admin(admin): Admin,
    Query(asked): Query<Period>,
    store: Db,
) -> PageResult {
    let period = asked
        .days
        .filter(|days| PERIODS.contains(days))
        .unwrap_or(USUAL_PERIOD);
    let site = f.site.clone();
    let overview = store
        .run_long(move |store| store.read_blocking(|db| Overview::load(db, &site, admin, period)));
    show(&OverviewPage {
        f: &f,
        period,
        overview: overview.await?,
    })
}

impl Overview {
    fn needs_someone(&self) -> bool {
        !self.attention.is_empty()
            || self.reports + self.failed_mail > 0
            || self.stopped_keys + self.stopped_webhooks > 0
    }

    fn load(db: &mut Reader, site: &Site, admin: DinerId, period: i64) -> Result<Self> {
        let mut running = Vec::new();
        for state in [State::Closed, State::Open] {
            let selection = Selection {
                listing: Some(Listing::In(state)),
                ..Selection::within(&Reach::WholeSite)
            };
            running.extend(selection.soonest_first(db.sql)?);
        }
        let webhooks = webhook::all(db.sql)?;
        Ok(Self {
            stopped_keys: key::count_stopped(db.sql)?,
            stopped_webhooks: webhooks
                .iter()
                .filter(|webhook| webhook.needs_an_admin())
                .count(),
            first_steps: first_steps::load(db.sql, site)?,
            charts: activity::charts(db, &site.zone, period)?,
            attention: Attention::load(db, &Reach::WholeSite)?,
            running: cards::load(db, None, running)?,
            team: roles::team(db.sql)?,
            reports: reports::count(db.sql, admin)?,
            failed_mail: failures::count_since(db.sql, db.now - clock::days(7))?,
        })
    }
}
