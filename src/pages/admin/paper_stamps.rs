//! Adding the stamps of a diner's paper card.

use actix_web::post;
use actix_web::web::Path;
use serde::Deserialize;

use super::diners;
use crate::base::error::{InField, Problems};
use crate::base::i18n::message;
use crate::base::text;
use crate::features::accounts::{Admin, Handle, diner};
use crate::features::visits::cards::paper::{self, MOST_AT_ONCE};
use crate::services::presses::{Answer, Press};
use crate::web::{Form, PageResult};

#[derive(Default, Deserialize)]
#[serde(default)]
struct PaperCard {
    stamps: String,
    place: String,
}

#[post("/admin/diners/{handle}/stamps")]
pub async fn add(
    press: Press,
    admin: Admin,
    Form(sent): Form<PaperCard>,
    handle: Path<Handle>,
) -> PageResult {
    let attempt = async {
        let count = text::number(&sent.stamps, 1, MOST_AT_ONCE, 0).in_field("stamps")?;
        let (handle, shown) = (handle.clone(), press.shown());
        let added = press.write(move |tx| {
            let member = diners::as_shown(tx.sql, &handle, &shown)?;
            let place = diner::typed(tx.sql, &sent.place)?
                .ok_or(message("problem-on-no-card"))
                .in_field("stamps")?;
            paper::add(tx, member.id(), &place.summary, count as i16, admin.actor())?;
            Ok(Answer::new(
                message("notice-stamps-added").number(count),
                diners::path_of(&handle),
            ))
        });
        added.await
    };
    let show_again = async |problems: &Problems| {
        diners::render(&press, &press.store, handle.clone(), "", problems).await
    };
    press.try_form(attempt, show_again).await
}
