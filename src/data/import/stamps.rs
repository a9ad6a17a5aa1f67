//! The stamps in one batch of a list's rows. They are stored once the members are.

use anyhow::Result;

use super::report::Report;
use crate::features::accounts::lookup::{DinerKey, KnownDiners};
use crate::features::visits::cards::paper::{self, Listed};
use crate::store::Store;
use crate::store::sql::visibility::Status;

/// A member who is here already may take a few statements for each stamp.
const MEMBERS_PER_COMMIT: usize = 250;

/// Counts those whose stamps are news, and stores them unless it is a dry run.
pub(super) fn import(
    store: &Store,
    rows: &[(DinerKey, Listed)],
    report: &mut Report,
) -> Result<()> {
    for rows in rows.chunks(MEMBERS_PER_COMMIT) {
        let known = store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, rows.iter().map(|(key, _)| key))?))?;
        let mut members = Vec::new();
        for (key, listed) in rows {
            match known.one(key) {
                Some(here) if here.status == Status::Deleted => {}
                Some(here) => members.push((here.id, *listed)),
                // A dry run has not made them.
                None => report.count("tally-stamped", 1),
            }
        }
        let news = store.read_blocking(|db| Ok(paper::news_among(db.sql, &members)?))?;
        report.count("tally-stamped", news.len());
        if !report.is_dry_run && !news.is_empty() {
            store.write_batch(move |tx| paper::import(tx, &members))?;
        }
    }
    Ok(())
}
