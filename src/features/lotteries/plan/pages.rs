//! The form that makes or changes a draft.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, post};
use askama::Template;

use super::drafts;
use super::form::{MAX_PRIZES, PlanForm};
use crate::base::clock::days;
use crate::base::error::{Error, Problems};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::accounts::Admin;
use crate::features::lotteries::lottery;
use crate::services::pictures;
use crate::web::{Db, Form, Frame, NoFields, PageResult, paths, show_form};

pub fn routes(site: &mut ServiceConfig) {
    site.service((new_form, create, edit_form, edit, duplicate, publish, discard));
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
        names.filter(|name| name.contains('/') && !name.starts_with("Etc") || name == "UTC").collect()
    }

    /// The rows of prizes in use and a few more, and then the others, which are folded away.
    fn prize_rows(&self) -> [Vec<(usize, &str, &str)>; 2] {
        let used = (0..MAX_PRIZES).rfind(|row| self.sent.prize(*row) != ("", "")).map_or(0, |row| row + 1);
        let shown = (used + 1).clamp(3, MAX_PRIZES);
        [0..shown, shown..MAX_PRIZES]
            .map(|rows| rows.map(|row| (row + 1, self.sent.prize(row).0, self.sent.prize(row).1)).collect())
    }
}

fn form(f: &Frame, draft: Option<LotteryId>, sent: &PlanForm, problems: &Problems) -> PageResult {
    show_form(&PlanPage { f, draft, sent, problems }, problems)
}

#[get("/admin/lotteries/new")]
pub async fn new_form(f: Frame, _: Admin) -> PageResult {
    form(&f, None, &PlanForm::blank(), &Problems::default())
}

#[post("/admin/lotteries")]
pub async fn create(f: Frame, admin: Admin, Form(sent): Form<PlanForm>, store: Db) -> PageResult {
    let typed = sent.clone();
    let drafted = store.write(move |tx| {
        let plan = typed.parse(tx.sql, tx.now, admin.0)?;
        drafts::draft(tx, &plan, admin.actor())
    });
    match drafted.await {
        Ok(id) => f.confirm(message("notice-drafted"), &paths::admin_lottery(id)),
        Err(error) => form(&f, None, &sent, &error.into_problems()?),
    }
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
    f: Frame,
    admin: Admin,
    Form(sent): Form<PlanForm>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let (id, typed) = (*id, sent.clone());
    let edited = store.write(move |tx| {
        drafts::still_a_draft(tx.sql, id)?;
        let plan = typed.parse(tx.sql, tx.now, admin.0)?;
        drafts::edit(tx, id, &plan, admin.actor())
    });
    match edited.await {
        Ok(()) => f.confirm(message("notice-saved"), &paths::admin_lottery(id)),
        Err(error) => form(&f, Some(id), &sent, &error.into_problems()?),
    }
}

/// The copy closes on the same weekday, at the same time on the clock, in a week to come.
#[post("/admin/lotteries/{id}/copy")]
pub async fn duplicate(
    f: Frame,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let copied = store.write(move |tx| {
        let mut original = lottery::requested(tx.sql, *id)?;
        let zone = original.plan.zone();
        let weeks = (tx.now.0 - original.plan.closes_at.0).max(0) / days(7).as_micros() as i64 + 1;
        let local = zone.to_datetime(original.plan.closes_at.timestamp()).saturating_add(days(7 * weeks));
        original.plan.closes_at = zone.to_timestamp(local).map_err(Error::fault)?.into();
        if !original.plan.conditions.entry_code.is_empty() {
            // Last week's guests know the old one.
            original.plan.conditions.entry_code = rand::random_range(100_000..1_000_000).to_string();
        }
        let copy = drafts::draft(tx, &original.plan, admin.actor())?;
        if let Some(photo) = &original.photo {
            let photo = pictures::load(tx.sql, photo)?;
            drafts::set_photo(tx, copy, &photo, admin.actor())?;
        }
        Ok(copy)
    });
    f.confirm(message("notice-copied"), &paths::admin_lottery(copied.await?))
}

#[post("/admin/lotteries/{id}/publish")]
pub async fn publish(
    f: Frame,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    store.write(move |tx| drafts::publish(tx, id, admin.actor())).await?;
    f.confirm(message("notice-published"), &paths::admin_lottery(id))
}

#[post("/admin/lotteries/{id}/discard")]
pub async fn discard(
    f: Frame,
    admin: Admin,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    store.write(move |tx| drafts::discard(tx, *id, admin.actor())).await?;
    f.confirm(message("notice-discarded"), "/admin/lotteries")
}
