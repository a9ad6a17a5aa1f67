//! The form that makes or changes a draft.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, post};
use askama::Template;

use super::drafts;
use super::form::{MAX_PRIZES, PlanForm};
use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::accounts::Admin;
use crate::features::lotteries::paths;
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

pub fn routes(site: &mut ServiceConfig) {
    site.service((
        new_form, create, edit_form, edit, duplicate, publish, discard,
    ));
}

#[derive(Template)]
#[template(path = "lotteries/plan.html")]
struct PlanPage<'a> {
    f: &'a Frame,
    draft: Option<LotteryId>,
    sent: &'a PlanForm,
    problems: &'a Problems,
}

impl PlanPage<'_> {
    fn zones(&self) -> Vec<String> {
        let names = jiff::tz::db().available().map(|name| name.to_string());
        names
            .filter(|name| name.contains('/') && !name.starts_with("Etc") || name == "UTC")
            .collect()
    }

    /// The rows of prizes in use and a few more, and then the others, which are folded away.
    fn prize_rows(&self) -> [Vec<(usize, &str, &str)>; 2] {
        let used = (0..MAX_PRIZES)
            .rfind(|row| self.sent.prize(*row) != ("", ""))
            .map_or(0, |row| row + 1);
        let shown = (used + 1).clamp(3, MAX_PRIZES);
        [0..shown, shown..MAX_PRIZES].map(|rows| {
            rows.map(|row| (row + 1, self.sent.prize(row).0, self.sent.prize(row).1))
                .collect()
        })
    }
}

fn form(f: &Frame, draft: Option<LotteryId>, sent: &PlanForm, problems: &Problems) -> PageResult {
    show(&PlanPage {
        f,
        draft,
        sent,
        problems,
    })
}

#[get("/admin/lotteries/new")]
pub async fn new_form(f: Frame, _: Admin) -> PageResult {
    form(
        &f,
        None,
        &PlanForm::blank(&f.config.site_time_zone),
        &Problems::default(),
    )
}

#[post("/admin/lotteries")]
pub async fn create(press: Press, admin: Admin, Form(sent): Form<PlanForm>) -> PageResult {
    let typed = sent.clone();
    let attempt = press.write(move |tx| {
        let plan = typed.parse(tx.sql, tx.now, admin.0)?;
        let id = drafts::draft(tx, &plan, admin.actor())?;
        Ok(Answer::new(
            message("notice-drafted"),
            paths::admin_lottery(id),
        ))
    });
    press
        .try_form(attempt, async |problems| {
            form(&press, None, &sent, problems)
        })
        .await
}

#[get("/admin/lotteries/{id}/edit")]
pub async fn edit_form(f: Frame, _: Admin, id: Path<LotteryId>, store: Db) -> PageResult {
    let id = *id;
    let stored = store.read(move |db| {
        let draft = drafts::still_a_draft(db.sql, id)?;
        PlanForm::of(db.sql, &draft.plan)
    });
    form(&f, Some(id), &stored.await?, &Problems::default())
}

#[post("/admin/lotteries/{id}/edit")]
pub async fn edit(
    press: Press,
    admin: Admin,
    Form(sent): Form<PlanForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let (id, typed) = (*id, sent.clone());
    let attempt = press.write(move |tx| {
        drafts::still_a_draft(tx.sql, id)?;
        let plan = typed.parse(tx.sql, tx.now, admin.0)?;
        drafts::edit(tx, id, &plan, admin.actor())?;
        Ok(Answer::new(
            message("notice-saved"),
            paths::admin_lottery(id),
        ))
    });
    press
        .try_form(attempt, async |problems| {
            form(&press, Some(id), &sent, problems)
        })
        .await
}

#[post("/admin/lotteries/{id}/copy")]
pub async fn duplicate(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let copied = press.write(move |tx| {
        let copy = drafts::copy(tx, *id, admin.actor())?;
        Ok(Answer::new(
            message("notice-copied"),
            paths::admin_lottery(copy),
        ))
    });
    copied.await
}

#[post("/admin/lotteries/{id}/publish")]
pub async fn publish(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let published = press.write(move |tx| {
        drafts::publish(tx, *id, admin.actor())?;
        Ok(Answer::new(
            message("notice-published"),
            paths::admin_lottery(*id),
        ))
    });
    published.await
}

#[post("/admin/lotteries/{id}/discard")]
pub async fn discard(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let discarded = press.write(move |tx| {
        drafts::discard(tx, *id, admin.actor())?;
        Ok(Answer::new(message("notice-discarded"), "/admin/lotteries"))
    });
    discarded.await
}
