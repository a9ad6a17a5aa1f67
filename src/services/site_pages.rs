//! The terms, the privacy notice and the contact page. Every version is kept, so that an acceptance names its words.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::audit::{self, Actor};
use super::site_settings;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{acceptances, site_pages};
use crate::store::{Reader, Sql, Tx};
use crate::web::site::SitePage;
use crate::web::{Db, Frame, markdown};

pub const MAX_LENGTH: usize = 20_000;

#[derive(Queryable, Selectable)]
#[diesel(table_name = site_pages)]
pub struct Version {
    pub id: i64,
    pub page: SitePage,
    pub language: String,
    /// Markdown.
    pub body: String,
    pub created_at: Moment,
}

pub fn get(sql: &mut Sql, id: i64) -> QueryResult<Version> {
    site_pages::table
        .find(id)
        .select(Version::as_select())
        .first(sql)
}

/// Counts from 1 for each page in each language. Taking a page down makes no version.
pub fn number_of(sql: &mut Sql, version: &Version) -> QueryResult<i64> {
    site_pages::table
        .filter(site_pages::page.eq(version.page))
        .filter(site_pages::language.eq(&version.language))
        .filter(site_pages::id.le(version.id))
        .filter(site_pages::body.ne(""))
        .count()
        .get_result(sql)
}

/// In just this language. Empty if there is none.
pub fn body_of(sql: &mut Sql, page: SitePage, language: Language) -> Result<String> {
    let choices = site_settings::choices(sql)?;
    match choices
        .pages
        .get(&page)
        .and_then(|versions| versions.get(language.tag()))
    {
        Some(id) => Ok(get(sql, *id)?.body),
        None => Ok(String::new()),
    }
}

/// An empty body takes the page down in that language.
pub fn publish(
    tx: &mut Tx,
    page: SitePage,
    language: Language,
    body: &str,
    actor: Actor,
) -> Result<()> {
    if body_of(tx.sql, page, language)? == body {
        return Ok(());
    }
    let row = (
        site_pages::page.eq(page),
        site_pages::language.eq(language.tag()),
        site_pages::body.eq(body),
        site_pages::created_at.eq(tx.now),
    );
    diesel::insert_into(site_pages::table)
        .values(row)
        .execute(tx.sql)?;
    let id = tx.sql.last_insert_id()?;
    site_settings::change_choices(tx, |choices| {
        let versions = choices.pages.entry(page).or_default();
        if body.is_empty() {
            versions.remove(language.tag());
        } else {
            versions.insert(language.tag().to_owned(), id);
        }
    })?;
    audit::act("audit-site-page")
        .because(&format!("/{} ({})", page.slug(), language.tag()))
        .record(tx, actor)
}

/// For a page on which someone joins.
pub async fn terms_as_html(f: &Frame, store: &Db) -> Result<Option<String>> {
    let Some(version) = f.site.choices.version_of(SitePage::Terms, f.language) else {
        return Ok(None);
    };
    let terms = store.read(move |db| Ok(get(db.sql, version)?)).await?;
    Ok(Some(markdown::to_html(&terms.body)))
}

/// The versions that someone accepts by signing up or entering a lottery, as their request found them.
#[derive(Clone, Default)]
pub struct Agreement(Vec<i64>);

impl Agreement {
    pub fn of(f: &Frame) -> Self {
        let pages = f.site.agreements().into_iter();
        Self(
            pages
                .filter_map(|page| f.site.choices.version_of(page, f.language))
                .collect(),
        )
    }

    /// Keeps the first time that they accepted each version.
    pub fn record(&self, tx: &mut Tx, diner: DinerId) -> QueryResult<()> {
        Self::record_all(tx, [(self, diner)])
    }

    pub fn record_all<'a>(
        tx: &mut Tx,
        all: impl IntoIterator<Item = (&'a Self, DinerId)>,
    ) -> QueryResult<()> {
        let mut rows = Vec::new();
        for (Self(versions), diner) in all {
            let row = |version: &i64| {
                (
                    acceptances::diner_id.eq(diner),
                    acceptances::version_id.eq(*version),
                    acceptances::accepted_at.eq(tx.now),
                )
            };
            rows.extend(versions.iter().map(row));
        }
        store_rows!(
            tx.sql,
            diesel::insert_or_ignore_into(acceptances::table),
            rows
        )
        .map(drop)
    }
}

pub(super) fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(acceptances::table.filter(acceptances::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub(super) fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = acceptances::table
        .inner_join(site_pages::table)
        .filter(acceptances::diner_id.eq(diner));
    let rows = theirs
        .order(site_pages::id)
        .select((Version::as_select(), acceptances::accepted_at))
        .load(db.sql)?;
    let to_json = |(version, at): (Version, Moment)| json!({"page": version.page, "version": version.id, "text": version.body, "at": at.timestamp()});
    Ok(json!({"accepted": rows.into_iter().map(to_json).collect::<Value>()}))
}
