use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::activity::{self, Chart};
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::features::accounts::{Admin, Diner, diner};
use crate::features::lotteries::cards::{self, Card};
use crate::features::lotteries::{State, lottery};
use crate::services::audit;
use crate::store::Reader;
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "admin/overview.html")]
struct OverviewPage<'a> {
    f: &'a Frame,
    overview: Overview,
}

struct Overview {
    charts: [Chart; 3],
    running: Vec<Card>,
    team: Vec<Diner>,
    sign_ups_are_open: bool,
}

#[get("/admin")]
pub async fn view(f: Frame, _: Admin, store: Db) -> PageResult {
    show(&OverviewPage {
        f: &f,
        overview: store.run_long(|store| store.read_blocking(Overview::load)).await?,
    })
}

impl Overview {
    fn load(db: &mut Reader) -> Result<Self> {
        let running =
            [lottery::in_state(db.sql, State::Closed)?, lottery::in_state(db.sql, State::Open)?].concat();
        Ok(Self {
            charts: activity::charts(db)?,
            running: cards::load(db, None, running)?,
            team: diner::with_a_role(db.sql)?,
            sign_ups_are_open: diner::sign_ups_are_open(db.sql)?,
        })
    }
}

#[derive(Deserialize)]
struct SignUps {
    #[serde(default, deserialize_with = "checkbox")]
    open: bool,
}

#[post("/admin/sign-ups")]
pub async fn set_sign_ups(f: Frame, admin: Admin, Form(sent): Form<SignUps>, store: Db) -> PageResult {
    let saved = store.write(move |tx| {
        if diner::sign_ups_are_open(tx.sql)? == sent.open {
            return Ok(());
        }
        diner::set_sign_ups(tx, sent.open)?;
        audit::act(if sent.open { "audit-opened-sign-ups" } else { "audit-closed-sign-ups" })
            .record(tx, admin.actor())
    });
    saved.await?;
    f.confirm(message("notice-saved"), "/admin")
}
