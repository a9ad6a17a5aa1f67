//! The settings page, which each of its forms comes back to.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;

use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::sessions::{self, Session};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, Viewer, links, password, profile, two_step};
use crate::features::follows::{blocks, graph};
use crate::services::presses::{Answer, Press};
use crate::store::Reader;
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "settings/settings.html")]
struct SettingsPage<'a> {
    f: &'a Frame,
    me: &'a Viewer,
    typed: Typed<'a>,
    account: Account,
    problems: &'a Problems,
}

/// What the page shows besides the viewer's own row.
struct Account {
    sessions: Vec<Session>,
    /// An address that waits for its link to be opened.
    pending_email: Option<String>,
    has_password: bool,
    may_change_handle: bool,
    has_two_step: bool,
}

impl Account {
    fn load(db: &mut Reader, id: DinerId, is_organiser: bool) -> Result<Self> {
        let mut sessions = sessions::of_diner(db, id)?;
        if is_organiser {
            sessions.retain(|session| !session.term.is_too_old_for_an_organiser(db.now));
        }
        Ok(Self {
            sessions,
            pending_email: links::pending_email(db.sql, db.now, id)?,
            has_password: password::hash_of(db.sql, id)?.is_some(),
            may_change_handle: profile::may_change_handle(db.sql, id)?,
            has_two_step: two_step::is_on(db.sql, id)?,
        })
    }
}

/// What stands in the fields: the stored values, or those that came back with a problem.
pub struct Typed<'a> {
    pub handle: &'a str,
    pub name: &'a str,
    pub bio: &'a str,
    pub email: &'a str,
}

impl<'a> Typed<'a> {
    pub fn stored(Viewer { diner, .. }: &'a Viewer) -> Self {
        Self {
            handle: &diner.summary.handle,
            name: &diner.summary.name,
            bio: &diner.bio,
            email: diner.email.as_deref().unwrap_or_default(),
        }
    }
}

#[get("/settings")]
pub async fn view(f: Frame, me: Viewer, store: Db) -> PageResult {
    render(&f, &me, Typed::stored(&me), &Problems::default(), &store).await
}

/// Tries one of the page's forms, and shows the page again if it fails.
pub async fn try_form(
    press: &Press,
    me: &Viewer,
    typed: Typed<'_>,
    attempt: impl Future<Output = PageResult>,
) -> PageResult {
    press
        .try_form(attempt, async |problems| {
            render(press, me, typed, problems, &press.store).await
        })
        .await
}

pub fn saved(notice: &'static str) -> Answer {
    Answer::new(message(notice), "/settings")
}

async fn render(
    f: &Frame,
    me: &Viewer,
    typed: Typed<'_>,
    problems: &Problems,
    store: &Db,
) -> PageResult {
    let (id, is_organiser) = (
        me.id,
        f.masthead().is_some_and(|masthead| masthead.is_organiser),
    );
    let account = store
        .read(move |db| Account::load(db, id, is_organiser))
        .await?;
    show(&SettingsPage {
        f,
        me,
        typed,
        account,
        problems,
    })
}

#[derive(Template)]
#[template(path = "settings/blocked.html")]
struct BlockedPage<'a> {
    f: &'a Frame,
    blocked: Page<Diner>,
    suspended_followees: Vec<DinerSummary>,
}

#[get("/settings/blocks")]
pub async fn view_blocks(
    f: Frame,
    me: Viewer,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            blocks::page(db.sql, me.id, cursor)?,
            graph::suspended_followees(db.sql, me.id)?,
        ))
    });
    let (blocked, suspended_followees) = found.await?;
    show(&BlockedPage {
        f: &f,
        blocked,
        suspended_followees,
    })
}
