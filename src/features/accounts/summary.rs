//! What it takes to show a diner anywhere: a name, a handle and a picture.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, LazyLock};

use diesel::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::summary_cache::SummaryCache;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Audience;
use crate::store::{Reader, Sql};

static CACHE: LazyLock<SummaryCache<Arc<DinerSummary>>> = LazyLock::new(SummaryCache::new);

/// Whatever writes one of its columns must call `summary_cache::outdate`.
#[derive(Clone, Debug, Queryable, Selectable)]
#[diesel(table_name = diners)]
pub struct DinerSummary {
    pub id: DinerId,
    pub handle: String,
    pub name: String,
    pub avatar: Option<String>,
    /// An account that nobody signs in to.
    pub is_place: bool,
    /// A follow of them is a request until they approve it.
    pub approves_fans: bool,
}

impl DinerSummary {
    pub fn path(&self) -> String {
        format!("/diners/{}", self.handle)
    }

    /// Says who is signed in, since an address may be a whole family's.
    pub fn greeting(&self) -> Message {
        message("notice-signed-in-as")
            .with("name", &self.name)
            .with("handle", &self.handle)
    }

    /// The letter on a generated avatar.
    pub fn initial(&self) -> &str {
        let letter = self
            .name
            .graphemes(true)
            .find(|letter| letter.chars().any(char::is_alphanumeric));
        letter.or_else(|| self.handle.get(..1)).unwrap_or_default()
    }

    /// Which of the stylesheet's eight glazes a generated avatar has.
    pub fn glaze(&self) -> i64 {
        self.id.0 % 8
    }
}

/// Summaries by id, loaded together. Suspended and deleted diners have none.
#[derive(Default)]
pub struct Summaries {
    /// `None` for a diner who was looked for, and is hidden.
    by_id: HashMap<DinerId, Option<Arc<DinerSummary>>>,
}

impl Summaries {
    pub fn load(sql: &mut Sql, ids: impl IntoIterator<Item = DinerId>) -> QueryResult<Self> {
        Self::load_for(Audience::Everyone, sql, ids)
    }

    pub fn load_for(
        audience: Audience,
        sql: &mut Sql,
        ids: impl IntoIterator<Item = DinerId>,
    ) -> QueryResult<Self> {
        let mut summaries = Self::default();
        summaries.read(audience, sql, ids.into_iter().collect())?;
        Ok(summaries)
    }

    /// As [`Self::load`], for a busy page: it asks SQL only for those that this process does not have.
    pub fn recall(db: &mut Reader, ids: impl IntoIterator<Item = DinerId>) -> QueryResult<Self> {
        let mut summaries = Self::default();
        summaries.add(db, ids)?;
        Ok(summaries)
    }

    /// Recalls those that have not been looked for yet. Each part of a page calls it for its own diners, and the page
    /// may recall them all beforehand, to save statements.
    pub fn add(
        &mut self,
        db: &mut Reader,
        ids: impl IntoIterator<Item = DinerId>,
    ) -> QueryResult<()> {
        let mut missing = Vec::new();
        for id in ids {
            if let Entry::Vacant(entry) = self.by_id.entry(id)
                && entry.insert(CACHE.recall(db, id)).is_none()
            {
                missing.push(id);
            }
        }
        self.read(Audience::Everyone, db.sql, missing.clone())?;
        for id in missing {
            if let Some(summary) = &self.by_id[&id] {
                CACHE.keep(db, id, summary);
            }
        }
        Ok(())
    }

    fn read(
        &mut self,
        audience: Audience,
        sql: &mut Sql,
        mut ids: Vec<DinerId>,
    ) -> QueryResult<()> {
        ids.sort_unstable();
        ids.dedup();
        self.by_id.extend(ids.iter().map(|id| (*id, None)));
        for ids in ids.chunks(MAX_IDS) {
            let seen = diners::table
                .filter(among(diners::id, ids))
                .filter(audience.sees_row());
            let rows: Vec<DinerSummary> =
                each_dialect!(sql, |sql| seen.select(DinerSummary::as_select()).load(sql))?;
            self.by_id.extend(
                rows.into_iter()
                    .map(|summary| (summary.id, Some(Arc::new(summary)))),
            );
        }
        Ok(())
    }

    /// The handles of those of `ids` who are visible.
    pub fn handles(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<Vec<String>> {
        let summaries = Self::load(sql, ids.iter().copied())?.in_order(ids);
        Ok(summaries
            .into_iter()
            .map(|summary| summary.handle)
            .collect())
    }

    pub fn get(&self, id: DinerId) -> Option<DinerSummary> {
        self.by_id.get(&id)?.as_deref().cloned()
    }

    /// As [`Self::get`], with no copy.
    pub fn share(&self, id: DinerId) -> Option<Arc<DinerSummary>> {
        self.by_id.get(&id)?.clone()
    }

    pub fn in_order<'a>(&self, ids: impl IntoIterator<Item = &'a DinerId>) -> Vec<DinerSummary> {
        ids.into_iter().filter_map(|id| self.get(*id)).collect()
    }
}

/// A few diners who stand for more: "Mei, Tom and 3 others".
pub struct DinerGroup {
    pub summaries: Vec<Arc<DinerSummary>>,
    pub total: usize,
}

impl DinerGroup {
    /// The ids whose summaries [`Self::new`] needs.
    pub fn named(ids: &[DinerId]) -> impl Iterator<Item = DinerId> {
        ids.iter().copied().take(2)
    }

    pub fn new(ids: &[DinerId], summaries: &Summaries) -> Option<Self> {
        let summaries: Vec<_> = Self::named(ids)
            .filter_map(|id| summaries.share(id))
            .collect();
        (!summaries.is_empty()).then_some(Self {
            summaries,
            total: ids.len(),
        })
    }

    /// Fills a message's `$first`, `$second`, `$named` ("one" or "two") and `$n` (the others).
    pub fn fill(&self, message: Message) -> Message {
        let name = |place: usize| {
            self.summaries
                .get(place)
                .map_or("", |summary| &summary.name)
        };
        let named = if self.summaries.len() == 1 {
            "one"
        } else {
            "two"
        };
        let message = message
            .with("first", name(0))
            .with("second", name(1))
            .with("named", named);
        message.number(self.total - self.summaries.len())
    }
}
