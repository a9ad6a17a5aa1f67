//! Password, address, sessions, and leaving. Whatever could take an account over asks for its password.

use actix_web::web::Data;
use actix_web::{HttpRequest, get, post};
use serde::Deserialize;

use super::page::{Typed, conclude};
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::features::accounts::password::Password;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Viewer, diner, email, membership, sessions, viewer};
use crate::services::feature::Features;
use crate::services::mail;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, PageResult, download};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Guarded {
    password: String,
    new_password: String,
    email: String,
}

#[post("/settings/password")]
pub async fn change_password(
    f: Frame,
    me: Viewer,
    Form(sent): Form<Guarded>,
    request: HttpRequest,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let (id, browser) = (me.id, viewer::browser(&request));
    let changed = async {
        me.check_password(&sent.password, "password", &limits, &store).await?;
        let hash = Password::new(&sent.new_password).in_field("new_password")?.hash().await?;
        let token = store.write(move |tx| {
            diner::ensure_active(tx, id)?;
            diner::set_password(tx, id, &hash)?;
            sessions::start(tx, id, &browser)
        });
        viewer::sign_in(&f, &token.await?, &me.diner.summary.handle);
        Ok("notice-password-changed")
    };
    conclude(&f, &me, Typed::stored(&me), changed.await, &store).await
}

/// An empty address removes the stored one.
#[post("/settings/email")]
pub async fn change_email(
    f: Frame,
    me: Viewer,
    Form(sent): Form<Guarded>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let (diner, config, language) = (me.diner.clone(), f.config.clone(), f.language);
    let changed = async {
        me.check_password(&sent.password, "email_password", &limits, &store).await?;
        if sent.email.trim().is_empty() {
            return store
                .write(move |tx| email::set(tx, diner.id(), None, language).map(|()| "notice-saved"))
                .await;
        }
        if !mail::is_set_up(&config) {
            return Err(AccountRefusal::NoMail.into());
        }
        let address = email::parse(&sent.email).in_field("email")?;
        limits.spend(Limit::Mail, format!("{} {address}", diner.id()))?;
        store.write(move |tx| email::ask_to_confirm(tx, &config, &diner, &address, language)).await?;
        Ok("notice-confirmation-sent")
    };
    conclude(&f, &me, Typed { email: &sent.email, ..Typed::stored(&me) }, changed.await, &store).await
}

#[derive(Deserialize)]
struct Ending {
    /// Every other session, if absent.
    session: Option<i64>,
}

#[post("/settings/sessions/end")]
pub async fn end_sessions(f: Frame, me: Viewer, Form(sent): Form<Ending>, store: Db) -> PageResult {
    let ended = store.write(move |tx| match sent.session {
        Some(session) => sessions::end(tx, me.id, session),
        None => sessions::end_others(tx, me.id, me.session),
    });
    ended.await?;
    f.confirm(message("notice-sessions-ended"), "/settings")
}

#[get("/settings/my-data.json")]
pub async fn download_my_data(
    me: Viewer,
    features: Data<Features>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    let data = store.run_long(move |store| store.read_blocking(|db| features.export(db, me.id))).await?;
    let json = serde_json::to_vec_pretty(&data)?;
    Ok(download("my-data.json", "application/json").body(json))
}

#[post("/settings/delete")]
pub async fn delete(
    f: Frame,
    features: Data<Features>,
    me: Viewer,
    Form(sent): Form<Guarded>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    if let Err(error) = me.check_password(&sent.password, "delete_password", &limits, &store).await {
        return conclude(&f, &me, Typed::stored(&me), Err(error), &store).await;
    }
    store.write(move |tx| membership::delete(tx, **features, me.id)).await?;
    f.session.clear();
    f.confirm(message("notice-deleted"), "/")
}
