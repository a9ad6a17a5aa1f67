use actix_web::get;
use actix_web::web::{Data, Path};
use askama::Template;

use super::header::{self, Header};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::accounts::{Diner, Handle, Viewer, diner};
use crate::features::lotteries::cards::{Card, Cards};
use crate::features::lotteries::collect::awards::{self, Win};
use crate::features::lotteries::lottery::{self, Phase, Selection};
use crate::features::suggestions::cache::Rankings;
use crate::features::suggestions::offers::{self, Panel};
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::web::{Db, Frame, PageResult, qr, show};

const OFFERS: usize = 4;
const COMMON_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "profiles/profile.html")]
struct ProfilePage<'a> {
    f: &'a Frame,
    header: &'a Header,
    profile: &'a Profile,
}

struct Profile {
    header: Header,
    common: Vec<DinerSummary>,
    hosted: Vec<Card>,
    wins: Vec<Win>,
    panel: Option<Panel>,
}

#[get("/diners/{handle}")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    handle: Path<Handle>,
    rankings: Data<Rankings>,
    store: Db,
) -> PageResult {
    let (me, cached) = (me.map(|me| me.id), rankings.clone());
    let hides_people = f.hides_people();
    let found = store.read(move |db| {
        let diner = diner::visible_to(db.sql, &handle, hides_people)?;
        Profile::load(db, &cached, me, diner)
    });
    let profile = found.await?;
    if let Some(me) = me.filter(|_| profile.panel.as_ref().is_some_and(|panel| panel.is_stale)) {
        rankings
            .into_inner()
            .refresh_later(store.get_ref().clone(), me);
    }
    show(&ProfilePage {
        f: &f,
        header: &profile.header,
        profile: &profile,
    })
}

impl Profile {
    /// Gathers every part's questions first, so that the page makes one round trip to Redis.
    fn load(
        db: &mut Reader,
        rankings: &Rankings,
        me: Option<DinerId>,
        diner: Diner,
    ) -> Result<Self> {
        let them = diner.id();
        let mut questions = Questions::default();
        let mut hosted = lottery::hosted_by(db.sql, them, 4)?;
        if diner.summary.is_place {
            let upcoming = Selection::listed(Phase::Upcoming)
                .hosted_by(them)
                .soonest_first(db.sql)?;
            let after_the_open = hosted
                .iter()
                .take_while(|lottery| lottery.is_open())
                .count();
            hosted.splice(after_the_open..after_the_open, upcoming.into_iter().take(1));
        }
        let header = header::Asked::new(&mut questions, me, diner);
        let hosted = Cards::ask(&mut questions, me, hosted);
        let panel = me
            .map(|me| offers::Asked::new(db, &mut questions, rankings, me, OFFERS, Some(them)))
            .transpose()?;
        let answers = db.ask(&questions)?;

        let common = Vec::from_iter(header.common(&answers).iter().copied().take(COMMON_SHOWN));
        let in_reasons = panel
            .as_ref()
            .map(|panel| panel.named(&answers))
            .unwrap_or_default();
        let summaries = Summaries::load(
            db.sql,
            [header.named(&answers), common.clone(), in_reasons].concat(),
        )?;
        Ok(Self {
            header: header.finish(db.sql, &answers, &summaries)?,
            common: summaries.in_order(&common),
            hosted: hosted.finish(db.sql, &answers)?,
            wins: awards::listed(awards::wins_of(db.sql, them, 10)?),
            panel: panel.map(|panel| panel.finish(db.now, &answers, &summaries, rankings)),
        })
    }
}

#[derive(Template)]
#[template(path = "profiles/qr.html")]
struct QrPage<'a> {
    f: &'a Frame,
    qr: String,
    summary: DinerSummary,
}

/// A QR code to show across the table.
#[get("/diners/{handle}/qr")]
pub async fn view_qr(f: Frame, handle: Path<Handle>, store: Db) -> PageResult {
    let hides_people = f.hides_people();
    let summary = store
        .read(move |db| diner::visible_to(db.sql, &handle, hides_people))
        .await?
        .summary;
    show(&QrPage {
        f: &f,
        qr: qr::svg(&f.url(summary.path()))?,
        summary,
    })
}
