//! The form that makes or changes a draft.

use actix_web::web::{Path, Query, ServiceConfig};
use actix_web::{get, post};
use askama::Template;

use super::drafts;
use super::form::PlanForm;
use crate::base::caller::Caller;
use crate::base::error::{Error, Problems};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::lottery;
use crate::features::places::access::Organiser;
use crate::features::places::place;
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
    revision: String,
    sent: &'a PlanForm,
    /// A manager's choice of hosts. It is empty for an admin, who may name anyone.
    own_places: Vec<DinerSummary>,
    /// If not, the zone is required, and the page's script fills an empty one with the browser's.
    hosts_have_zones: bool,
    problems: &'a Problems,
}

async fn form(
    f: &Frame,
    store: &Db,
    organiser: &Caller,
    draft: Option<LotteryId>,
    revision: String,
    sent: &PlanForm,
    problems: &Problems,
) -> PageResult {
    let ids = organiser.manages.places().to_vec();
    let found = store.read(move |db| {
        let own_places = Summaries::load(db.sql, ids.clone())?.in_order(&ids);
        Ok((own_places, place::any_has_own_zone(db.sql)?))
    });
    let (own_places, hosts_have_zones) = found.await?;
    show(&PlanPage {
        f,
        draft,
        revision,
        sent,
        own_places,
        hosts_have_zones,
        problems,
    })
}

#[get("/admin/lotteries/new")]
pub async fn new_form(
    f: Frame,
    Organiser(organiser): Organiser,
    Query(link): Query<PlanForm>,
    store: Db,
) -> PageResult {
    let (author, site) = (organiser.clone(), f.site.clone());
    let blank = store
        .read(move |db| PlanForm::blank(db.sql, link.host.clone(), &author, &site))
        .await?;
    form(
        &f,
        &store,
        &organiser,
        None,
        String::new(),
        &blank,
        &Problems::default(),
    )
    .await
}

#[post("/admin/lotteries")]
pub async fn create(
    press: Press,
    Organiser(organiser): Organiser,
    Form(sent): Form<PlanForm>,
) -> PageResult {
    let (typed, author, site) = (sent.clone(), organiser.clone(), press.site.clone());
    let attempt = press.write(move |tx| {
        let plan = typed.parse(tx.sql, tx.now, &author, &site)?;
        let id = drafts::draft(tx, &plan, Some(author.id))?;
        Ok(Answer::new(
            message("notice-drafted"),
            paths::admin_lottery(id),
        ))
    });
    press
        .try_form(attempt, async |problems| {
            form(
                &press,
                &press.store,
                &organiser,
                None,
                String::new(),
                &sent,
                problems,
            )
            .await
        })
        .await
}

#[get("/admin/lotteries/{id}/edit")]
pub async fn edit_form(
    f: Frame,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    store: Db,
) -> PageResult {
    let id = *id;
    let stored = store.read(move |db| {
        let draft = drafts::still_a_draft(db.sql, id)?;
        Ok((PlanForm::of(db.sql, &draft.plan)?, draft.plan.revision()))
    });
    let (stored, revision) = stored.await?;
    form(
        &f,
        &store,
        &organiser.0,
        Some(id),
        revision.to_string(),
        &stored,
        &Problems::default(),
    )
    .await
}

#[post("/admin/lotteries/{id}/edit")]
pub async fn edit(
    press: Press,
    organiser: LotteryOrganiser,
    Form(sent): Form<PlanForm>,
    id: Path<LotteryId>,
) -> PageResult {
    let (id, typed, author) = (*id, sent.clone(), organiser.clone());
    let (shown, site) = (press.shown(), press.site.clone());
    let attempt = press.write(move |tx| {
        let draft = drafts::still_a_draft(tx.sql, id)?;
        shown.ensure_is_still(&draft.plan.revision())?;
        let plan = typed.parse(tx.sql, tx.now, &author.0, &site)?;
        if draft.guest_count > 0
            && !plan.has_guests()
            && shown.is_from_a_page()
            && !typed.drops_guests
        {
            return Err(Error::invalid(
                "drops_guests",
                message("problem-drops-guests").number(draft.guest_count),
            ));
        }
        drafts::edit(tx, id, &plan, author.actor())?;
        Ok(Answer::new(
            message("notice-saved"),
            paths::admin_lottery(id),
        ))
    });
    press
        .try_form(attempt, async |problems| {
            form(
                &press,
                &press.store,
                &organiser.0,
                Some(id),
                press.posted_revision(),
                &sent,
                problems,
            )
            .await
        })
        .await
}

#[post("/admin/lotteries/{id}/copy")]
pub async fn duplicate(
    press: Press,
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let copied = press.write(move |tx| {
        let copy = drafts::copy(tx, *id, organiser.actor())?;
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
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let shown = press.shown();
    let published = press.write(move |tx| {
        shown.ensure_is_still(&lottery::requested(tx.sql, *id)?.plan.revision())?;
        drafts::publish(tx, *id, organiser.actor())?;
        let is_upcoming = lottery::get(tx.sql, *id)?.is_upcoming(&tx.now);
        Ok(Answer::new(
            message(if is_upcoming {
                "notice-scheduled"
            } else {
                "notice-published"
            }),
            paths::admin_lottery(*id),
        ))
    });
    published.await
}

#[post("/admin/lotteries/{id}/discard")]
pub async fn discard(
    press: Press,
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let shown = press.shown();
    let discarded = press.write(move |tx| {
        shown.ensure_is_still(&lottery::requested(tx.sql, *id)?.plan.revision())?;
        drafts::discard(tx, *id, organiser.actor())?;
        Ok(Answer::new(message("notice-discarded"), "/admin/lotteries"))
    });
    discarded.await
}
