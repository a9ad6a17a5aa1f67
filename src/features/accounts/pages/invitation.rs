//! Where an invited member is welcomed, and chooses how they will be seen.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;

use super::details::Details;
use super::signing_in::SigningIn;
use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::features::accounts::acceptance::{self, Acceptance};
use crate::features::accounts::{Diner, handle};
use crate::services::feature::Features;
use crate::services::presses::{Answer, Press};
use crate::services::site_pages;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "accounts/invitation.html")]
struct InvitationPage<'a> {
    f: &'a Frame,
    token: &'a str,
    invitee: &'a Diner,
    /// HTML.
    terms: Option<String>,
    sent: &'a Details,
    problems: &'a Problems,
}

#[get("/invitation/{token}")]
pub async fn form(f: Frame, token: Path<String>, store: Db) -> PageResult {
    let invitee = invitee_of(&store, token.clone()).await?;
    let mut offered = Details {
        name: invitee.summary.name.clone(),
        handle: invitee.summary.handle.clone(),
        ..Details::default()
    };
    // It may be a member number, which should not become public for want of a second look.
    if offered.handle.contains(char::is_numeric) {
        let name = offered.name.clone();
        let suggested = store
            .read(move |db| Ok(handle::suggest(db.sql, &name)?))
            .await?;
        offered.handle = suggested
            .map(|handle| handle.to_string())
            .unwrap_or_default();
    }
    render(&f, &store, &token, &invitee, &offered, &Problems::default()).await
}

#[post("/invitation/{token}")]
pub async fn accept(
    press: Press,
    Form(sent): Form<Details>,
    token: Path<String>,
    features: Data<Features>,
) -> PageResult {
    let invitee = invitee_of(&press.store, token.clone()).await?;
    let attempt = async {
        let details = sent.parse().await?;
        let chosen = Acceptance {
            handle: details.handle,
            name: details.name,
            password: details.password,
            language: press.language,
        };
        let (signing_in, token) = (SigningIn::new(&press), token.clone());
        let welcome = message("notice-welcome").with("site", &press.site.name);
        let accepted = press.write(move |tx| {
            let diner = acceptance::accept(tx, **features, &token, &chosen)?;
            signing_in.note_acceptance(tx, diner)?;
            signing_in.let_in(tx, diner, Answer::new(welcome.clone(), "/").for_newcomer())
        });
        accepted.await
    };
    let show_again = async |problems: &Problems| {
        render(&press, &press.store, &token, &invitee, &sent, problems).await
    };
    press.try_form(attempt, show_again).await
}

async fn invitee_of(store: &Db, token: String) -> Result<Diner> {
    store.read(move |db| acceptance::invitee(db, &token)).await
}

async fn render(
    f: &Frame,
    store: &Db,
    token: &str,
    invitee: &Diner,
    sent: &Details,
    problems: &Problems,
) -> PageResult {
    show(&InvitationPage {
        f,
        token,
        invitee,
        terms: site_pages::terms_as_html(f, store).await?,
        sent,
        problems,
    })
}
