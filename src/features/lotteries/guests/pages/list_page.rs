//! Loading a guest list, looking it over, and erasing its names.

use std::collections::BTreeMap;

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use encoding_rs::Encoding;
use serde::Deserialize;

use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::base::sheets;
use crate::base::sheets::layout::Layout;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::guests::columns::{Columns, LABELS, Matching};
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
const LONGEST_HEADER: usize = 30;

#[derive(Template)]
#[template(path = "lotteries/guests.html")]
struct ListPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    page: Page<Guest>,
    sent: &'a ListForm,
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
    preview: Preview,
    has_no_header: bool,
}

struct Preview {
    layout: Layout,
    places: BTreeMap<String, usize>,
    /// The sheet as it came, unless it is too long to send again.
    source: Option<String>,
    /// The guests and their text, once it is known which column has the names.
    list: Option<(GuestSheet, String)>,
}

impl Preview {
    fn of(columns: Columns) -> anyhow::Result<Self> {
        let source = columns.to_text()?;
        let mut list = None;
        if columns.has_names() || source.is_none() {
            let sheet = GuestSheet::read(&columns)?;
            let text = sheet.to_text()?;
            list = Some((sheet, text));
        }
        Ok(Self {
            places: columns.places(),
            layout: columns.layout,
            source,
            list,
        })
    }

    fn ignored_columns(&self) -> Vec<String> {
        let names = self.layout.ignored_columns().take(MOST_PREVIEWED);
        names
            .map(|name| name.chars().take(LONGEST_HEADER).collect())
            .collect()
    }
}

#[get("/admin/lotteries/{id}/guests")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    id: Path<LotteryId>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    render(
        &f,
        &store,
        *id,
        cursor,
        &ListForm::default(),
        &Problems::default(),
    )
    .await
}

async fn render(
    f: &Frame,
    store: &Db,
    id: LotteryId,
    cursor: Cursor,
    sent: &ListForm,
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
        sent,
        problems,
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListForm {
    list: String,
    #[serde(deserialize_with = "checkbox")]
    preview: bool,
    /// Of the file. Empty for Unicode.
    encoding: String,
    /// Then the fields below say how to read the list, each column by its place from 0.
    #[serde(deserialize_with = "checkbox")]
    matched: bool,
    #[serde(deserialize_with = "checkbox")]
    no_header: bool,
    name: String,
    first_name: String,
    last_name: String,
    table: String,
    chances: String,
}

impl ListForm {
    fn matching(&self) -> Option<Matching> {
        let chosen = [
            ("name", &self.name),
            ("first_name", &self.first_name),
            ("last_name", &self.last_name),
            ("table", &self.table),
            ("chances", &self.chances),
        ];
        let place_of =
            |(field, place): (&str, &String)| Some((field.to_owned(), place.parse().ok()?));
        self.matched.then(|| Matching {
            places: chosen.into_iter().filter_map(place_of).collect(),
            has_no_header: self.no_header,
        })
    }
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
        if sent.fields.preview {
            return show(&PreviewPage {
                f: &press,
                lottery,
                preview: read(&sent, &press.store, Preview::of).await?,
                has_no_header: sent.fields.no_header,
            });
        }
        let sheet = read(&sent, &press.store, |columns| GuestSheet::read(&columns)).await?;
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
            &sent.fields,
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

/// Reads the one field that was filled in.
async fn read<T: Send + 'static>(
    sent: &Upload<ListForm>,
    store: &Db,
    reader: fn(Columns) -> anyhow::Result<T>,
) -> Result<T> {
    let (file, pasted) = (sent.files("file")?.pop(), sent.fields.list.clone());
    if file.is_some() != pasted.trim().is_empty() {
        return Err(message("problem-list-or-file")).in_field("list");
    }
    let matching = sent.fields.matching();
    let encoding = Encoding::for_label_no_replacement(sent.fields.encoding.as_bytes());
    let reading = store.run_long(move |_| {
        let (field, columns) = match file {
            Some(file) => ("file", Columns::open(&file.read()?, encoding, matching)),
            None => ("list", Columns::open(pasted.as_bytes(), None, matching)),
        };
        columns
            .and_then(reader)
            .map_err(|error| sheets::as_problem(field, error))
    });
    reading.await
}

/// It names nobody: an answer is stored for a while, and would outlive the erasing of the names.
fn notice(sheet: &GuestSheet) -> Message {
    match sheet.repeats.first() {
        Some(repeat) => message("notice-guests-with-repeats")
            .with("guest", repeat.number.0)
            .number(sheet.repeats.len()),
        None if sheet.skipped > 0 => message("notice-guests-with-skipped").number(sheet.skipped),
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
