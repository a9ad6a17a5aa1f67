//! The page of the site's settings, and the form for its name and look.

use actix_web::web::Data;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::SITE_SETTINGS;
use crate::base::error::{Problems, Result};
use crate::base::i18n::{Language, message};
use crate::base::{text, zones};
use crate::features::accounts::Admin;
use crate::services::pictures::{self, Intake};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::Limits;
use crate::services::{audit, site_settings};
use crate::web::forms::checkbox;
use crate::web::site::{Choices, Room, SitePage};
use crate::web::theme::Colour;
use crate::web::{Frame, PageResult, Upload, show};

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
        let accent = match text::plain(&self.accent).as_str() {
            "" => Ok(String::new()),
            typed => Colour::parse(typed)
                .map(Colour::hex)
                .ok_or(message("problem-colour")),
        };
        let look = Self {
            name: problems.or_default("name", text::optional_line(&self.name, 50)),
            headline: problems.or_default("headline", text::optional_line(&self.headline, 100)),
            accent: problems.or_default("accent", accent),
            time_zone: problems.or_default("time_zone", zones::optional_name(&self.time_zone)),
            language: Language::of_tag(&self.language)
                .unwrap_or_default()
                .tag()
                .to_owned(),
            ..*self
        };
        problems.ensure_none()?;
        Ok(look)
    }

    /// The pictures are new ones, if any were chosen.
    fn apply(self, choices: &mut Choices, logo: Option<String>, hero: Option<String>) {
        if logo.is_some() || self.remove_logo {
            choices.logo = logo;
        }
        if hero.is_some() || self.remove_hero {
            choices.hero = hero;
        }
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
            Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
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
