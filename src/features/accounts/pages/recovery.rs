//! The pages that mailed links lead to, and the one that asks for a reset.

use actix_web::web::{Data, Path};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::links::{self, Purpose};
use crate::features::accounts::password::Password;
use crate::features::accounts::{Diner, diner, email, sessions, viewer};
use crate::services::mail;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show, show_form};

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
    show(&AskPage { f: &f, email: "", problems: &Problems::default() })
}

#[post("/reset")]
pub async fn ask(f: Frame, Form(sent): Form<Asked>, limits: Data<Limits>, store: Db) -> PageResult {
    limits.spend(Limit::Reset, f.address)?;
    let address = match email::parse(&sent.email).in_field("email") {
        Ok(address) => address,
        Err(error) => {
            let problems = &error.into_problems()?;
            return show_form(&AskPage { f: &f, email: &sent.email, problems }, problems);
        }
    };
    if mail::is_set_up(&f.config) && limits.spend(Limit::Mail, &address).is_ok() {
        let (config, language) = (f.config.clone(), f.language);
        // Not awaited: a known address takes longer to write, and the reply must not show it.
        actix_web::rt::spawn(async move {
            let queued = store.write(move |tx| email::send_reset(tx, &config, &address, language)).await;
            queued.unwrap_or_else(|error| tracing::error!("a password reset was not queued: {error}"));
        });
    }
    f.confirm(message("notice-reset-sent"), "/signin")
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
    show(&ResetPage { f: &f, token: &token, handle: &owner.summary.handle, problems: &Problems::default() })
}

#[post("/reset/{token}")]
pub async fn reset(
    f: Frame,
    Form(sent): Form<NewPassword>,
    token: Path<String>,
    request: HttpRequest,
    store: Db,
) -> PageResult {
    let handle = owner_of(&store, token.clone()).await?.summary.handle;
    let hash = match Password::new(&sent.password).in_field("password") {
        Ok(password) => password.hash().await?,
        Err(error) => {
            let problems = &error.into_problems()?;
            return show_form(&ResetPage { f: &f, token: &token, handle: &handle, problems }, problems);
        }
    };
    let browser = viewer::browser(&request);
    let session = store.write(move |tx| {
        let id = links::spend(tx, Purpose::SetPassword, &token)?.diner()?;
        diner::set_password(tx, id, &hash)?;
        sessions::start(tx, id, &browser)
    });
    viewer::sign_in(&f, &session.await?, &handle);
    f.confirm(message("notice-password-changed"), "/")
}

async fn owner_of(store: &Db, token: String) -> Result<Diner> {
    let owner = store.read(move |db| {
        let link = links::peek(db.sql, db.now, Purpose::SetPassword, &token)?;
        Ok(diner::get(db.sql, link.diner()?)?)
    });
    owner.await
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
    let link = store.read(move |db| links::peek(db.sql, db.now, Purpose::ConfirmEmail, &sought)).await?;
    show(&ConfirmPage { f: &f, token: &token, email: &link.email.unwrap_or_default() })
}

#[post("/confirm/{token}")]
pub async fn confirm(f: Frame, _: Form<NoFields>, token: Path<String>, store: Db) -> PageResult {
    let language = f.language;
    store.write(move |tx| email::confirm(tx, &token, language)).await?;
    f.confirm(message("notice-email-confirmed"), "/")
}
