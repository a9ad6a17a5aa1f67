//! A manager's page for one note: whom it would reach, and then what came of it.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::base::caller::Caller;
use crate::base::clock::{Moment, days};
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::NoteId;
use crate::base::zones;
use crate::features::accounts::email;
use crate::features::announcements::announcement::{self, Announcement};
use crate::features::announcements::announcing::{self, CalledOff};
use crate::features::announcements::audience::Reach;
use crate::features::announcements::mailing;
use crate::features::announcements::refusal::AnnouncementRefusal;
use crate::features::notes::{Note, note, prose};
use crate::features::places::{Place, place};
use crate::services::mail::{self, pace};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::{jobs, site_settings};
use crate::store::Reader;
use crate::web::site::SitePage;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const OTHERS_SHOWN: i64 = 10;
const DAYS_AHEAD: i64 = 90;
/// In which letters can go before an announcement ends: seven days of twelve.
const DAYTIME_HOURS: usize = 84;

#[derive(Template)]
#[template(path = "announcements/desk.html")]
struct DeskPage<'a> {
    f: &'a Frame,
    desk: Desk,
    zone: TimeZone,
    typed: &'a str,
    problems: &'a Problems,
}

struct Desk {
    note: Note,
    place: Place,
    stage: Stage,
    per_hour: usize,
    /// Whether the manager can be sent a trial letter.
    has_address: bool,
    /// The place's latest, with their notes.
    others: Vec<(Announcement, Note)>,
}

enum Stage {
    Unannounced(Reach),
    Waiting(Announcement),
    /// It is due, and its job has yet to start.
    Beginning,
    Begun(Announcement),
}

fn path(id: NoteId) -> String {
    format!("{}/announce", note::path(id))
}

#[get("/notes/{id}/announce")]
pub async fn view(f: Frame, manager: Caller, id: Path<NoteId>, store: Db) -> PageResult {
    render(&f, &store, manager, *id, "", &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    manager: Caller,
    id: NoteId,
    typed: &str,
    problems: &Problems,
) -> PageResult {
    let desk = store
        .run_long(move |store| store.read_blocking(|db| Desk::load(db, &manager, id)))
        .await?;
    show(&DeskPage {
        f,
        zone: desk.place.zone(&f.site.zone),
        desk,
        typed,
        problems,
    })
}

impl Desk {
    fn load(db: &mut Reader, manager: &Caller, id: NoteId) -> Result<Self> {
        let note = announcing::announceable(db.sql, manager, id)?.note;
        let mut others = Vec::new();
        for other in announcement::of_place(db.sql, note.author_id, OTHERS_SHOWN)? {
            if let Some(its_note) =
                note::find_unchecked(db.sql, other.note_id)?.filter(|found| found.id != id)
            {
                others.push((other, its_note));
            }
        }
        let stage = match announcement::find(db.sql, id)? {
            None => Stage::Unannounced(Reach::count(db, &note)?),
            Some(found) if found.has_begun => Stage::Begun(found),
            Some(found) if found.due_at <= db.now => Stage::Beginning,
            Some(found) => Stage::Waiting(found),
        };
        Ok(Self {
            place: place::get(db.sql, note.author_id)?,
            per_hour: pace::per_hour(db.sql)? as usize,
            has_address: email::of_diner(db.sql, manager.id)?.is_some(),
            note,
            stage,
            others,
        })
    }
}

impl DeskPage<'_> {
    fn has_mail(&self) -> bool {
        mail::is_set_up(&self.f.config)
    }

    /// `None` if the letters take under an hour.
    fn time_for_letters(&self, reach: &Reach) -> Option<Message> {
        match reach.mailed.div_ceil(self.desk.per_hour) {
            ..=1 => None,
            hours @ ..=DAYTIME_HOURS => Some(message("letters-take-hours").number(hours)),
            _ => Some(message("letters-take-too-long").number(DAYTIME_HOURS * self.desk.per_hour)),
        }
    }

    fn lacks_contact(&self) -> bool {
        let details = &self.desk.place.details;
        details.address.is_empty()
            && details.phone.is_empty()
            && !self.f.site.pages().contains(&SitePage::Contact)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AnnounceForm {
    /// Empty for now.
    at: String,
}

#[post("/notes/{id}/announce")]
pub async fn announce(
    press: Press,
    manager: Caller,
    Form(sent): Form<AnnounceForm>,
    id: Path<NoteId>,
    limits: Data<Limits>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        limits.spend(Limit::Post, manager.id)?;
        let (manager, at, shown) = (manager.clone(), sent.at.trim().to_owned(), press.shown());
        let announced = press.write(move |tx| {
            let own = announcing::announceable(tx.sql, &manager, id)?;
            shown.ensure_is_still(&own.note.revision())?;
            let (due_at, notice) = if at.is_empty() {
                (tx.now, "notice-announced")
            } else {
                let zone = place::get(tx.sql, own.account.id)?.zone(&site_settings::zone(tx)?);
                (
                    parse_time(&at, &zone, tx.now).in_field("at")?,
                    "notice-announcement-waits",
                )
            };
            announcing::announce(tx, &manager, id, due_at)?;
            Ok(Answer::new(message(notice), path(id)))
        });
        announced.await
    };
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            manager.clone(),
            id,
            &sent.at,
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

fn parse_time(typed: &str, zone: &TimeZone, now: Moment) -> Result<Moment, Message> {
    let due_at = zones::local_time(typed, zone)?;
    if now < due_at && due_at <= now + days(DAYS_AHEAD) {
        Ok(due_at)
    } else {
        Err(message("problem-announce-time").number(DAYS_AHEAD))
    }
}

#[post("/notes/{id}/call-off")]
pub async fn call_off(
    press: Press,
    manager: Caller,
    _: Form<NoFields>,
    id: Path<NoteId>,
) -> PageResult {
    let shown = press.shown();
    let called_off = press.write(move |tx| {
        announcing::announceable(tx.sql, &manager, *id)?;
        if let Some(found) = announcement::find(tx.sql, *id)? {
            shown.ensure_is_still(&found.revision())?;
        }
        let notice = match announcing::call_off(tx, &manager, *id)? {
            CalledOff::BeforeItWent => "notice-called-off",
            CalledOff::TheRest => "notice-rest-stopped",
        };
        Ok(Answer::new(message(notice), path(*id)))
    });
    called_off.await
}

#[post("/notes/{id}/trial-letter")]
pub async fn send_trial(
    press: Press,
    manager: Caller,
    _: Form<NoFields>,
    id: Path<NoteId>,
    limits: Data<Limits>,
) -> PageResult {
    email::ensure_mail_is_set_up(&press.config)?;
    limits.spend(Limit::Account, manager.id)?;
    let (config, language) = (press.config.clone(), press.language);
    let queued = press.write(move |tx| {
        let own = announcing::announceable(tx.sql, &manager, *id)?;
        let (to, _) = email::of_diner(tx.sql, manager.id)?.ok_or(AnnouncementRefusal::NoAddress)?;
        let letter = mailing::compose(
            tx,
            &config,
            &own.note,
            &own.account,
            (manager.id, &to, language),
        )?;
        jobs::enqueue(tx, &letter)?;
        Ok(Answer::new(
            message("notice-trial-letter").with("address", to),
            path(*id),
        ))
    });
    queued.await
}
