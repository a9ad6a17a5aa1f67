//! Which languages the site offers.

use actix_web::post;
use serde::Deserialize;

use super::SITE_SETTINGS;
use crate::base::i18n::{Language, message};
use crate::features::accounts::Admin;
use crate::services::presses::{Answer, Press};
use crate::services::{audit, site_settings};
use crate::web::{Form, PageResult};

#[derive(Deserialize)]
struct Offered {
    #[serde(default)]
    language: Vec<Language>,
}

#[post("/admin/site/languages")]
pub async fn choose(press: Press, admin: Admin, Form(mut sent): Form<Offered>) -> PageResult {
    // Its box can't be unticked, and so is not sent.
    sent.language.push(press.site.choices.usual_language());
    let shown = press.shown();
    let saved = press.write(move |tx| {
        shown.ensure_is_still(&site_settings::choices(tx.sql)?.languages_revision())?;
        let hidden = Language::all().filter(|language| !sent.language.contains(language));
        let hidden = hidden.map(|language| language.tag().to_owned()).collect();
        site_settings::change_choices(tx, |choices| choices.hidden_languages = hidden)?;
        audit::act("audit-site-languages").record(tx, admin.actor())?;
        Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
    });
    saved.await
}
