//! The site's name and look, who may see it, and its own pages.

use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Error, InField, Problems, Result};
use crate::base::i18n::{Language, message};
use crate::base::revision::Revision;
use crate::base::{config, text};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Admin, two_step};
use crate::services::pictures::{self, Intake};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::Limits;
use crate::services::{audit, site_pages, site_settings};
use crate::web::forms::checkbox;
use crate::web::site::Room;
use crate::web::site::{Choices, SitePage};
use crate::web::theme::Colour;
use crate::web::{Db, Form, Frame, PageResult, Upload, show};

const HERE: &str = "/admin/site";

#[derive(Template)]
#[template(path = "admin/site.html")]
struct SettingsPage<'a> {
    f: &'a Frame,
    sent: &'a Look,
    problems: &'a Problems,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
struct Look {
    name: String,
    headline: String,
    accent: String,
    time_zone: String,
    language: String,
    #[serde(deserialize_with = "checkbox")]
    remove_logo: bool,
    #[serde(deserialize_with = "checkbox")]
    remove_hero: bool,
}

impl Look {
    fn of(choices: &Choices) -> Self {
        let Choices {
            name,
            headline,
            accent,
            time_zone,
            language,
            ..
        } = choices.clone();
        let accent = if accent.is_empty() {
            accent
        } else {
            format!("#{accent}")
        };
        Self {
            name,
            headline,
            accent,
            time_zone,
            language,
            ..Self::default()
        }
    }

    /// The same, checked and in the form in which it is stored.
    fn parse(&self) -> Result<Self> {
        let mut problems = Problems::default();
        let unless_empty =
            |typed: &str, parse: fn(&str) -> Option<String>, problem| match text::plain(typed)
                .as_str()
            {
                "" => Ok(String::new()),
                typed => parse(typed).ok_or(message(problem)),
            };
        let accent = unless_empty(
            &self.accent,
            |typed| Colour::parse(typed).map(Colour::hex),
            "problem-colour",
        );
        let zone = unless_empty(
            &self.time_zone,
            |typed| {
                config::time_zone(typed)
                    .ok()?
                    .iana_name()
                    .map(str::to_owned)
            },
            "problem-time-zone",
        );
        let look = Self {
            name: problems.or_default("name", text::optional_line(&self.name, 50)),
            headline: problems.or_default("headline", text::optional_line(&self.headline, 100)),
            accent: problems.or_default("accent", accent),
            time_zone: problems.or_default("time_zone", zone),
            language: Language::of_tag(&self.language)
                .unwrap_or_default()
                .tag()
                .to_owned(),
            ..*self
        };
        if problems.first().is_some() {
            Err(Error::Invalid(problems))
        } else {
            Ok(look)
        }
    }

    /// The pictures are new ones, if any were chosen.
    fn apply(self, choices: &mut Choices, logo: Option<String>, hero: Option<String>) {
        choices.logo = logo.or(choices.logo.take().filter(|_| !self.remove_logo));
        choices.hero = hero.or(choices.hero.take().filter(|_| !self.remove_hero));
        choices.name = self.name;
        choices.headline = self.headline;
        choices.accent = self.accent;
        choices.time_zone = self.time_zone;
        choices.language = self.language;
    }
}

#[get("/admin/site")]
pub async fn view(f: Frame, _: Admin) -> PageResult {
    show(&SettingsPage {
        f: &f,
        sent: &Look::of(&f.site.choices),
        problems: &Problems::default(),
    })
}

#[post("/admin/site")]
pub async fn set_look(
    press: Press,
    admin: Admin,
    sent: Upload<Look>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = async {
        let look = sent.fields.parse()?;
        let intake = Intake::new(&sent, &press, &limits, admin.0);
        let logo = intake.optional("logo", pictures::LOGO).await?;
        let hero = intake.optional("photo", pictures::PHOTO).await?;
        let shown = press.shown();
        let saved = press.write(move |tx| {
            shown.ensure_is_still(&site_settings::choices(tx.sql)?.look_revision())?;
            let (logo, hero) = (logo.clone(), hero.clone());
            site_settings::change_choices(tx, |choices| look.clone().apply(choices, logo, hero))?;
            audit::act("audit-site-look").record(tx, admin.actor())?;
            Ok(Answer::new(message("notice-saved"), HERE))
        });
        saved.await
    };
    press
        .try_form(attempt, async |problems| {
            show(&SettingsPage {
                f: &press,
                sent: &sent.fields,
                problems,
            })
        })
        .await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Access {
    #[serde(deserialize_with = "checkbox")]
    members_only: bool,
    #[serde(deserialize_with = "checkbox")]
    allow_indexing: bool,
    room: Option<Room>,
}

#[post("/admin/site/access")]
pub async fn set_access(press: Press, admin: Admin, Form(sent): Form<Access>) -> PageResult {
    let shown = press.shown();
    let saved = press.write(move |tx| {
        shown.ensure_is_still(&site_settings::choices(tx.sql)?.access_revision())?;
        site_settings::change_choices(tx, |choices| {
            choices.members_only = sent.members_only;
            choices.allows_indexing = sent.allow_indexing;
            choices.room = sent.room.unwrap_or(choices.room);
        })?;
        let act = match (sent.members_only, sent.allow_indexing) {
            (true, _) => "audit-access-members",
            (false, false) => "audit-access-public",
            (false, true) => "audit-access-indexed",
        };
        audit::act(act).record(tx, admin.actor())?;
        Ok(Answer::new(message("notice-saved"), HERE))
    });
    saved.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Requirement {
    #[serde(deserialize_with = "checkbox")]
    required: bool,
}

#[post("/admin/site/two-step")]
pub async fn require_two_step(
    press: Press,
    admin: Admin,
    Form(sent): Form<Requirement>,
) -> PageResult {
    let saved = press.write(move |tx| {
        if sent.required && !two_step::is_on(tx.sql, admin.0)? {
            return Err(AccountRefusal::TwoStepNeeded.into());
        }
        site_settings::change_choices(tx, |choices| choices.needs_two_step = sent.required)?;
        let act = if sent.required {
            "audit-two-step-required"
        } else {
            "audit-two-step-optional"
        };
        audit::act(act).record(tx, admin.actor())?;
        Ok(Answer::new(message("notice-saved"), HERE))
    });
    saved.await
}

#[derive(Template)]
#[template(path = "admin/site_page.html")]
struct EditorPage<'a> {
    f: &'a Frame,
    page: SitePage,
    language: Language,
    body: &'a str,
    revision: String,
    problems: &'a Problems,
}

fn revision_of(body: &str) -> Revision {
    Revision::of("page", body)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Writing {
    language: String,
    body: String,
}

#[get("/admin/site/pages/{page:terms|privacy|contact}")]
pub async fn page_form(
    f: Frame,
    _: Admin,
    page: Path<SitePage>,
    link: Query<Writing>,
    store: Db,
) -> PageResult {
    let (page, language) = (
        *page,
        Language::of_tag(&link.language).unwrap_or(f.language),
    );
    let body = store
        .read(move |db| site_pages::body_of(db.sql, page, language))
        .await?;
    show(&EditorPage {
        f: &f,
        page,
        language,
        body: &body,
        revision: revision_of(&body).to_string(),
        problems: &Problems::default(),
    })
}

/// It takes a multipart body too, since a long page in Chinese would not fit a URL-encoded form.
#[post("/admin/site/pages/{page:terms|privacy|contact}")]
pub async fn write_page(
    press: Press,
    admin: Admin,
    page: Path<SitePage>,
    sent: Upload<Writing>,
) -> PageResult {
    let (page, typed) = (*page, &sent.fields.body);
    let language = Language::of_tag(&sent.fields.language)
        .ok_or(message("problem-choice"))
        .in_field("language")?;
    let attempt = async {
        let body = text::paragraphs(typed, site_pages::MAX_LENGTH).in_field("body")?;
        let shown = press.shown();
        let published = press.write(move |tx| {
            shown.ensure_is_still(&revision_of(&site_pages::body_of(tx.sql, page, language)?))?;
            site_pages::publish(tx, page, language, &body, admin.actor())?;
            Ok(Answer::new(message("notice-saved"), HERE))
        });
        published.await
    };
    press
        .try_form(attempt, async |problems| {
            show(&EditorPage {
                f: &press,
                page,
                language,
                body: typed,
                revision: press.posted_revision(),
                problems,
            })
        })
        .await
}
