//! Turning two-step sign-in on and off.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;
use jiff::SignedDuration;
use serde::Deserialize;

use crate::base::clock::Moment;
use crate::base::error::{Error, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::pages::proof::Proof;
use crate::features::accounts::two_step::authenticator::Authenticator;
use crate::features::accounts::two_step::{self, Guess, recovery_codes};
use crate::features::accounts::{Viewer, diner, password, sessions};
use crate::services::presses::{Answer, CookieChange, Press};
use crate::services::rate_limit::Limits;
use crate::web::{Db, Form, Frame, PageResult, download, qr, show};

const HERE: &str = "/settings/two-step";

#[derive(Template)]
#[template(path = "settings/two_step.html")]
struct TwoStepPage<'a> {
    f: &'a Frame,
    /// While it is off.
    offer: Option<Offer>,
    new_codes: Vec<String>,
    codes_left: i64,
    has_password: bool,
    problems: &'a Problems,
}

struct Offer {
    key: String,
    url: String,
    qr: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Proofs {
    password: String,
    code: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Codes,
    Off,
}

#[get("/settings/two-step")]
pub async fn view(f: Frame, me: Viewer, store: Db) -> PageResult {
    render(&f, &me, &store, &Problems::default()).await
}

async fn render(f: &Frame, me: &Viewer, store: &Db, problems: &Problems) -> PageResult {
    let id = me.id;
    let found = store.read(move |db| {
        Ok((
            two_step::is_on(db.sql, id)?,
            recovery_codes::left(db.sql, id)?,
            password::hash_of(db.sql, id)?.is_some(),
        ))
    });
    let (is_on, codes_left, has_password) = found.await?;
    let offer = if is_on {
        f.take(OFFERED_SECRET);
        None
    } else {
        let authenticator = offered(f)?;
        let url = authenticator.url(&f.site.name, &me.diner.summary.handle)?;
        Some(Offer {
            key: authenticator.key(),
            qr: qr::svg(&url)?,
            url,
        })
    };
    show(&TwoStepPage {
        f,
        offer,
        new_codes: new_codes(f, id, store).await?,
        codes_left,
        has_password,
        problems,
    })
}

/// Keys in the encrypted cookie.
const OFFERED_SECRET: &str = "offered_secret";
const CODES_SEED: &str = "recovery_seed";
const CODES_SHOWN: &str = "recovery_codes_shown";
const CODES_SHOWN_FOR: SignedDuration = SignedDuration::from_mins(15);

/// The codes that this browser has just been given, as far as they still work. They outlast a reload.
async fn new_codes(f: &Frame, me: DinerId, store: &Db) -> Result<Vec<String>> {
    if let Some(seed) = f.take(CODES_SEED) {
        f.remember(
            CODES_SHOWN,
            &serde_json::to_string(&(seed, f.now + CODES_SHOWN_FOR))?,
        );
    }
    let shown = f
        .recall(CODES_SHOWN)
        .and_then(|json| serde_json::from_str::<(String, Moment)>(&json).ok());
    match shown {
        Some((seed, until)) if f.now < until => {
            store
                .read(move |db| Ok(recovery_codes::unspent_from(db.sql, me, &seed)?))
                .await
        }
        _ => {
            f.take(CODES_SHOWN);
            Ok(Vec::new())
        }
    }
}

#[get("/settings/two-step/recovery-codes.txt")]
pub async fn save_codes(f: Frame, me: Viewer, store: Db) -> PageResult {
    let codes = new_codes(&f, me.id, &store).await?;
    if codes.is_empty() {
        return Err(Error::NotFound);
    }
    let text = format!(
        "{} @{}\n\n{}\n",
        f.url(""),
        me.diner.summary.handle,
        codes.join("\n")
    );
    Ok(download("recovery-codes.txt", "text/plain; charset=utf-8").body(text))
}

/// It stays the same until it is used, so that a mistyped code needs no second scan.
fn offered(f: &Frame) -> Result<Authenticator> {
    let secret = f
        .recall(OFFERED_SECRET)
        .unwrap_or_else(|| Authenticator::random().to_hex());
    f.remember(OFFERED_SECRET, &secret);
    Authenticator::from_hex(&secret)
}

#[post("/settings/two-step")]
pub async fn turn_on(
    press: Press,
    me: Viewer,
    Form(sent): Form<Proofs>,
    limits: Data<Limits>,
) -> PageResult {
    let (id, session) = (me.id, me.session);
    let attempt = async {
        press.refuse_repeat().await?;
        let proof = Proof::check(&press, &me, &sent.password, "password", &limits).await?;
        let (authenticator, seed) = (offered(&press)?, press.secret());
        let turned_on = press.write(move |tx| {
            diner::ensure_active(tx, id)?;
            proof.spend(tx)?;
            two_step::turn_on(tx, id, &authenticator, &sent.code)?;
            recovery_codes::replace(tx, id, &seed)?;
            sessions::end_others(tx, id, session)?;
            Ok(showing_codes("notice-two-step-on"))
        });
        turned_on.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &me, &press.store, problems).await
        })
        .await
}

#[post("/settings/two-step/{change:codes|off}")]
pub async fn alter(
    press: Press,
    me: Viewer,
    Form(sent): Form<Proofs>,
    change: Path<Change>,
    limits: Data<Limits>,
) -> PageResult {
    let id = me.id;
    let attempt = async {
        press.refuse_repeat().await?;
        let proof = Proof::check(&press, &me, &sent.password, "password", &limits).await?;
        let (guess, seed) = (
            Guess::count(&press.store, id, &sent.code).await?,
            press.secret(),
        );
        let changed = press.write(move |tx| {
            proof.spend(tx)?;
            guess.spend(tx)?;
            match *change {
                Change::Codes => recovery_codes::replace(tx, id, &seed)
                    .map(|()| showing_codes("notice-new-recovery-codes")),
                Change::Off => two_step::turn_off(tx, id)
                    .map(|()| Answer::new(message("notice-two-step-off"), HERE)),
            }
        });
        changed.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &me, &press.store, problems).await
        })
        .await
}

fn showing_codes(notice: &'static str) -> Answer {
    Answer::new(message(notice), HERE).with(CookieChange::ShowSecret {
        key: CODES_SEED.to_owned(),
    })
}
