//! The pages that mailed links lead to, and the one that asks for a reset.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::signing_in::SigningIn;
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::password::Password;
use crate::features::accounts::recovery::{self, MailReset};
use crate::features::accounts::{Diner, confirmation, email, links};
use crate::services::feature::Features;
use crate::services::jobs;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/ask_reset.html")]
struct AskPage<'a> {
    f: &'a Frame,
    email: &'a str,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    email: String,
}

#[get("/reset")]
pub async fn ask_form(f: Frame) -> PageResult {
    show(&AskPage {
        f: &f,
        email: "",
        problems: &Problems::default(),
    })
}

#[post("/reset")]
pub async fn ask(press: Press, Form(sent): Form<Asked>, limits: Data<Limits>) -> PageResult {
    let attempt = async {
        limits.spend(Limit::Reset, press.address)?;
        let address = email::parse_known(&sent.email).in_field("email")?;
        email::ensure_mail_is_set_up(&press.config)?;
        let job = MailReset {
            address,
            language: press.language,
        };
        let limits = limits.clone();
        let asked = press.write(move |tx| {
            limits.spend(Limit::Mail, &job.address)?;
            jobs::enqueue(tx, &job)?;
            Ok(Answer::new(message("notice-reset-sent"), "/signin"))
        });
        asked.await
    };
    press
        .try_form(attempt, async |problems| {
            show(&AskPage {
                f: &press,
                email: &sent.email,
                problems,
            })
        })
        .await
}

#[derive(Template)]
#[template(path = "accounts/reset.html")]
struct ResetPage<'a> {
    f: &'a Frame,
    token: &'a str,
    handle: &'a str,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct NewPassword {
    password: String,
}

#[get("/reset/{token}")]
pub async fn reset_form(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let owner = owner_of(&store, token.clone()).await?;
    show(&ResetPage {
        f: &f,
        token: &token,
        handle: &owner.summary.handle,
        problems: &Problems::default(),
    })
}

#[post("/reset/{token}")]
pub async fn reset(press: Press, Form(sent): Form<NewPassword>, token: Path<String>) -> PageResult {
    let handle = owner_of(&press.store, token.clone()).await?.summary.handle;
    let attempt = async {
        let hash = Password::new(&sent.password)
            .in_field("password")?
            .hash()
            .await?;
        let (signing_in, token) = (SigningIn::new(&press), token.clone());
        let reset = press.write(move |tx| {
            let diner = recovery::reset_password(tx, &token, &hash)?;
            let changed = || Answer::new(message("notice-password-changed"), "/");
            match signing_in.ask_for_code(tx, diner.id(), changed())? {
                Some(asked) => Ok(asked),
                None => signing_in.let_in(tx, diner.id(), changed()),
            }
        });
        reset.await
    };
    press
        .try_form(attempt, async |problems| {
            show(&ResetPage {
                f: &press,
                token: &token,
                handle: &handle,
                problems,
            })
        })
        .await
}

async fn owner_of(store: &Db, token: String) -> Result<Diner> {
    store
        .read(move |db| recovery::owner_of_link(db, &token))
        .await
}

#[derive(Template)]
#[template(path = "accounts/confirm_email.html")]
struct ConfirmPage<'a> {
    f: &'a Frame,
    token: &'a str,
    email: &'a str,
}

#[get("/confirm/{token}")]
pub async fn confirm_form(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let sought = token.clone();
    let link = store
        .read(move |db| links::peek(db.sql, db.now, Purpose::ConfirmEmail, &sought))
        .await?;
    show(&ConfirmPage {
        f: &f,
        token: &token,
        email: &link.email.unwrap_or_default(),
    })
}

#[post("/confirm/{token}")]
pub async fn confirm(
    press: Press,
    _: Form<NoFields>,
    token: Path<String>,
    features: Data<Features>,
) -> PageResult {
    let language = press.language;
    let confirmed = press.write(move |tx| {
        confirmation::confirm(tx, **features, &token, language)?;
        Ok(Answer::new(message("notice-email-confirmed"), "/"))
    });
    confirmed.await
}
