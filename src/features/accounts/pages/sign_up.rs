use actix_web::http::header::ContentType;
use actix_web::web::{Data, Path, Query};
use actix_web::{HttpResponse, get, post};
use askama::Template;

use super::details::Details;
use super::signing_in::{SigningIn, waiting_action};
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Handle, confirmation, handle, sign_up};
use crate::services::feature::Features;
use crate::services::mail;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, PageResult, SearchQuery, show};

#[derive(Template)]
#[template(path = "accounts/sign_up.html")]
struct SignUpPage<'a> {
    f: &'a Frame,
    sent: &'a Details,
    /// Offered when the handle that was sent won't do.
    suggestion: Option<Handle>,
    waiting_action: Option<Message>,
    /// The token of the link that makes the first admin.
    setup: Option<&'a str>,
    problems: &'a Problems,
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
    let waiting_action = waiting_action(f, features, store).await?;
    let suggestion = match problems.of("handle") {
        Some(_) if problems.of("name").is_none() => suggested_for(store, sent.name.clone()).await?,
        _ => None,
    };
    show(&SignUpPage {
        f,
        sent,
        suggestion,
        waiting_action,
        setup: None,
        problems,
    })
}

/// The script fills the handle in from this, as plain text.
#[get("/signup/handle")]
pub async fn suggest_handle(
    f: Frame,
    Query(name): Query<SearchQuery>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    if !f.site.sign_ups_are_open {
        return Err(AccountRefusal::SignUpsClosed.into());
    }
    limits.spend(Limit::SuggestHandle(f.site.choices.room), f.address)?;
    let handle = suggested_for(&store, name.q)
        .await?
        .map(|handle| handle.to_string());
    Ok(HttpResponse::Ok()
        .content_type(ContentType::plaintext())
        .body(handle.unwrap_or_default()))
}

async fn suggested_for(store: &Db, name: String) -> Result<Option<Handle>> {
    store
        .read(move |db| Ok(handle::suggest(db.sql, &name)?))
        .await
}

#[post("/signup")]
pub async fn submit(
    press: Press,
    Form(sent): Form<Details>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = async {
        limits.spend(Limit::SignUp(press.site.choices.room), press.address)?;
        let new = sent.parse().await?;
        let (signing_in, welcome) = (SigningIn::resuming(&press, **features), welcome(&press));
        let (config, limits, language) = (press.config.clone(), limits.clone(), press.language);
        let joined = press.write(move |tx| {
            let diner = sign_up::join(tx, &new.account())?;
            signing_in.note_new_account(tx, diner)?;
            let mut answer = Answer::new(welcome.clone(), "/suggestions").for_newcomer();
            if let Some(address) = new
                .unconfirmed_email
                .as_ref()
                .filter(|_| mail::is_set_up(&config))
            {
                let notice = match confirmation::ask_to_confirm(
                    tx, &config, &limits, diner, address, language,
                ) {
                    Ok(()) => "notice-confirmation-sent",
                    // A family that shares an address may all sign up at one table.
                    Err(Error::TooFast(_)) => "notice-confirmation-later",
                    Err(error) => return Err(error),
                };
                answer = answer.then(Answer::new(message(notice), "/suggestions"));
            }
            signing_in.let_in(tx, diner, answer)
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
        suggestion: None,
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
        let (new, token) = (sent.parse().await?.account(), link.clone());
        let (signing_in, welcome) = (SigningIn::new(&press), welcome(&press));
        let joined = press.write(move |tx| {
            let diner = sign_up::join_as_first_admin(tx, &token, &new)?;
            signing_in.let_in(tx, diner, Answer::new(welcome.clone(), "/admin"))
        });
        joined.await
    };
    let show_again = async |problems: &Problems| {
        show(&SignUpPage {
            f: &press,
            sent: &sent,
            suggestion: None,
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
