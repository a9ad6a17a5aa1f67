//! Reporting a note, a reply or a diner.

use actix_web::web::{Data, Path};
use actix_web::{get, post};
use askama::Template;

use crate::base::error::Problems;
use crate::base::i18n::message;
use crate::base::ids::{DinerId, NoteId, ReplyId};
use crate::features::accounts::{Handle, Viewer, roles};
use crate::features::moderation::reports::{self, Subject, Target};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "moderation/report.html")]
struct ReportPage<'a> {
    f: &'a Frame,
    subject: Subject,
    is_only_admin: bool,
    reason: &'a str,
    problems: &'a Problems,
}

#[get("/notes/{id}/report")]
pub async fn form_for_note(f: Frame, me: Viewer, id: Path<NoteId>, store: Db) -> PageResult {
    form(
        &f,
        &store,
        me.id,
        Target::Note(*id),
        "",
        &Problems::default(),
    )
    .await
}

#[get("/replies/{id}/report")]
pub async fn form_for_reply(f: Frame, me: Viewer, id: Path<ReplyId>, store: Db) -> PageResult {
    form(
        &f,
        &store,
        me.id,
        Target::Reply(*id),
        "",
        &Problems::default(),
    )
    .await
}

#[get("/diners/{handle}/report")]
pub async fn form_for_diner(f: Frame, me: Viewer, handle: Path<Handle>, store: Db) -> PageResult {
    form(
        &f,
        &store,
        me.id,
        Target::Diner(handle.into_inner()),
        "",
        &Problems::default(),
    )
    .await
}

#[post("/notes/{id}/report")]
pub async fn report_note(
    press: Press,
    me: Viewer,
    Form(sent): Form<ReasonForm>,
    id: Path<NoteId>,
    limits: Data<Limits>,
) -> PageResult {
    report(&press, me.id, Target::Note(*id), &sent, &limits).await
}

#[post("/replies/{id}/report")]
pub async fn report_reply(
    press: Press,
    me: Viewer,
    Form(sent): Form<ReasonForm>,
    id: Path<ReplyId>,
    limits: Data<Limits>,
) -> PageResult {
    report(&press, me.id, Target::Reply(*id), &sent, &limits).await
}

#[post("/diners/{handle}/report")]
pub async fn report_diner(
    press: Press,
    me: Viewer,
    Form(sent): Form<ReasonForm>,
    handle: Path<Handle>,
    limits: Data<Limits>,
) -> PageResult {
    report(
        &press,
        me.id,
        Target::Diner(handle.into_inner()),
        &sent,
        &limits,
    )
    .await
}

async fn form(
    f: &Frame,
    store: &Db,
    me: DinerId,
    target: Target,
    reason: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| Ok((target.find(db.sql, me)?, roles::active_admins(db.sql)?)));
    let (subject, admins) = found.await?;
    show(&ReportPage {
        f,
        is_only_admin: admins == [subject.diner.id],
        subject,
        reason,
        problems,
    })
}

async fn report(
    press: &Press,
    me: DinerId,
    target: Target,
    sent: &ReasonForm,
    limits: &Limits,
) -> PageResult {
    let attempt = async {
        let (reason, target) = (sent.parse()?, target.clone());
        limits.spend(Limit::Report, me)?;
        let reported = press.write(move |tx| {
            let subject = target.find(tx.sql, me)?;
            reports::file(tx, me, &subject, &reason)?;
            Ok(Answer::new(message("notice-reported"), subject.path()))
        });
        reported.await
    };
    press
        .try_form(attempt, async |problems| {
            form(
                press,
                &press.store,
                me,
                target.clone(),
                &sent.reason,
                problems,
            )
            .await
        })
        .await
}
