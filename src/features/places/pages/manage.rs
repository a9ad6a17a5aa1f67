//! Making a place, editing it, and appointing its team.

use actix_web::web::Data;
use actix_web::web::Query;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::form::PlaceForm;
use crate::base::caller::Reach;
use crate::base::error::{Error, InField, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Admin, Diner, Handle, diner, profile};
use crate::features::places::access::{Organiser, PlaceManager};
use crate::features::places::place::Details;
use crate::features::places::team::{self, TeamRole};
use crate::features::places::{Place, place};
use crate::services::pictures::{self, Intake};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::Limits;
use crate::store::sql::visibility::Audience;
use crate::web::printing::Extras;
use crate::web::{Db, Form, Frame, PageResult, Upload, qr, show};

#[derive(Template)]
#[template(path = "places/admin_all.html")]
struct AllPage<'a> {
    f: &'a Frame,
    places: Vec<Place>,
    may_create: bool,
    sent: &'a PlaceForm,
    problems: &'a Problems,
}

#[get("/admin/places")]
pub async fn index(f: Frame, Organiser(organiser): Organiser, store: Db) -> PageResult {
    render_all(
        &f,
        &store,
        &organiser.manages,
        &PlaceForm::default(),
        &Problems::default(),
    )
    .await
}

async fn render_all(
    f: &Frame,
    store: &Db,
    reach: &Reach,
    sent: &PlaceForm,
    problems: &Problems,
) -> PageResult {
    let mut places = store
        .read(|db| Ok(place::all(db.sql, Audience::Admins)?))
        .await?;
    places.retain(|place| reach.includes(place.id()));
    show(&AllPage {
        f,
        places,
        may_create: matches!(reach, Reach::WholeSite),
        sent,
        problems,
    })
}

#[post("/admin/places")]
pub async fn create(press: Press, admin: Admin, Form(sent): Form<PlaceForm>) -> PageResult {
    let attempt = async {
        let mut problems = Problems::default();
        let handle = problems.check("handle", Handle::chosen(&sent.handle));
        let description = sent.parse(&Details::default(), problems)?;
        let handle = handle.ok_or(Error::Malformed)?;
        let created = press.write(move |tx| {
            place::create(tx, &handle, &description, admin.actor())?;
            Ok(Answer::new(
                message("notice-place-created"),
                path_of(handle.as_str()),
            ))
        });
        created.await
    };
    press
        .try_form(attempt, async |problems| {
            render_all(&press, &press.store, &Reach::WholeSite, &sent, problems).await
        })
        .await
}

#[derive(Template)]
#[template(path = "places/manage.html")]
struct ManagePage<'a> {
    f: &'a Frame,
    place: &'a Place,
    team: Vec<(Diner, TeamRole)>,
    is_admin: bool,
    sent: &'a PlaceForm,
    new_member: &'a str,
    problems: &'a Problems,
}

#[get("/admin/places/{handle}")]
pub async fn view(f: Frame, manager: PlaceManager, store: Db) -> PageResult {
    render(
        &f,
        &store,
        &manager,
        &PlaceForm::of(&manager.place),
        "",
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    manager: &PlaceManager,
    sent: &PlaceForm,
    new_member: &str,
    problems: &Problems,
) -> PageResult {
    let (place, id) = (&manager.place, manager.place.id());
    let team = store.read(move |db| Ok(team::members(db.sql, id)?)).await?;
    show(&ManagePage {
        f,
        place,
        team,
        is_admin: manager.organiser.is_admin(),
        sent,
        new_member,
        problems,
    })
}

#[post("/admin/places/{handle}")]
pub async fn edit(
    press: Press,
    manager: PlaceManager,
    sent: Upload<PlaceForm>,
    limits: Data<Limits>,
) -> PageResult {
    let (me, place) = (manager.organiser.id, manager.place.account.summary.clone());
    let attempt = async {
        let description = sent
            .fields
            .parse(&manager.place.details, Problems::default())?;
        let intake = Intake::new(&sent, &press, &limits, me);
        let cover = intake.optional("photo", pictures::PHOTO).await?;
        let logo = intake.optional("logo", pictures::PLACES_LOGO).await?;
        let (removes_cover, removes_logo) = (sent.fields.remove_photo, sent.fields.remove_logo);
        let shown = press.shown();
        let edited = press.write(move |tx| {
            shown.ensure_is_still(&place::get(tx.sql, place.id)?.revision())?;
            place::edit(tx, place.id, &description, Some(me))?;
            if cover.is_some() || removes_cover {
                place::set_cover(tx, place.id, cover.as_deref())?;
            }
            if logo.is_some() || removes_logo {
                profile::set_avatar(tx, place.id, logo.as_deref())?;
            }
            Ok(Answer::new(message("notice-saved"), path_of(&place.handle)))
        });
        edited.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, &manager, &sent.fields, "", problems).await
        })
        .await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Appointment {
    handle: String,
    role: String,
}

impl Appointment {
    fn role(&self) -> Result<Option<TeamRole>> {
        match self.role.as_str() {
            "manager" => Ok(Some(TeamRole::Manager)),
            "staff" => Ok(Some(TeamRole::Staff)),
            "none" => Ok(None),
            _ => Err(Error::invalid("handle", message("problem-choice"))),
        }
    }
}

/// Only an admin makes or removes a manager.
#[post("/admin/places/{handle}/team")]
pub async fn appoint(
    press: Press,
    manager: PlaceManager,
    Form(sent): Form<Appointment>,
) -> PageResult {
    let (organiser, place) = (
        manager.organiser.clone(),
        manager.place.account.summary.clone(),
    );
    let attempt = async {
        let (role, handle) = (
            sent.role()?,
            sent.handle.parse::<Handle>().in_field("handle")?,
        );
        let appointed = press.write(move |tx| {
            let member =
                diner::find(tx.sql, &handle)?.filter(|member| member.is_active() || role.is_none());
            let member = member
                .ok_or(message("problem-no-such-diner"))
                .in_field("handle")?;
            let roles = [role, team::role_of(tx.sql, place.id, member.id())?];
            if roles.contains(&Some(TeamRole::Manager)) && !organiser.is_admin() {
                return Err(AccountRefusal::Role.into());
            }
            team::appoint(tx, &place, &member, role, Some(organiser.id))?;
            Ok(Answer::new(
                message("notice-team-saved"),
                path_of(&place.handle),
            ))
        });
        appointed.await
    };
    let stored = PlaceForm::of(&manager.place);
    press
        .try_form(attempt, async |problems| {
            render(
                &press,
                &press.store,
                &manager,
                &stored,
                &sent.handle,
                problems,
            )
            .await
        })
        .await
}

#[derive(Template)]
#[template(path = "places/table_card.html")]
struct TableCardPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    cover: Option<&'a str>,
    extras: Extras,
    link: String,
    qr: String,
}

/// Its link never changes, so the cards are printed once.
#[get("/admin/places/{handle}/card")]
pub async fn table_card(
    f: Frame,
    manager: PlaceManager,
    Query(extras): Query<Extras>,
) -> PageResult {
    let place = &manager.place.account.summary;
    let link = f.url(format!("/places/{}/lottery", place.handle));
    show(&TableCardPage {
        f: &f,
        extras,
        place,
        cover: manager.place.cover.as_deref(),
        qr: qr::svg(&format!("{link}?from=card"))?,
        link,
    })
}

pub fn path_of(handle: &str) -> String {
    format!("/admin/places/{handle}")
}
