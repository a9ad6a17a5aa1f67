//! One uploaded sheet: its columns and preview, and then its import.

use std::collections::BTreeMap;

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::MEMBERS_DESK;
use crate::base::i18n::{Message, message};
use crate::data::import::cells::DateOrder;
use crate::data::import::member::Member;
use crate::data::members::importing::{self, Import};
use crate::data::members::matching::{FIELDS, Matching};
use crate::data::members::reading::{self, Preview};
use crate::data::members::sheets;
use crate::features::accounts::Admin;
use crate::services::audit;
use crate::services::presses::{Answer, Press};
use crate::store::sql::visibility::Status;
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

/// Each with its value in a form, and the catalogue key of its label.
const DATE_ORDERS: [(DateOrder, &str, &str); 3] = [
    (DateOrder::Dmy, "dmy", "order-day-first"),
    (DateOrder::Mdy, "mdy", "order-month-first"),
    (DateOrder::Ymd, "ymd", "order-year-first"),
];

#[derive(Template)]
#[template(path = "admin/member_preview.html")]
struct PreviewPage<'a> {
    f: &'a Frame,
    path: String,
    preview: Preview,
}

#[derive(Template)]
#[template(path = "admin/member_import.html")]
struct ImportPage<'a> {
    f: &'a Frame,
    import: Import,
}

/// Each field's column by number, `date_order`, `tab`, `no_header`, and `tick_12` for a yes on line 12.
#[derive(Deserialize)]
#[serde(transparent)]
struct MatchingForm(BTreeMap<String, String>);

impl MatchingForm {
    /// `None` until the admin has sent the form.
    fn parse(&self) -> Option<Matching> {
        let order = self.0.get("date_order")?;
        let place_of = |(field, _): &(&str, &str)| {
            Some((field.to_string(), self.0.get(*field)?.parse().ok()?))
        };
        Some(Matching {
            places: FIELDS.iter().filter_map(place_of).collect(),
            date_order: DATE_ORDERS
                .iter()
                .find(|(_, value, _)| value == order)
                .map(|(order, ..)| *order),
            tab: self.tab(),
            has_no_header: self.0.contains_key("no_header"),
            ticked: self
                .0
                .keys()
                .filter_map(|name| name.strip_prefix("tick_")?.parse().ok())
                .collect(),
        })
    }

    fn tab(&self) -> Option<usize> {
        self.0.get("tab")?.parse().ok()
    }
}

impl PreviewPage<'_> {
    fn place_of(&self, field: &str) -> Option<usize> {
        self.preview.matching.places.get(field).copied()
    }

    fn date_order(&self) -> &'static str {
        let chosen = DATE_ORDERS
            .iter()
            .find(|(order, ..)| Some(*order) == self.preview.matching.date_order);
        chosen.map_or("", |(_, value, _)| value)
    }

    fn columns_left_out(&self) -> Vec<usize> {
        let matched = &self.preview.matching.places;
        (0..self.preview.header.len())
            .filter(|place| !matched.values().any(|taken| taken == place))
            .collect()
    }

    /// All that would be stored of a member besides their name, each with the catalogue key of its label.
    fn details_of(&self, member: &Member) -> Vec<(&'static str, String)> {
        let (f, diner, record) = (self.f, &member.diner, member.record());
        let home = record
            .home_place_id
            .and_then(|place| self.preview.places.get(place));
        let in_words = |is_so| f.t(if is_so { "yes" } else { "no" }).to_string();
        let details = [
            ("email", diner.email.clone()),
            (
                "field-language",
                record
                    .language()
                    .map(|language| language.name().to_string()),
            ),
            ("field-number", record.number),
            ("phone", record.phone),
            ("field-home-place", home.map(|place| place.name)),
            (
                "field-offers",
                member.consent().map(|consent| in_words(consent.agrees)),
            ),
            (
                "field-stamps",
                member.stamps.map(|listed| listed.count.to_string()),
            ),
            (
                "handle",
                member.has_own_handle.then(|| diner.handle.to_string()),
            ),
            (
                "field-joined",
                diner.joined_at().map(|joined| f.date(&joined)),
            ),
            (
                "field-valid",
                self.place_of("is_valid")
                    .map(|_| in_words(diner.status() != Status::Suspended)),
            ),
            (
                "field-bio",
                (!diner.bio.is_empty()).then(|| diner.bio.clone()),
            ),
            ("field-id", diner.id().map(|id| id.to_string())),
        ];
        details
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?)))
            .collect()
    }
}

pub fn path(sheet: i64) -> String {
    format!("{}/sheets/{sheet}", MEMBERS_DESK)
}

#[get("/admin/members/sheets/{id}")]
pub async fn view(
    f: Frame,
    _: Admin,
    id: Path<i64>,
    Query(sent): Query<MatchingForm>,
    store: Db,
) -> PageResult {
    let (id, zone) = (*id, f.site.zone.clone());
    if let Some(import) = store.read(move |db| importing::find(db.sql, id)).await? {
        return show(&ImportPage { f: &f, import });
    }
    let preview = store.run_long(move |store| {
        let uploaded = store.read_blocking(|db| sheets::load(db.sql, id))?;
        reading::preview(
            store,
            &uploaded,
            sent.tab(),
            sent.parse().map(Matching::unticked),
            &zone,
        )
    });
    show(&PreviewPage {
        f: &f,
        path: path(id),
        preview: preview.await?,
    })
}

#[post("/admin/members/sheets/{id}/import")]
pub async fn start(
    press: Press,
    admin: Admin,
    Form(sent): Form<MatchingForm>,
    id: Path<i64>,
) -> PageResult {
    let matching = sent.parse().unwrap_or_default();
    let started = press.write(move |tx| {
        importing::start(tx, *id, &matching, admin.actor())?;
        Ok(Answer::wordless(path(*id)))
    });
    started.await
}

#[post("/admin/members/sheets/{id}/discard")]
pub async fn discard(press: Press, admin: Admin, _: Form<NoFields>, id: Path<i64>) -> PageResult {
    let discarded = press.write(move |tx| {
        if importing::find(tx.sql, *id)?.is_some() {
            return Ok(Answer::new(message("notice-sheet-in-use"), path(*id)));
        }
        if sheets::delete(tx, *id)? > 0 {
            audit::act("audit-sheet-discarded").record(tx, admin.actor())?;
        }
        Ok(Answer::new(message("notice-sheet-discarded"), MEMBERS_DESK))
    });
    discarded.await
}
