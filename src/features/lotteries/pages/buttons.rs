//! A diner's buttons on a lottery.

use actix_web::post;
use actix_web::web::{Data, Path};
use serde::Deserialize;

use super::lottery_page::{self, Typed};
use crate::base::error::{Error, InField, Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::pages::code_request::CodeForm;
use crate::features::accounts::pages::proof::Proof;
use crate::features::accounts::{Viewer, confirmation, email};
use crate::features::lotteries::enter::entering::{self, Entered, EntryRequest};
use crate::features::lotteries::enter::withdrawing;
use crate::features::lotteries::paths;
use crate::features::lotteries::rows::{entries, lottery};
use crate::services::feature::Features;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::resumable::{Resumable, Sender, USUAL_WAIT};
use crate::services::{intents, mail};
use crate::store::Tx;
use crate::store::sql::batch::Batch;
use crate::web::forms::checkbox;
use crate::web::{Form, NoFields, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct EntryForm {
    code: String,
    #[serde(deserialize_with = "checkbox")]
    follow: bool,
    #[serde(deserialize_with = "checkbox")]
    follow_host: bool,
    from: String,
    #[serde(deserialize_with = "checkbox")]
    shares_address: bool,
    /// These three are a guest's.
    email: Option<String>,
    name: String,
    #[serde(deserialize_with = "checkbox")]
    offers: bool,
}

pub const ENTER: Resumable = Resumable {
    before: "/lotteries/",
    after: "/enter",
    fields: &["code", "follow", "follow_host", "from", "shares_address"],
    wait: USUAL_WAIT,
    describe: |db, id, _| {
        let lottery = lottery::published(db.sql, parse_id(id)?)?;
        Ok(message("intent-enter").with("title", lottery.plan.title))
    },
    perform: |tx, me, id, fields, sender| {
        let request = fields
            .deserialize::<EntryForm>()?
            .into_request(parse_id(id)?, me, sender);
        Ok(answer_entry(&request, request.run_alone(tx)?))
    },
};

fn parse_id(text: &str) -> Result<LotteryId> {
    text.parse().map(LotteryId).map_err(|_| Error::NotFound)
}

impl EntryForm {
    fn into_request(self, lottery: LotteryId, me: DinerId, sender: &Sender) -> EntryRequest {
        EntryRequest {
            lottery,
            me,
            code: self.code,
            will_follow: self.follow,
            follows_host: self.follow_host,
            from: self.from,
            shares_address: self.shares_address,
            browser_mark: Some(sender.browser_mark.clone()),

            agreement: sender.agreement.clone(),
        }
    }
}

fn answer_entry(request: &EntryRequest, entered: Entered) -> Answer {
    let notice = match entered {
        Entered::New => message("notice-entered"),
        Entered::Already => message("notice-already-entered"),
        Entered::AnotherChance(chances) => message("notice-another-chance").number(chances),
    };
    Answer::new(notice, paths::lottery(request.lottery))
}

#[post("/lotteries/{id}/enter")]
pub async fn enter(
    press: Press,
    me: Option<Viewer>,
    sent: Result<Form<EntryForm>>,
    id: Path<LotteryId>,
    features: Data<Features>,
    limits: Data<Limits>,
) -> PageResult {
    let has_address = sent.as_ref().is_ok_and(|Form(sent)| sent.email.is_some());
    if me.is_none() && !(has_address && mail::is_set_up(&press.config)) {
        return Err(Error::SignInFirst);
    }
    if let Some(me) = &me {
        limits.spend(Limit::Enter, me.id)?;
    }
    let (id, Form(sent)) = (*id, sent?);
    let typed = Typed {
        code: sent.code.clone(),
        from: sent.from.clone(),
        guest: CodeForm {
            email: sent.email.clone().unwrap_or_default(),
            name: sent.name.clone(),
            offers: sent.offers,
        },
        declines_host: !sent.follow_host,
        ..Typed::default()
    };
    let attempt = async {
        let Some(me) = &me else {
            intents::keep(&press, **features, press.now);
            let may_enter =
                move |tx: &mut Tx| entering::ensure_anyone_may_enter(tx, id, &sent.code);
            return typed.guest.send(&press, &limits, may_enter).await;
        };
        let request = sent.into_request(id, me.id, &Sender::of(&press));
        press.write_with_others(request, answer_entry).await
    };
    let show_again = async |problems: &Problems| {
        lottery_page::render(
            &press,
            &press.store,
            id,
            me.clone(),
            typed.clone(),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

#[post("/lotteries/{id}/withdraw")]
pub async fn withdraw(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Enter, me.id)?;
    let withdrawn = press.write(move |tx| {
        withdrawing::withdraw(tx, *id, me.id)?;
        Ok(Answer::new(
            message("notice-withdrawn"),
            paths::lottery(*id),
        ))
    });
    withdrawn.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MailForm {
    #[serde(deserialize_with = "checkbox")]
    wants_mail: bool,
    /// Only from a diner who has no confirmed address yet.
    email: Option<String>,
    password: String,
}

#[post("/lotteries/{id}/mail")]
pub async fn ask_for_mail(
    press: Press,
    me: Viewer,
    Form(sent): Form<MailForm>,
    id: Path<LotteryId>,
    limits: Data<Limits>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        limits.spend(Limit::Enter, me.id)?;
        let typed = sent
            .email
            .as_ref()
            .filter(|_| me.diner.email.is_none() && mail::is_set_up(&press.config));
        let address = typed
            .map(|typed| email::parse(typed).in_field("email"))
            .transpose()?;
        // The address will also get password resets.
        let proof = match address {
            Some(_) => Some(Proof::check(&press, &me, &sent.password, "password", &limits).await?),
            None => None,
        };
        let (diner, limits, config, language) = (
            me.diner.clone(),
            limits.clone(),
            press.config.clone(),
            press.language,
        );
        let asked = press.write(move |tx| {
            entries::set_wants_mail(tx, id, diner.id(), sent.wants_mail)?;
            let (Some(address), Some(proof)) = (&address, &proof) else {
                return Ok(Answer::new(message("notice-saved"), paths::lottery(id)));
            };
            proof.spend(tx)?;
            confirmation::ask_to_confirm(tx, &config, &limits, diner.id(), address, language)?;
            Ok(Answer::new(
                message("notice-confirmation-sent"),
                paths::lottery(id),
            ))
        });
        asked.await
    };
    let typed = Typed {
        email: sent.email.clone().unwrap_or_default(),
        ..Typed::default()
    };
    let show_again = async |problems: &Problems| {
        lottery_page::render(&press, &press.store, id, Some(me.clone()), typed, problems).await
    };
    press.try_form(attempt, show_again).await
}
