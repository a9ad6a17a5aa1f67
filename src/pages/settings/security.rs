//! Password, address, sessions, and leaving. Whatever could take an account over asks for a [`Proof`].

use actix_web::web::Data;
use actix_web::{get, post};
use serde::Deserialize;

use super::page::{Typed, saved, try_form};
use crate::base::error::{Error, InField};
use crate::base::i18n::message;
use crate::features::accounts::mailed_code::{self, Asker, CodeRequest};
use crate::features::accounts::pages::proof::Proof;
use crate::features::accounts::pages::signing_in::SigningIn;
use crate::features::accounts::password::{self, Password};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Viewer, confirmation, diner, email, links, membership, sessions};
use crate::features::push::subscriptions::{self, Browser};
use crate::services::feature::Features;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::{mail, personal_data};
use crate::store::Store;
use crate::web::{Db, Form, NoFields, PageResult, download};

#[derive(Default, Deserialize)]
#[serde(default)]
struct Guarded {
    password: String,
    new_password: String,
    email: String,
}

#[post("/settings/code")]
pub async fn ask_for_code(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    limits: Data<Limits>,
) -> PageResult {
    let (Some(address), true) = (me.diner.email, mail::is_set_up(&press.config)) else {
        return Err(AccountRefusal::NoMail.into());
    };
    let request = CodeRequest {
        asker: Asker::of(&press),
        address,
        diner: Some(me.id),
        language: press.language,
    };
    let asked = press.write(move |tx| {
        mailed_code::ask(tx, &limits, &request)?;
        Ok(Answer::new(
            message("code-sent").with("address", &request.address),
            "/settings",
        ))
    });
    asked.await
}

#[post("/settings/password")]
pub async fn change_password(
    press: Press,
    me: Viewer,
    Form(sent): Form<Guarded>,
    limits: Data<Limits>,
) -> PageResult {
    let (id, session) = (me.id, me.session);
    let attempt = async {
        let proof = Proof::check(&press, &me, &sent.password, "password", &limits).await?;
        let hash = Password::new(&sent.new_password)
            .in_field("new_password")?
            .hash()
            .await?;
        let signing_in = SigningIn::new(&press);
        let changed = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            proof.spend(tx)?;
            let mut answer = saved("notice-password-changed");
            // Whoever knew the old password may have asked for that address, so its link ends with the others.
            if let Some(address) = links::pending_email(tx.sql, tx.now, id)? {
                answer = answer.then(Answer::new(
                    message("notice-address-cancelled").with("address", address),
                    "/settings",
                ));
            }
            let subscription = subscriptions::of_session(tx.sql, session)?;
            password::set(tx, id, &hash)?;
            let answer = signing_in.let_in(tx, id, answer)?;
            if let Some(subscription) = subscription {
                let session = signing_in.session(tx)?;
                subscriptions::add(tx, Browser { diner: id, session }, &subscription)?;
            }
            Ok(answer)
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
        let proof = Proof::check(&press, &me, &sent.password, "email_password", &limits).await?;
        if sent.email.trim().is_empty() {
            if let Proof::Code(_) = proof {
                return Err(Error::invalid("email", message("problem-only-way-in")));
            }
            return press
                .write(move |tx| {
                    email::set(tx, diner.id(), None, language).map(|()| saved("notice-saved"))
                })
                .await;
        }
        let (address, limits) = (email::parse(&sent.email).in_field("email")?, limits.clone());
        let asked = press.write(move |tx| {
            proof.spend(tx)?;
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
        let proof = Proof::check(&press, &me, &sent.password, "delete_password", &limits).await?;
        let deleted = press.write(move |tx| {
            proof.spend(tx)?;
            membership::delete(tx, **features, id)?;
            Ok(Answer::new(message("notice-deleted"), "/").with(CookieChange::Forget))
        });
        deleted.await
    };
    try_form(&press, &me, Typed::stored(&me), attempt).await
}
