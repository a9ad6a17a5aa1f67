use actix_web::web::Data;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::code_request::CodeForm;
use super::signing_in::{SigningIn, waiting_action};
use crate::base::error::Problems;
use crate::base::i18n::{Message, message};
use crate::features::accounts::{Viewer, sessions, sign_in};
use crate::services::feature::Features;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::Limits;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/sign_in.html")]
struct SignInPage<'a> {
    f: &'a Frame,
    handle: &'a str,
    email: &'a str,
    waiting_action: Option<Message>,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Credentials {
    handle: String,
    password: String,
}

#[get("/signin")]
pub async fn form(f: Frame, features: Data<Features>, store: Db) -> PageResult {
    render(&f, **features, &store, "", "", &Problems::default()).await
}

async fn render(
    f: &Frame,
    features: Features,
    store: &Db,
    handle: &str,
    email: &str,
    problems: &Problems,
) -> PageResult {
    show(&SignInPage {
        f,
        handle,
        email,
        waiting_action: waiting_action(f, features, store).await?,
        problems,
    })
}

#[post("/signin")]
pub async fn submit(
    press: Press,
    Form(sent): Form<Credentials>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = async {
        let origin = sign_in::Origin {
            address: press.address,
            room: press.site.choices.room,
            known_as: press.known_as(),
        };
        let checked =
            sign_in::check(&press.store, &limits, origin, &sent.handle, &sent.password).await?;
        let signing_in = SigningIn::resuming(&press, **features);
        let signed_in = press.write(move |tx| {
            let diner = checked.admit(tx)?;
            match signing_in.ask_for_code(tx, diner, Answer::wordless("/"))? {
                Some(asked) => Ok(asked),
                None => signing_in.let_in(tx, diner, Answer::new(message("notice-signed-in"), "/")),
            }
        });
        signed_in.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, **features, &press.store, &sent.handle, "", problems).await
        })
        .await
}

#[post("/signin/mail")]
pub async fn ask_for_code(
    press: Press,
    Form(sent): Form<CodeForm>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = sent.send(&press, &limits, |_| Ok(()));
    press
        .try_form(attempt, async |problems| {
            render(&press, **features, &press.store, "", &sent.email, problems).await
        })
        .await
}

#[post("/signout")]
pub async fn sign_out(press: Press, me: Viewer, _: Form<NoFields>) -> PageResult {
    let signed_out = press.write(move |tx| {
        sessions::end(tx, me.id, me.session)?;
        Ok(Answer::new(message("notice-signed-out"), "/").with(CookieChange::SignOut))
    });
    signed_out.await
}
