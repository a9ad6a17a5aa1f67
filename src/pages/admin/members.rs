//! The members' desk: a sheet comes in, and invitations go out.

use actix_web::web::Bytes;
use actix_web::{get, post};
use askama::Template;
use futures_util::{StreamExt, stream};
use serde::Deserialize;

use super::{MEMBERS_DESK, member_sheet};
use crate::base::error::{Error, InField, Problems};
use crate::base::i18n::{Language, message};
use crate::base::ids::DinerId;
use crate::base::sheets::ENCODINGS;
use crate::base::spreadsheet;
use crate::data::export::{self, LINK_COLUMNS, ROWS_AT_ONCE};
use crate::data::members::importing::{self, Import};
use crate::data::members::listing;
use crate::data::members::reading;
use crate::data::members::sheets::Uploaded;
use crate::features::accounts::mailing::{self, Mailing, PACES, Tally};
use crate::features::accounts::{Admin, email, invitations};
use crate::services::presses::{Answer, Press};
use crate::services::{audit, jobs};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, NoFields, PageResult, Upload, download, in_parts, show};

#[derive(Template)]
#[template(path = "admin/members.html")]
struct DeskPage<'a> {
    f: &'a Frame,
    tally: Tally,
    mailing: Option<Mailing>,
    imports: Vec<Import>,
    encoding: String,
    problems: &'a Problems,
}

#[get("/admin/members")]
pub async fn view(f: Frame, _: Admin, store: Db) -> PageResult {
    render(&f, &store, "", &Problems::default()).await
}

async fn render(f: &Frame, store: &Db, encoding: &str, problems: &Problems) -> PageResult {
    let found = store.read(|db| {
        Ok((
            mailing::tally(db.sql)?,
            jobs::waiting(db.sql)?,
            importing::latest(db.sql)?,
        ))
    });
    let (tally, mailing, imports) = found.await?;
    show(&DeskPage {
        f,
        tally,
        mailing,
        imports,
        encoding: encoding.to_owned(),
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct SheetForm {
    encoding: String,
}

#[post("/admin/members")]
pub async fn upload(press: Press, _: Admin, sent: Upload<SheetForm>) -> PageResult {
    let encoding = ENCODINGS
        .map(|(label, _)| label)
        .into_iter()
        .find(|label| *label == sent.fields.encoding)
        .unwrap_or_default();
    let attempt = async {
        let file = sent
            .files("file")?
            .pop()
            .ok_or(message("problem-no-sheet"))
            .in_field("file")?;
        let checked = press.store.run_long(move |_| {
            let uploaded = Uploaded {
                encoding: encoding.to_owned(),
                file: file.read()?,
            };
            reading::check(&uploaded).map(|()| uploaded)
        });
        let uploaded = checked.await?;
        press
            .write(move |tx| Ok(Answer::wordless(member_sheet::path(uploaded.save(tx)?))))
            .await
    };
    press
        .try_form(attempt, async |problems| {
            render(&press, &press.store, encoding, problems).await
        })
        .await
}

#[get("/admin/members.csv")]
pub async fn download_all(admin: Admin, store: Db) -> PageResult {
    store
        .write(move |tx| audit::act("audit-members-exported").record(tx, admin.actor()))
        .await?;
    let rows = in_parts(
        store,
        spreadsheet::header(&listing::COLUMNS)?,
        DinerId(0),
        export::diner_rows,
    );
    Ok(download("members.csv", spreadsheet::CONTENT_TYPE).streaming(rows))
}

/// Each download makes new links and leaves the earlier ones working, so a second press does no harm.
#[post("/admin/members/links")]
pub async fn download_links(f: Frame, admin: Admin, _: Form<NoFields>, store: Db) -> PageResult {
    store
        .write(move |tx| audit::act("audit-invitation-links").record(tx, admin.actor()))
        .await?;
    let origin = f.config.origin();
    let rows = stream::try_unfold(DinerId(0), move |after| {
        let (store, origin) = (store.clone(), origin.clone());
        async move {
            let rows = store.write(move |tx| {
                let issued = invitations::issue_links(tx, admin.0, after, ROWS_AT_ONCE)?;
                export::link_rows(tx.sql, issued, &origin)
            });
            rows.await
        }
    });
    let sheet = stream::iter([spreadsheet::header(&LINK_COLUMNS)]).chain(rows);
    Ok(download("invitations.csv", spreadsheet::CONTENT_TYPE)
        .streaming(sheet.map(|part| part.map(Bytes::from))))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MailForm {
    per_hour: Option<u32>,
    language: Option<Language>,
    #[serde(deserialize_with = "checkbox")]
    remind: bool,
}

#[post("/admin/members/mail")]
pub async fn mail(press: Press, admin: Admin, Form(sent): Form<MailForm>) -> PageResult {
    email::ensure_mail_is_set_up(&press.config)?;
    let per_hour = sent.per_hour.unwrap_or(PACES[0]);
    if !PACES.contains(&per_hour) {
        return Err(Error::Malformed);
    }
    let mailing = Mailing {
        per_hour,
        language: sent.language.unwrap_or(press.site.choices.usual_language()),
        is_reminder: sent.remind,
        after: DinerId(0),
    };
    let started = press.write(move |tx| {
        mailing::start(tx, &mailing, admin.actor())?;
        Ok(Answer::new(message("notice-mailing-started"), MEMBERS_DESK))
    });
    started.await
}

#[post("/admin/members/stop-mail")]
pub async fn stop_mail(press: Press, admin: Admin, _: Form<NoFields>) -> PageResult {
    let stopped = press.write(move |tx| {
        mailing::stop(tx, admin.actor())?;
        Ok(Answer::new(message("notice-mailing-stopped"), MEMBERS_DESK))
    });
    stopped.await
}
