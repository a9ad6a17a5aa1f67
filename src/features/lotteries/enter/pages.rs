//! A diner's buttons on a lottery.

use actix_web::post;
use actix_web::web::{Data, Path, ServiceConfig};
use serde::Deserialize;

use super::entries::{self, Application};
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::accounts::{Viewer, email};
use crate::services::mail;
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult, paths};

pub fn routes(site: &mut ServiceConfig) {
    site.service((enter, withdraw, ask_for_mail));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct EntryForm {
    code: String,
    #[serde(deserialize_with = "checkbox")]
    follow: bool,
}

#[post("/lotteries/{id}/enter")]
pub async fn enter(
    f: Frame,
    me: Viewer,
    Form(sent): Form<EntryForm>,
    id: Path<LotteryId>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Enter, me.id)?;
    let (id, application) = (*id, Application { code: sent.code, will_follow: sent.follow });
    let is_new = store.write(move |tx| entries::enter(tx, id, me.id, &application)).await?;
    f.confirm(message(if is_new { "notice-entered" } else { "notice-already-entered" }), &paths::lottery(id))
}

#[post("/lotteries/{id}/withdraw")]
pub async fn withdraw(
    f: Frame,
    me: Viewer,
    _: Form<NoFields>,
    id: Path<LotteryId>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Enter, me.id)?;
    let id = *id;
    store.write(move |tx| entries::withdraw(tx, id, me.id)).await?;
    f.confirm(message("notice-withdrawn"), &paths::lottery(id))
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
    f: Frame,
    me: Viewer,
    Form(sent): Form<MailForm>,
    id: Path<LotteryId>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    limits.spend(Limit::Enter, me.id)?;
    let typed = sent.email.filter(|_| me.diner.email.is_none() && mail::is_set_up(&f.config));
    let address = typed.map(|typed| email::parse(&typed).in_field("email")).transpose()?;
    if let Some(address) = &address {
        // The address will also get password resets.
        me.check_password(&sent.password, "password", &limits, &store).await?;
        limits.spend(Limit::Mail, format!("{} {address}", me.id))?;
    }
    let notice = if address.is_some() { "notice-confirmation-sent" } else { "notice-saved" };
    let (id, config, language) = (*id, f.config.clone(), f.language);
    let asked = store.write(move |tx| {
        entries::set_wants_mail(tx, id, me.id, sent.wants_mail)?;
        address
            .iter()
            .try_for_each(|address| email::ask_to_confirm(tx, &config, &me.diner, address, language))
    });
    asked.await?;
    f.confirm(message(notice), &paths::lottery(id))
}
