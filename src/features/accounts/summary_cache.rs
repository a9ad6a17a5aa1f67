//! Visible diners' summaries, kept in this process for as long as SQL holds the same version of them.

use diesel::QueryResult;
use jiff::SignedDuration;
use quick_cache::sync::Cache;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::services::site_settings;
use crate::store::sql::versions::{SummaryVersions, Version};
use crate::store::{Reader, Tx};

/// Each takes about 300 bytes.
const DINERS: usize = 20_000;
/// So that even a change that was made in SQL by hand shows in the end.
pub const LIFETIME: SignedDuration = SignedDuration::from_mins(1);

pub(super) struct SummaryCache<Summary>(Cache<DinerId, Kept<Summary>>);

#[derive(Clone)]
struct Kept<Summary> {
    summary: Summary,
    version: Version,
    expires_at: Moment,
}

impl<Summary: Clone> SummaryCache<Summary> {
    pub fn new() -> Self {
        Self(Cache::new(DINERS))
    }

    pub fn recall(&self, db: &Reader, id: DinerId) -> Option<Summary> {
        let version = db.summary_versions?.of(id);
        let kept = self.0.get(&id)?;
        (kept.version == version && db.now < kept.expires_at).then_some(kept.summary)
    }

    /// The reader has read its versions first, so the summary is at least as new as the version that it is kept under.
    pub fn keep(&self, db: &Reader, id: DinerId, summary: &Summary) {
        if let Some(versions) = db.summary_versions {
            let kept = Kept {
                summary: summary.clone(),
                version: versions.of(id),
                expires_at: db.now + LIFETIME,
            };
            self.0.insert(id, kept);
        }
    }
}

/// For every write that changes a diner's summary or status, or puts them in a block.
/// The next page, on any server, then reads afresh their summary and the threads that they have replied to.
pub fn outdate(tx: &mut Tx, id: DinerId) -> QueryResult<()> {
    let mut versions = SummaryVersions::from(site_settings::get(tx.sql, SummaryVersions::SETTING)?);
    versions.renew(id);
    site_settings::set(tx, SummaryVersions::SETTING, &versions.to_stored())
}
