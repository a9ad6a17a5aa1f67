//! Whether mail gets out.

use std::time::Duration;

use actix_web::web::{Data, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Error, InField, Problems};
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::base::secrets;
use crate::features::accounts::summary::Summaries;
use crate::features::accounts::{Admin, email};
use crate::services::mail::failures::{self, Failure};
use crate::services::mail::pace;
use crate::services::mail::{self, Letter, Mailer};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::{audit, jobs};
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Form, Frame, PageResult, show};

const HERE: &str = "/admin/mail";
/// Someone is waiting for the answer.
const TEST_PATIENCE: Duration = Duration::from_secs(15);

#[derive(Template)]
#[template(path = "admin/mail.html")]
struct MailPage<'a> {
    f: &'a Frame,
    failures: Page<Failure>,
    waiting_jobs: Vec<i64>,
    summaries: Summaries,
    per_hour: u32,
    address: &'a str,
    problems: &'a Problems,
}

impl MailPage<'_> {
    fn offers_to_resend(&self, failure: &Failure) -> bool {
        mail::is_set_up(&self.f.config)
            && failure.can_be_resent()
            && !self.waiting_jobs.contains(&failure.job_id)
    }

    /// The newest letter that "Send all" would send, if this page has several to send.
    fn newest_of_several(&self) -> Option<i64> {
        let failures = self.failures.items.iter();
        let mut offered = failures.filter(|failure| self.offers_to_resend(failure));
        let newest = offered.next()?;
        offered.next().map(|_| newest.job_id)
    }
}

#[get("/admin/mail")]
pub async fn view(f: Frame, _: Admin, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    render(&f, &store, cursor, "", &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    cursor: Cursor,
    address: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        let page = failures::page(db.sql, cursor)?;
        let (ids, diners): (Vec<_>, Vec<_>) = page
            .items
            .iter()
            .map(|failure| (failure.job_id, failure.diner_id))
            .unzip();
        Ok((
            page,
            jobs::waiting_among(db.sql, &ids)?,
            Summaries::load_for(Audience::Admins, db.sql, diners)?,
            pace::per_hour(db.sql)?,
        ))
    });
    let (failures, waiting_jobs, summaries, per_hour) = found.await?;
    show(&MailPage {
        f,
        failures,
        waiting_jobs,
        summaries,
        per_hour,
        address,
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TestForm {
    email: String,
}

#[post("/admin/mail/test")]
pub async fn send_test(
    press: Press,
    admin: Admin,
    Form(sent): Form<TestForm>,
    limits: Data<Limits>,
) -> PageResult {
    let attempt = async {
        email::ensure_mail_is_set_up(&press.config)?;
        let address = email::parse(&sent.email).in_field("email")?;
        press.refuse_repeat().await?;
        limits.spend(Limit::Account, admin.0)?;
        let subject = message("mail-test-subject").with("site", &press.site.name);
        let letter = Letter::new(
            admin.0,
            &address,
            press.language,
            subject,
            message("mail-test-body").with("url", press.url(HERE)),
        );
        let mailer = Mailer::of(&press.config, &press.site)?.with_patience(TEST_PATIENCE);
        let refused =
            |cause| Error::invalid("email", message("problem-test-letter").with("cause", cause));
        press
            .store
            .run_long(move |_| mailer.send(&letter, &secrets::token()).map_err(refused))
            .await?;
        press
            .write(move |tx| {
                audit::act("audit-test-letter").record(tx, admin.actor())?;
                Ok(Answer::new(message("notice-test-letter"), HERE))
            })
            .await
    };
    press
        .try_form(attempt, async |problems| {
            render(
                &press,
                &press.store,
                Cursor::default(),
                &sent.email,
                problems,
            )
            .await
        })
        .await
}

/// The ids of the first and the last letter's jobs.
#[derive(Deserialize)]
struct Resending {
    #[serde(default)]
    first: i64,
    last: i64,
}

#[post("/admin/mail/resend")]
pub async fn resend(press: Press, admin: Admin, Form(sent): Form<Resending>) -> PageResult {
    email::ensure_mail_is_set_up(&press.config)?;
    let resent = press.write(move |tx| {
        let count = failures::resend(tx, sent.first..=sent.last)?;
        if count == 0 {
            return Ok(Answer::new(message("notice-nothing-to-resend"), HERE));
        }
        audit::act("audit-mail-resent")
            .because(&count.to_string())
            .record(tx, admin.actor())?;
        Ok(Answer::new(message("notice-resent").number(count), HERE))
    });
    resent.await
}

#[derive(Deserialize)]
struct PaceForm {
    per_hour: u32,
}

#[post("/admin/mail/pace")]
pub async fn set_pace(press: Press, admin: Admin, Form(sent): Form<PaceForm>) -> PageResult {
    let saved = press.write(move |tx| {
        pace::set(tx, sent.per_hour, admin.actor())?;
        Ok(Answer::new(message("notice-pace-set"), HERE))
    });
    saved.await
}
