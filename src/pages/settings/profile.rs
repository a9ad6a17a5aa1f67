//! What others see of a diner.

use actix_web::post;
use actix_web::web::Data;
use serde::Deserialize;

use super::page::{Typed, saved, try_form};
use crate::base::error::{Error, InField, Problems};
use crate::features::accounts::{Handle, Viewer, diner, profile};
use crate::services::pictures::{self, Intake};
use crate::services::presses::Press;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::checkbox;
use crate::web::{Form, NoFields, PageResult, Upload};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Profile {
    name: String,
    bio: String,
}

/// The name, the bio and a new picture are one form, so that saving one never discards another.
#[post("/settings/profile")]
pub async fn edit(
    press: Press,
    me: Viewer,
    sent: Upload<Profile>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        let mut problems = Problems::default();
        let name = problems.check("name", profile::parse_name(&sent.fields.name));
        let bio = problems.check("bio", profile::parse_bio(&sent.fields.bio));
        let (name, bio) = name.zip(bio).ok_or(Error::Invalid(problems))?;
        let intake = Intake::new(&sent, &press, &limits, id);
        let avatar = intake.optional("photo", pictures::AVATAR).await?;
        let shown = press.shown();
        let edited = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            shown.ensure_is_still(&diner::get(tx.sql, id)?.profile_revision())?;
            profile::set_name_and_bio(tx, id, &name, &bio)?;
            if avatar.is_some() {
                profile::set_avatar(tx, id, avatar.as_deref())?;
            }
            Ok(saved("notice-saved"))
        });
        edited.await
    };
    let typed = Typed {
        name: &sent.fields.name,
        bio: &sent.fields.bio,
        ..Typed::stored(&me)
    };
    try_form(&press, &me, typed, attempt).await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct HandleForm {
    handle: String,
}

#[post("/settings/handle")]
pub async fn change_handle(press: Press, me: Viewer, Form(sent): Form<HandleForm>) -> PageResult {
    let id = me.id;
    let attempt = async {
        let handle = Handle::chosen(&sent.handle).in_field("handle")?;
        let key = handle.key();
        let changed = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            profile::change_handle(tx, id, &handle)?;
            Ok(saved("notice-saved"))
        });
        changed.await.inspect(|_| press.set_known_as(&key))
    };
    let typed = Typed {
        handle: &sent.handle,
        ..Typed::stored(&me)
    };
    try_form(&press, &me, typed, attempt).await
}

/// The picture alone, for scripts.
#[post("/settings/avatar")]
pub async fn upload_avatar(
    press: Press,
    me: Viewer,
    sent: Upload<NoFields>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        let intake = Intake::new(&sent, &press, &limits, id);
        let avatar = intake.required("photo", pictures::AVATAR).await?;
        let uploaded = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            profile::set_avatar(tx, id, Some(&avatar))?;
            Ok(saved("notice-saved"))
        });
        uploaded.await
    };
    try_form(&press, &me, Typed::stored(&me), attempt).await
}

#[post("/settings/avatar/remove")]
pub async fn remove_avatar(press: Press, me: Viewer, _: Form<NoFields>) -> PageResult {
    let shown = press.shown();
    let removed = press.write(move |tx| {
        shown.ensure_is_still(&diner::get(tx.sql, me.id)?.avatar_revision())?;
        profile::set_avatar(tx, me.id, None)?;
        Ok(saved("notice-picture-removed"))
    });
    removed.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Privacy {
    #[serde(deserialize_with = "checkbox")]
    hide_lists: bool,
    #[serde(deserialize_with = "checkbox")]
    never_suggest: bool,
}

#[post("/settings/privacy")]
pub async fn privacy(
    press: Press,
    me: Viewer,
    Form(sent): Form<Privacy>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    let shown = press.shown();
    let chosen = press.write(move |tx| {
        shown.ensure_is_still(&diner::get(tx.sql, me.id)?.privacy_revision())?;
        profile::set_privacy(tx, me.id, sent.hide_lists, !sent.never_suggest)?;
        Ok(saved("notice-privacy-saved"))
    });
    chosen.await
}
