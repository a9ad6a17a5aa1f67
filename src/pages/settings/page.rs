//! The settings page, which each of its forms comes back to.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;

use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::Viewer;
use crate::features::accounts::sessions::{self, Session};
use crate::features::accounts::summary::DinerSummary;
use crate::features::follows::blocks;
use crate::web::{Db, Frame, PageResult, show, show_form};

#[derive(Template)]
#[template(path = "settings/settings.html")]
struct SettingsPage<'a> {
    f: &'a Frame,
    me: &'a Viewer,
    typed: Typed<'a>,
    sessions: Vec<Session>,
    problems: &'a Problems,
}

/// What stands in the fields: the stored values, or those that came back with a problem.
pub struct Typed<'a> {
    pub name: &'a str,
    pub bio: &'a str,
    pub email: &'a str,
}

impl<'a> Typed<'a> {
    pub fn stored(Viewer { diner, .. }: &'a Viewer) -> Self {
        Self { name: &diner.summary.name, bio: &diner.bio, email: diner.email.as_deref().unwrap_or_default() }
    }
}

#[get("/settings")]
pub async fn view(f: Frame, me: Viewer, store: Db) -> PageResult {
    render(&f, &me, Typed::stored(&me), &Problems::default(), &store).await
}

/// Confirms a change with the key that it gave, or shows the page again with its problems.
pub async fn conclude(
    f: &Frame,
    me: &Viewer,
    typed: Typed<'_>,
    outcome: Result<&'static str>,
    store: &Db,
) -> PageResult {
    match outcome {
        Ok(notice) => f.confirm(message(notice), "/settings"),
        Err(error) => render(f, me, typed, &error.into_problems()?, store).await,
    }
}

async fn render(f: &Frame, me: &Viewer, typed: Typed<'_>, problems: &Problems, store: &Db) -> PageResult {
    let id = me.id;
    let sessions = store.read(move |db| Ok(sessions::of_diner(db, id)?)).await?;
    show_form(&SettingsPage { f, me, typed, sessions, problems }, problems)
}

#[derive(Template)]
#[template(path = "settings/blocked.html")]
struct BlockedPage<'a> {
    f: &'a Frame,
    summaries: Page<DinerSummary>,
}

#[get("/settings/blocks")]
pub async fn view_blocks(f: Frame, me: Viewer, Query(cursor): Query<Cursor>, store: Db) -> PageResult {
    show(&BlockedPage {
        f: &f,
        summaries: store.read(move |db| Ok(blocks::page(db.sql, me.id, cursor)?)).await?,
    })
}
