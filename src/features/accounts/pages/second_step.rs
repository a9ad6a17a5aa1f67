use actix_web::web::Data;
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::signing_in::{SigningIn, waiting_action};
use crate::base::error::{Problems, Result};
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::two_step::Guess;
use crate::features::accounts::{diner, links};
use crate::services::feature::Features;
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/second_step.html")]
struct CodePage<'a> {
    f: &'a Frame,
    waiting_action: Option<Message>,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodeForm {
    code: String,
}

#[get("/signin/code")]
pub async fn form(f: Frame, features: Data<Features>, store: Db) -> PageResult {
    half_signed_in(&f, &store).await?;
    render(&f, **features, &store, &Problems::default()).await
}

#[post("/signin/code")]
pub async fn submit(
    press: Press,
    Form(sent): Form<CodeForm>,
    features: Data<Features>,
) -> PageResult {
    let diner = half_signed_in(&press, &press.store).await?;
    let attempt = async {
        let guess = Guess::count(&press.store, diner, &sent.code).await?;
        let token = press.second_step_token();
        let signing_in = SigningIn::resuming(&press, **features).by_code();
        let signed_in = press.write(move |tx| {
            links::spend(tx, Purpose::SecondStep, &token)?;
            guess.spend(tx)?;
            let greeting = diner::get(tx.sql, diner)?.summary.greeting();
            signing_in.let_in(tx, diner, Answer::new(greeting, "/"))
        });
        signed_in.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, **features, &press.store, problems).await
        })
        .await
}

async fn half_signed_in(f: &Frame, store: &Db) -> Result<DinerId> {
    let token = f.second_step_token();
    store
        .read(move |db| links::peek(db.sql, db.now, Purpose::SecondStep, &token)?.diner())
        .await
}

async fn render(f: &Frame, features: Features, store: &Db, problems: &Problems) -> PageResult {
    show(&CodePage {
        f,
        waiting_action: waiting_action(f, features, store).await?,
        problems,
    })
}
