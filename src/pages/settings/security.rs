//! Password, address, sessions, and leaving. Whatever could take an account over asks for its password.

use actix_web::web::Data;
use actix_web::{get, post};
use serde::Deserialize;

use super::page::{Typed, saved, try_form};
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::features::accounts::pages::signing_in::SigningIn;
use crate::features::accounts::password::{self, Password};
use crate::features::accounts::{Viewer, confirmation, diner, email, membership, sessions};
use crate::services::feature::Features;
use crate::services::personal_data;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Store;
use crate::web::{Db, Form, PageResult, download};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Guarded {
    password: String,
    new_password: String,
    email: String,
}

#[post("/settings/password")]
pub async fn change_password(
    press: Press,
    me: Viewer,
    Form(sent): Form<Guarded>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        me.check_password(&sent.password, "password", &limits, &press.store)
            .await?;
        let hash = Password::new(&sent.new_password)
            .in_field("new_password")?
            .hash()
            .await?;
        let signing_in = SigningIn::new(&press);
        let changed = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            password::set(tx, id, &hash)?;
            signing_in.let_in(tx, id, saved("notice-password-changed"))
        });
        changed.await
    };
    try_form(&press, &me, Typed::stored(&me), attempt).await
}

/// An empty address removes the stored one.
#[post("/settings/email")]
pub async fn change_email(
    press: Press,
    me: Viewer,
    Form(sent): Form<Guarded>,
    limits: Data<Limits>,
) -> PageResult {
    let (diner, config, language) = (me.diner.clone(), press.config.clone(), press.language);
    let attempt = async {
        me.check_password(&sent.password, "email_password", &limits, &press.store)
            .await?;
        if sent.email.trim().is_empty() {
            return press
                .write(move |tx| {
                    email::set(tx, diner.id(), None, language).map(|()| saved("notice-saved"))
                })
                .await;
        }
        let (address, limits) = (email::parse(&sent.email).in_field("email")?, limits.clone());
        let asked = press.write(move |tx| {
            confirmation::ask_to_confirm(tx, &config, &limits, diner.id(), &address, language)?;
            Ok(saved("notice-confirmation-sent"))
        });
        asked.await
    };
    try_form(
        &press,
        &me,
        Typed {
            email: &sent.email,
            ..Typed::stored(&me)
        },
        attempt,
    )
    .await
}

#[derive(Deserialize)]
struct Ending {
    /// Every other session, if absent.
    session: Option<i64>,
}

#[post("/settings/sessions/end")]
pub async fn end_sessions(press: Press, me: Viewer, Form(sent): Form<Ending>) -> PageResult {
    let ended = press.write(move |tx| {
        match sent.session {
            Some(session) => sessions::end(tx, me.id, session)?,
            None => sessions::end_others(tx, me.id, me.session)?,
        }
        Ok(saved("notice-sessions-ended"))
    });
    ended.await
}

#[get("/settings/my-data.json")]
pub async fn download_my_data(
    me: Viewer,
    features: Data<Features>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    let json = personal_data::download(Store::clone(&store), **features, me.id);
    Ok(download("my-data.json", "application/json").streaming(json))
}

#[post("/settings/delete")]
pub async fn delete(
    press: Press,
    me: Viewer,
    Form(sent): Form<Guarded>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        me.check_password(&sent.password, "delete_password", &limits, &press.store)
            .await?;
        let deleted = press.write(move |tx| {
            membership::delete(tx, **features, id)?;
            Ok(Answer::new(message("notice-deleted"), "/").with(CookieChange::Forget))
        });
        deleted.await
    };
    try_form(&press, &me, Typed::stored(&me), attempt).await
}
