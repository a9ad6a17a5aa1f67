//! From a mailed code to being signed in. It spans features, since a manager needs more than a code.

mod admission;

use actix_web::web::{Data, ServiceConfig};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use self::admission::{Admission, Choice};
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::features::accounts::link_purpose::Purpose;
use crate::features::accounts::mailed_code::{self, Asker, BrowserKey, ProvedAddress};
use crate::features::accounts::pages::code_request::{Applicant, CODE_PAGE};
use crate::features::accounts::pages::signing_in::waiting_action;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Diner, arrival, profile};
use crate::services::feature::Features;
use crate::services::presses::Press;
use crate::services::site_pages;
use crate::web::{Db, Form, Frame, PageResult, see_other, show};

pub fn routes(site: &mut ServiceConfig) {
    site.service((code_form, give_code, account_form, choose_account));
}

#[derive(Template)]
#[template(path = "accounts/mailed_code.html")]
struct CodePage<'a> {
    f: &'a Frame,
    /// `None` in a browser that has asked for no code.
    applicant: Option<Applicant>,
    waiting_action: Option<Message>,
    /// HTML.
    terms: Option<String>,
    problems: &'a Problems,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CodeForm {
    code: String,
}

#[get("/signin/mail/code")]
async fn code_form(f: Frame, features: Data<Features>, store: Db) -> PageResult {
    render_code_form(&f, **features, &store, &Problems::default()).await
}

async fn render_code_form(
    f: &Frame,
    features: Features,
    store: &Db,
    problems: &Problems,
) -> PageResult {
    show(&CodePage {
        f,
        applicant: Applicant::waiting(f),
        waiting_action: waiting_action(f, features, store).await?,
        terms: site_pages::terms_as_html(f, store).await?,
        problems,
    })
}

#[post("/signin/mail/code")]
async fn give_code(
    press: Press,
    Form(sent): Form<CodeForm>,
    features: Data<Features>,
) -> PageResult {
    let attempt = async {
        let proved =
            mailed_code::check(&press.store, Asker::of(&press), None, &sent.code, "code").await?;
        Admission::new(&press, **features, proved, Choice::default())
            .press(&press)
            .await
    };
    press
        .try_form(attempt, async |problems| {
            render_code_form(&press, **features, &press.store, problems).await
        })
        .await
}

#[derive(Template)]
#[template(path = "accounts/which_account.html")]
struct AccountPage<'a> {
    f: &'a Frame,
    next: String,
    accounts: Vec<Diner>,
    sent: &'a AccountForm,
    waiting_action: Option<Message>,
    problems: &'a Problems,
}

impl AccountPage<'_> {
    fn asks_name(&self) -> bool {
        self.accounts.is_empty() || self.accounts.iter().any(Diner::is_invited)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct AccountForm {
    account: Option<DinerId>,
    name: String,
}

/// For an address with several accounts, and for a newcomer who has given no name.
#[get("/signin/mail/account")]
async fn account_form(f: Frame, features: Data<Features>, store: Db) -> PageResult {
    let name = Applicant::waiting(&f)
        .map(|applicant| applicant.name)
        .unwrap_or_default();
    render_account_form(
        &f,
        **features,
        &store,
        &AccountForm {
            account: None,
            name,
        },
        &Problems::default(),
    )
    .await
}

async fn render_account_form(
    f: &Frame,
    features: Features,
    store: &Db,
    sent: &AccountForm,
    problems: &Problems,
) -> PageResult {
    let Some(proved) = recall_proof(f, store).await? else {
        return Ok(see_other(CODE_PAGE));
    };
    show(&AccountPage {
        f,
        next: Applicant::waiting(f)
            .map(|applicant| applicant.next)
            .unwrap_or_default(),
        accounts: store
            .read(move |db| arrival::accounts(db.sql, &proved.address))
            .await?,
        sent,
        waiting_action: waiting_action(f, features, store).await?,
        problems,
    })
}

#[post("/signin/mail/account")]
async fn choose_account(
    press: Press,
    Form(sent): Form<AccountForm>,
    features: Data<Features>,
) -> PageResult {
    let proved = recall_proof(&press, &press.store).await?;
    let proved = proved.ok_or(AccountRefusal::LinkSpent(Purpose::SecondStep))?;
    let attempt = async {
        let name = if sent.name.trim().is_empty() {
            None
        } else {
            Some(profile::parse_name(&sent.name).in_field("name")?)
        };
        let choice = Choice {
            account: sent.account,
            name,
            was_asked: true,
        };
        Admission::new(&press, **features, proved, choice)
            .press(&press)
            .await
    };
    press
        .try_form(attempt, async |problems| {
            render_account_form(&press, **features, &press.store, &sent, problems).await
        })
        .await
}

async fn recall_proof(f: &Frame, store: &Db) -> Result<Option<ProvedAddress>> {
    let key = BrowserKey::of(f);
    store
        .read(move |db| Ok(ProvedAddress::recall(db, &key)?))
        .await
}
