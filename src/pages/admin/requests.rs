//! What an admin does for a diner who phones, so that nobody needs to take an account over.

use actix_web::post;
use actix_web::web::{Data, Path};
use serde::Deserialize;

use super::diners::{as_shown, path_of, render};
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::base::text;
use crate::features::accounts::consent::{self, ConsentSource};
use crate::features::accounts::link_letter::{LinkLetter, Topic};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Admin, Handle, email, language, membership};
use crate::services::feature::Features;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::{audit, jobs};
use crate::web::{Form, NoFields, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct ErasureForm {
    reason: String,
}

#[post("/admin/diners/{handle}/erase")]
pub async fn erase(
    press: Press,
    admin: Admin,
    Form(sent): Form<ErasureForm>,
    handle: Path<Handle>,
    features: Data<Features>,
) -> PageResult {
    let attempt = async {
        let reason = text::reason(&sent.reason).in_field("erase_reason")?;
        let (handle, shown) = (handle.clone(), press.shown());
        let erased = press.write(move |tx| {
            let id = as_shown(tx.sql, &handle, &shown)?.id();
            membership::delete_on_request(tx, **features, id, &reason, admin.actor())?;
            Ok(Answer::new(
                message("notice-erased"),
                if id == admin.0 { "/" } else { "/admin/diners" },
            ))
        });
        erased.await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, handle.clone(), "", problems).await
        })
        .await
}

#[post("/admin/diners/{handle}/stop-offers")]
pub async fn stop_offers(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
) -> PageResult {
    let (shown, words) = (press.shown(), press.t("offers-stop").to_string());
    let stopped = press.write(move |tx| {
        let diner = as_shown(tx.sql, &handle, &shown)?;
        diner.ensure_person()?;
        consent::decide(tx, diner.id(), false, &words, ConsentSource::Admin)?;
        audit::act("audit-offers-stopped")
            .on_diner(diner.id())
            .record(tx, admin.actor())?;
        Ok(Answer::new(
            message("notice-offers-stopped"),
            path_of(&handle),
        ))
    });
    stopped.await
}

/// The link is made as its letter goes, so no admin ever sees it.
#[post("/admin/diners/{handle}/mail-data")]
pub async fn mail_data(
    press: Press,
    admin: Admin,
    _: Form<NoFields>,
    handle: Path<Handle>,
    limits: Data<Limits>,
) -> PageResult {
    email::ensure_mail_is_set_up(&press.config)?;
    let shown = press.shown();
    let mailed = press.write(move |tx| {
        let diner = as_shown(tx.sql, &handle, &shown)?;
        let id = diner.id();
        let address = email::confirmed(tx.sql, &diner)?.ok_or(AccountRefusal::NoAddress)?;
        limits.spend(Limit::Mail, &address)?;
        let language = language::of(tx.sql, id)?;
        jobs::enqueue(
            tx,
            &LinkLetter {
                topic: Topic::Download,
                diner: id,
                address,
                language,
            },
        )?;
        audit::act("audit-data-mailed")
            .on_diner(id)
            .record(tx, admin.actor())?;
        Ok(Answer::new(message("notice-data-mailed"), path_of(&handle)))
    });
    mailed.await
}
