use actix_web::web::{Data, Query};
use actix_web::{HttpRequest, get, post};
use askama::Template;
use serde::Deserialize;

use super::NextPage;
use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::{Handle, Viewer, diner, password, sessions, viewer};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show, show_form};

#[derive(Template)]
#[template(path = "accounts/sign_in.html")]
struct SignInPage<'a> {
    f: &'a Frame,
    handle: &'a str,
    next: &'a str,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Credentials {
    handle: String,
    password: String,
}

#[get("/signin")]
pub async fn form(f: Frame, onward: Query<NextPage>) -> PageResult {
    show(&SignInPage { f: &f, handle: "", next: onward.path(), problems: &Problems::default() })
}

#[post("/signin")]
pub async fn submit(
    f: Frame,
    Form(sent): Form<Credentials>,
    request: HttpRequest,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    match sign_in(&f, &sent, viewer::browser(&request), &limits, &store).await {
        Ok(()) => f.confirm(message("notice-signed-in"), "/"),
        Err(error) => {
            let (problems, next) = (&error.into_problems()?, &f.next().unwrap_or_default());
            show_form(&SignInPage { f: &f, handle: &sent.handle, next, problems }, problems)
        }
    }
}

async fn sign_in(f: &Frame, sent: &Credentials, browser: String, limits: &Limits, store: &Db) -> Result<()> {
    let handle: Handle = sent.handle.parse().map_err(|_| sessions::wrong_password())?;
    let account = handle.key();
    if viewer::known_as(f).as_ref() == Some(&account) {
        // A browser that has signed in before has an allowance that no stranger can use up.
        limits.spend(Limit::SignInByAddressAndAccount, format!("known {account}"))?;
    } else {
        limits.spend(Limit::SignInByAddress, f.address)?;
        limits.spend(Limit::SignInByAddressAndAccount, format!("{} {account}", f.address))?;
        limits.spend(Limit::SignInByAccount, &account)?;
    }
    let stored = store.read(move |db| {
        let Some(diner) = diner::find(db.sql, &handle)? else { return Ok(None) };
        Ok(diner::password_hash(db.sql, diner.id())?.map(|hash| (diner.id(), hash)))
    });
    let stored = stored.await?;
    let fresh = password::check(stored.clone().map(|(_, hash)| hash), sent.password.clone()).await?;
    let ((id, checked), fresh) = stored.zip(fresh).ok_or_else(sessions::wrong_password)?;
    let token = store.write(move |tx| sessions::sign_in(tx, id, &checked, &fresh, &browser)).await?;
    viewer::sign_in(f, &token, &account);
    Ok(())
}

#[post("/signout")]
pub async fn sign_out(f: Frame, me: Viewer, _: Form<NoFields>, store: Db) -> PageResult {
    store.write(move |tx| sessions::end(tx, me.id, me.session)).await?;
    viewer::sign_out(&f);
    f.confirm(message("notice-signed-out"), "/")
}
