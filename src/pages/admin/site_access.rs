//! Who may join and see the site, and how its admins and managers sign in.

use actix_web::post;
use serde::Deserialize;

use super::SITE_SETTINGS;
use crate::base::i18n::message;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Admin, sign_up, two_step};
use crate::services::presses::{Answer, Press};
use crate::services::{audit, site_settings};
use crate::web::forms::checkbox;
use crate::web::site::Room;
use crate::web::{Form, PageResult};

#[derive(Deserialize)]
struct SignUps {
    #[serde(default, deserialize_with = "checkbox")]
    open: bool,
}

#[post("/admin/sign-ups")]
pub async fn set_sign_ups(press: Press, admin: Admin, Form(sent): Form<SignUps>) -> PageResult {
    let saved = press.write(move |tx| {
        sign_up::set_open(tx, sent.open, admin.actor())?;
        Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
    });
    saved.await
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
        Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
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
        Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
    });
    saved.await
}
