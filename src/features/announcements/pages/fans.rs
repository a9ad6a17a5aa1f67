//! What a fan does: follow an announcement's link, or mute its place.

use actix_web::guard::GuardContext;
use actix_web::web::{Data, Path, Query};
use actix_web::{get, post};
use serde::Deserialize;

use crate::base::error::Error;
use crate::base::i18n::message;
use crate::base::ids::NoteId;
use crate::features::accounts::{Handle, Viewer, diner};
use crate::features::announcements::marks::Mark;
use crate::features::announcements::{announcing, mutes};
use crate::features::notes::note;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::services::signing::{Recipient, Use};
use crate::web::{Db, Form, NoFields, PageResult, see_other};

#[derive(Deserialize)]
struct Link {
    /// In a letter, whose reader may not be signed in.
    #[serde(default)]
    fan: String,
}

fn is_from_announcement(request: &GuardContext) -> bool {
    request
        .head()
        .uri
        .query()
        .is_some_and(|query| query.split('&').any(|field| field == "from=announcement"))
}

/// It leads on to the note's plain address, which can be shared.
#[get("/notes/{id}", guard = "is_from_announcement")]
pub async fn open(
    me: Option<Viewer>,
    id: Path<NoteId>,
    Query(link): Query<Link>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    let id = *id;
    let mailed = store
        .read(move |db| Ok(Recipient::of_token(db.sql, &link.fan, Use::CountOpening).ok()))
        .await?;
    let mailed = mailed.filter(|recipient| recipient.note == Some(id));
    if let Some(fan) = mailed
        .map(|recipient| recipient.diner)
        .or(me.map(|me| me.id))
        && limits.spend(Limit::Like, fan).is_ok()
        && let Err(error) = store
            .write(move |tx| announcing::count_in(tx, fan, id, Mark::Opened))
            .await
    {
        tracing::warn!("an announcement's link is followed without being counted: {error}");
    }
    Ok(see_other(&note::path(id)))
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Muting {
    Mute,
    Unmute,
}

#[post("/diners/{handle}/{button:mute|unmute}")]
pub async fn set_muted(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    path: Path<(Handle, Muting)>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let (handle, button) = path.into_inner();
    let pressed = press.write(move |tx| {
        diner::ensure_active(tx, me.id)?;
        let place = diner::visible(tx.sql, &handle)?.summary;
        if !place.is_place {
            return Err(Error::NotFound);
        }
        mutes::set(tx, me.id, place.id, button == Muting::Mute)?;
        let notice = match button {
            Muting::Mute => "notice-muted",
            Muting::Unmute => "notice-unmuted",
        };
        Ok(Answer::new(
            message(notice).with("name", place.name),
            format!("/settings/news#place-{}", place.id),
        ))
    });
    pressed.await
}
