use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::Entrance;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::features::accounts::diner::{self, NewDiner};
use crate::features::accounts::password::Password;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Handle, sign_up};
use crate::services::feature::Features;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct SignUpPage<'a> {
    f: &'a Frame,
    sent: &'a Details,
    waiting_action: Option<Message>,
    /// The token of the link that makes the first admin.
    setup: Option<&'a str>,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    handle: String,
    name: String,
    password: String,
}

impl Details {
    async fn parse(&self) -> Result<NewDiner> {
        let mut problems = Problems::default();
        let name = problems.check("name", diner::parse_name(&self.name));
        let handle = problems.check("handle", Handle::chosen(&self.handle));
        let password = problems.check("password", Password::new(&self.password));
        let (Some(name), Some(handle), Some(password)) = (name, handle, password) else {
            return Err(Error::Invalid(problems));
        };
        Ok(NewDiner {
            name,
            password: Some(password.hash().await?),
            ..NewDiner::named_after(handle)
        })
    }
}

#[get("/signup")]
pub async fn form(f: Frame, features: Data<Features>, store: Db) -> PageResult {
    render(
        &f,
        **features,
        &store,
        &Details::default(),
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    features: Features,
    store: &Db,
    sent: &Details,
    problems: &Problems,
) -> PageResult {
    if !f.site.sign_ups_are_open {
        return Err(AccountRefusal::SignUpsClosed.into());
    }
    let waiting_action = super::waiting_action(f, features, store).await?;
    show(&SignUpPage {
        f,
        sent,
        waiting_action,
        setup: None,
        problems,
    })
}

#[post("/signup")]
pub async fn submit(
    press: Press,
    Form(sent): Form<Details>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = async {
        limits.spend(Limit::SignUp, press.address)?;
        let new = sent.parse().await?;
        let (entrance, welcome) = (Entrance::resuming(&press, **features), welcome(&press));
        let joined = press.write(move |tx| {
            let diner = sign_up::join(tx, &new)?;
            entrance.sender.agreement.record(tx, diner)?;
            entrance.let_in(tx, diner, Answer::new(welcome.clone(), "/suggestions"))
        });
        joined.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, **features, &press.store, &sent, problems).await
        })
        .await
}

#[get("/setup/{token}")]
pub async fn first_admin_form(f: Frame, token: Path<String>, store: Db) -> PageResult {
    check_setup_link(&store, token.clone()).await?;
    let (sent, problems) = (&Details::default(), &Problems::default());
    show(&SignUpPage {
        f: &f,
        sent,
        waiting_action: None,
        setup: Some(&token),
        problems,
    })
}

#[post("/setup/{token}")]
pub async fn first_admin_submit(
    press: Press,
    Form(sent): Form<Details>,
    link: Path<String>,
) -> PageResult {
    check_setup_link(&press.store, link.clone()).await?;
    let attempt = async {
        let (new, token) = (sent.parse().await?, link.clone());
        let (entrance, welcome) = (Entrance::new(&press), welcome(&press));
        let joined = press.write(move |tx| {
            let diner = sign_up::join_as_first_admin(tx, &token, &new)?;
            entrance.let_in(tx, diner, Answer::new(welcome.clone(), "/admin"))
        });
        joined.await
    };
    let show_again = async |problems: &Problems| {
        show(&SignUpPage {
            f: &press,
            sent: &sent,
            waiting_action: None,
            setup: Some(&link),
            problems,
        })
    };
    press.try_form(attempt, show_again).await
}

async fn check_setup_link(store: &Db, token: String) -> Result<()> {
    store
        .read(move |db| sign_up::check_first_admins_link(db.sql, db.now, &token))
        .await
}

fn welcome(f: &Frame) -> Message {
    message("notice-welcome").with("site", &f.site.name)
}
