//! Loading a guest list, looking it over, and erasing its names.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::guests::editing;
use crate::features::lotteries::guests::sheet::GuestSheet;
use crate::features::lotteries::rows::guest_list::{self, Guest};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::{Lottery, State, paths};
use crate::services::presses::{Answer, Press};
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, LongUpload, NoFields, PageResult, Upload, show};

/// Of a preview's guests, and of its repeats.
const MOST_PREVIEWED: usize = 20;

#[derive(Template)]
#[template(path = "lotteries/guests.html")]
struct ListPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    page: Page<Guest>,
    pasted: &'a str,
    problems: &'a Problems,
}

impl ListPage<'_> {
    fn has_names(&self) -> bool {
        self.page.items.iter().any(|guest| !guest.name.is_empty())
    }
}

#[derive(Template)]
#[template(path = "lotteries/guests_preview.html")]
struct PreviewPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    sheet: GuestSheet,
    text: String,
}

#[get("/admin/lotteries/{id}/guests")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    render(&f, &store, *id, cursor, "", &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    cursor: Cursor,
    pasted: &str,
    problems: &Problems,
) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            guest_list::lottery_of(db.sql, id)?,
            guest_list::page(db.sql, id, cursor)?,
        ))
    });
    let (lottery, page) = found.await?;
    show(&ListPage {
        f,
        lottery,
        page,
        pasted,
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListForm {
    list: String,
    #[serde(deserialize_with = "checkbox")]
    preview: bool,
}

#[post("/admin/lotteries/{id}/guests")]
pub async fn replace(
    press: Press,
    organiser: LotteryOrganiser,
    id: Path<LotteryId>,
    LongUpload(sent): LongUpload<ListForm>,
) -> PageResult {
    let id = *id;
    let attempt = async {
        let lottery = press
            .store
            .read(move |db| {
                guest_list::lottery_of(db.sql, id).and(lottery::with_open_list(db.sql, id))
            })
            .await?;
        let sheet = parse(&sent, &press.store).await?;
        if sent.fields.preview {
            return show(&PreviewPage {
                f: &press,
                lottery,
                text: sheet.to_text()?,
                sheet,
            });
        }
        let replaced = press.write(move |tx| {
            editing::replace(tx, id, &sheet.guests, organiser.actor())?;
            Ok(Answer::new(notice(&sheet), paths::guests(id)))
        });
        replaced.await
    };
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            id,
            Cursor::default(),
            &sent.fields.list,
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

/// Reads the one field that was filled in.
async fn parse(sent: &Upload<ListForm>, store: &Db) -> Result<GuestSheet> {
    let pasted = sent.fields.list.clone();
    match (sent.files("file")?.pop(), pasted.trim().is_empty()) {
        (Some(file), true) => {
            store
                .run_long(move |_| GuestSheet::parse(&file.read()?).in_field("file"))
                .await
        }
        (None, false) => {
            store
                .run_long(move |_| GuestSheet::parse(pasted.as_bytes()).in_field("list"))
                .await
        }
        _ => Err(message("problem-list-or-file")).in_field("list"),
    }
}

/// It names nobody: an answer is stored for a while, and would outlive the erasing of the names.
fn notice(sheet: &GuestSheet) -> Message {
    match sheet.repeats.first() {
        Some(repeat) => message("notice-guests-with-repeats")
            .with("guest", repeat.number.0)
            .number(sheet.repeats.len()),
        None => message("notice-guests"),
    }
}

#[post("/admin/lotteries/{id}/guests/erase")]
pub async fn erase(
    press: Press,
    organiser: LotteryOrganiser,
    _: Form<NoFields>,
    id: Path<LotteryId>,
) -> PageResult {
    let erased = press.write(move |tx| {
        editing::erase_names(tx, *id, organiser.actor())?;
        Ok(Answer::new(
            message("notice-names-erased"),
            paths::guests(*id),
        ))
    });
    erased.await
}
