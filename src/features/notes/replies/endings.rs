//! The last replies to each note, which lists show. Most are the same for every reader, so this process keeps them
//! for as long as SQL holds the same versions of the thread and of its writers.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use diesel::QueryResult;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::{Reply, reply};
use crate::base::clock::Moment;
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::summary_cache::LIFETIME;
use crate::features::notes::Note;
use crate::store::Reader;
use crate::store::sql::versions::{SummaryVersions, Version};

/// One more than a list shows, to tell whether there are more.
pub const LENGTH: usize = 3;
const THREADS: usize = 10_000;
const BYTES: u64 = 8 << 20;

static CACHE: LazyLock<Cache<NoteId, Arc<Ending>, ByBytes>> =
    LazyLock::new(|| Cache::with_weighter(THREADS, BYTES, ByBytes));

struct Ending {
    replies: Vec<Reply>,
    is_shown_to_all: bool,
    thread_version: i64,
    /// Of each reply's writer. Suspending or blocking a diner renews theirs.
    writer_versions: Vec<Version>,
    expires_at: Moment,
}

impl Ending {
    fn is_current(&self, note: &Note, versions: &SummaryVersions, now: Moment) -> bool {
        let writer_versions = self
            .replies
            .iter()
            .map(|reply| versions.of(reply.writer_id));
        self.thread_version == note.thread_version
            && writer_versions.eq(self.writer_versions.iter().copied())
            && now < self.expires_at
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<NoteId, Arc<Ending>> for ByBytes {
    fn weight(&self, _: &NoteId, ending: &Arc<Ending>) -> u64 {
        let size = |reply: &Reply| size_of::<Reply>() + reply.body.len();
        (size_of::<Ending>() + ending.replies.iter().map(size).sum::<usize>()) as u64
    }
}

/// The last few that the reader is shown of each note, the oldest first.
pub fn of_each(
    db: &mut Reader,
    notes: &[&Note],
    reader: Option<DinerId>,
) -> QueryResult<HashMap<NoteId, Vec<Reply>>> {
    let mut answered = notes.to_vec();
    answered.retain(|note| note.reply_count > 0);
    let mut threads = match db.summary_versions {
        Some(versions) => shown_to_all(db, versions, &answered)?,
        None => HashMap::new(),
    };
    answered.retain(|note| !threads.contains_key(&note.id));
    for reply in reply::latest_of_each(db.sql, &answered, reader, LENGTH)? {
        threads.entry(reply.note_id).or_default().push(reply);
    }
    Ok(threads)
}

/// Only of the notes whose last replies nobody has a reason to hide.
fn shown_to_all(
    db: &mut Reader,
    versions: &SummaryVersions,
    notes: &[&Note],
) -> QueryResult<HashMap<NoteId, Vec<Reply>>> {
    let (mut endings, mut missing) = (Vec::new(), Vec::new());
    for &note in notes {
        match CACHE.get(&note.id) {
            Some(kept) if kept.is_current(note, versions, db.now) => endings.push((note.id, kept)),
            _ => missing.push(note),
        }
    }
    // The versions were read first, so the replies are at least as new as those that they are kept under.
    let rows = reply::latest_unchecked(db.sql, &missing, LENGTH)?;
    for note in missing {
        let own = || rows.iter().filter(|(reply, _)| reply.note_id == note.id);
        let ending = Arc::new(Ending {
            replies: own().map(|(reply, _)| reply.clone()).collect(),
            is_shown_to_all: own().all(|(_, is_shown)| *is_shown),
            thread_version: note.thread_version,
            writer_versions: own()
                .map(|(reply, _)| versions.of(reply.writer_id))
                .collect(),
            expires_at: db.now + LIFETIME,
        });
        CACHE.insert(note.id, ending.clone());
        endings.push((note.id, ending));
    }
    let shown = endings
        .into_iter()
        .filter(|(_, ending)| ending.is_shown_to_all);
    Ok(shown
        .map(|(note, ending)| (note, ending.replies.clone()))
        .collect())
}
