//! What a deleted note leaves behind, which may be too much for one commit.

use serde::{Deserialize, Serialize};

use super::{likes, saved};
use crate::base::error::Result;
use crate::base::ids::NoteId;
use crate::services::jobs::{self, Attempt, Job};
use crate::store::Tx;

/// Erases a batch, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct Sweep {
    note: NoteId,
}

impl Sweep {
    /// The first batch goes at once, and for most notes that is all.
    pub fn start(tx: &mut Tx, note: NoteId) -> Result<()> {
        if likes::erase_some_of_note(tx, note)? || saved::erase_some_of_note(tx, note)? {
            jobs::enqueue(tx, &Self { note })?;
        }
        Ok(())
    }
}

impl Job for Sweep {
    const KIND: &'static str = "sweep_likes";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| Self::start(tx, self.note))
    }
}
