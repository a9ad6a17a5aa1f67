//! What has been reported, and what an admin may do about it.

use actix_web::web::{Path, Query};
use actix_web::{HttpResponse, get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::Error;
use crate::base::i18n::message;
use crate::base::ids::{NoteId, ReplyId};
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::{Admin, Diner, Handle, diner};
use crate::features::moderation::removals;
use crate::features::moderation::reports::{self, Report};
use crate::features::notes::photos::Photo;
use crate::features::notes::replies::{Reply, reply};
use crate::features::notes::{Note, note};
use crate::services::presses::{Answer, Press};
use crate::web::forms::ReasonForm;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const QUEUE: &str = "/admin/reports";

#[derive(Template)]
#[template(path = "moderation/queue.html")]
struct QueuePage<'a> {
    f: &'a Frame,
    page: Page<Case>,
}

struct Case {
    report: Report,
    reporter: Diner,
    diner: Diner,
    note: Option<Note>,
    /// `None` once it has been deleted.
    reply: Option<Reply>,
    /// Those that its author has removed since.
    former_photos: Vec<Photo>,
}

impl Case {
    /// The reported words as they stand now.
    fn text(&self) -> &str {
        match (&self.note, self.report.reply_id) {
            (Some(note), _) => &note.body,
            // A reply can't be edited.
            (None, Some(_)) => &self.report.quote,
            (None, None) => &self.diner.bio,
        }
    }
}

#[get("/admin/reports")]
pub async fn view(f: Frame, admin: Admin, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let (mut page, mut cases) = (reports::page(db.sql, admin.0, cursor)?, Vec::new());
        for report in std::mem::take(&mut page.items) {
            let note = note::by_id_unchecked(db.sql, report.note_id.as_slice())?.pop();
            let present = note
                .iter()
                .flat_map(|note| note.photos.file_ids())
                .collect::<Vec<_>>();
            let mut former_photos = report.photos()?.0;
            former_photos.retain(|photo| !present.contains(&photo.small.id.as_str()));
            cases.push(Case {
                reporter: diner::get(db.sql, report.reporter_id)?,
                diner: diner::get(db.sql, report.diner_id)?,
                note,
                reply: reply::by_id_unchecked(db.sql, report.reply_id.as_slice())?.pop(),
                former_photos,
                report,
            });
        }
        Ok(page.with(cases))
    });
    show(&QueuePage {
        f: &f,
        page: found.await?,
    })
}

/// Only a report lets an admin see a note that is for friends.
#[get("/admin/reports/{id}/photos/{file}.jpg")]
pub async fn serve_photo(admin: Admin, path: Path<(i64, String)>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let report = reports::find(db.sql, path.0, admin.0)?.ok_or(Error::NotFound)?;
        let mut photos = report.photos()?;
        for note in note::by_id_unchecked(db.sql, report.note_id.as_slice())? {
            photos.0.extend(note.photos.0);
        }
        photos.find(db.sql, &path.1)
    });
    found.await?.respond(&store, HttpResponse::Ok()).await
}

#[post("/admin/reports/{id}/dismiss")]
pub async fn dismiss(press: Press, admin: Admin, _: Form<NoFields>, id: Path<i64>) -> PageResult {
    let dismissed = press.write(move |tx| {
        reports::dismiss(tx, *id, admin.0)?;
        Ok(Answer::new(message("notice-report-closed"), QUEUE))
    });
    dismissed.await
}

#[post("/admin/notes/{id}/remove")]
pub async fn remove_note(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    id: Path<NoteId>,
) -> PageResult {
    let reason = sent.parse()?;
    let shown = press.shown();
    let removed = press.write(move |tx| {
        if let Some(note) = note::find_unchecked(tx.sql, *id)? {
            shown.ensure_is_still(&note.revision())?;
        }
        removals::remove_note(tx, *id, &reason, admin.actor())?;
        Ok(Answer::new(message("notice-note-gone"), QUEUE))
    });
    removed.await
}

#[post("/admin/replies/{id}/remove")]
pub async fn remove_reply(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    id: Path<ReplyId>,
) -> PageResult {
    let reason = sent.parse()?;
    let removed = press.write(move |tx| {
        removals::remove_reply(tx, *id, &reason, admin.actor())?;
        Ok(Answer::new(message("notice-reply-deleted"), QUEUE))
    });
    removed.await
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ProfileAct {
    RemoveBio,
    RemovePicture,
}

#[post("/admin/diners/{handle}/{act:remove-bio|remove-picture}")]
pub async fn remove_from_profile(
    press: Press,
    admin: Admin,
    Form(sent): Form<ReasonForm>,
    path: Path<(Handle, ProfileAct)>,
) -> PageResult {
    let (reason, (handle, act)) = (sent.parse()?, path.into_inner());
    let shown = press.shown();
    let removed = press.write(move |tx| {
        let diner = diner::requested(tx.sql, &handle)?;
        match act {
            ProfileAct::RemoveBio => {
                shown.ensure_is_still(&diner.profile_revision())?;
                removals::remove_bio(tx, &diner, &reason, admin.actor())?;
            }
            ProfileAct::RemovePicture => {
                shown.ensure_is_still(&diner.avatar_revision())?;
                removals::remove_picture(tx, &diner, &reason, admin.actor())?;
            }
        }
        Ok(Answer::new(
            message("notice-removed"),
            format!("/admin/diners/{handle}"),
        ))
    });
    removed.await
}
