//! Those who wait to follow me, and the choice to approve each fan.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::{Handle, Viewer, diner};
use crate::features::follows::approval::{self, Decision};
use crate::features::follows::rows::{self, DinerRow};
use crate::features::follows::waiting;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const REQUESTS: &str = "/requests";

#[derive(Template)]
#[template(path = "profiles/requests.html")]
struct RequestsPage<'a> {
    f: &'a Frame,
    approves_fans: bool,
    rows: Page<DinerRow>,
    problems: &'a Problems,
}

#[get("/requests")]
pub async fn view(f: Frame, me: Viewer, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    render(&f, &store, &me, cursor, &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    me: &Viewer,
    cursor: Cursor,
    problems: &Problems,
) -> PageResult {
    let id = me.id;
    let rows = store.read(move |db| {
        let fans = waiting::page(db.sql, id, cursor)?;
        rows::load_page(db, Some(id), &fans)
    });
    show(&RequestsPage {
        f,
        approves_fans: me.diner.summary.approves_fans,
        rows: rows.await?,
        problems,
    })
}

#[post("/diners/{handle}/{decision:approve|decline}")]
pub async fn decide(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(Handle, Decision)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let (handle, decision) = path.into_inner();
    let decided = press.write(move |tx| {
        let fan = diner::visible(tx.sql, &handle)?.summary;
        approval::decide(tx, me.id, fan.id, decision)?;
        let notice = match decision {
            Decision::Approve => "notice-fan-approved",
            Decision::Decline => "notice-fan-declined",
        };
        Ok(Answer::new(
            message(notice).with("name", fan.name),
            REQUESTS,
        ))
    });
    decided.await
}

#[derive(Deserialize)]
struct ApprovalForm {
    #[serde(default, deserialize_with = "checkbox")]
    approve: bool,
    waiting: Option<Decision>,
}

#[post("/settings/fans")]
pub async fn set_approval(
    press: Press,
    me: Viewer,
    Form(sent): Form<ApprovalForm>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        limits.spend(Limit::Account, id)?;
        let saved = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            let notice = if sent.approve {
                approval::turn_on(tx, id)?;
                "notice-approval-on"
            } else {
                approval::turn_off(tx, id, sent.waiting)?;
                "notice-approval-off"
            };
            Ok(Answer::new(message(notice), REQUESTS))
        });
        saved.await
    };
    let show_again = async |problems: &Problems| {
        render(&press, &press.store, &me, Cursor::default(), problems).await
    };
    press.try_form(attempt, show_again).await
}
