//! Notes of meals, their photos and likes, and the feed. `docs/notes.md` has the rules.

pub mod access;
pub mod cards;
pub mod feed;
mod hidden_likers;
pub mod in_letters;
pub mod letter;
pub mod likes;
pub mod lists;
pub mod mentions;
mod merging;
pub mod note;
pub mod pages;
pub mod photos;
pub mod prose;
pub mod refusal;
pub mod replies;
pub mod saved;
pub mod search;
mod sweep;
pub mod writing;

use self::hidden_likers::HIDDEN_LIKERS;
pub use self::note::Note;
use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::tables::{Erase, Export, OwnedTable};
use crate::services::{packing, pruning};
use crate::store::index::sets::Family;
use crate::store::index::sets::family::{Filter, Hidden, Owner};
use crate::store::sql::conditions::ColumnName;
use crate::store::sql::schema;

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "notes",
            Erase::InBatches(writing::erase_some),
            Export::Lists(&[("notes", note::export)]),
        ),
        OwnedTable::personal(
            "likes",
            Erase::InBatches(likes::erase_some),
            Export::Lists(&[("likes", likes::export)]),
        ),
        // After the likes, which it hides until they have gone. It says nothing that they don't.
        OwnedTable::personal(
            "hidden_likers",
            Erase::InBatches(hidden_likers::erase),
            Export::Nothing,
        ),
        OwnedTable::personal(
            "saved_notes",
            Erase::InBatches(saved::erase_some),
            Export::Lists(&[("saved_notes", saved::export)]),
        ),
        // It says nothing that the notes don't, and each row goes with its note.
        OwnedTable::impersonal("note_words"),
        OwnedTable::personal(
            "replies",
            Erase::InBatches(replies::replying::erase_some),
            Export::Lists(&[("replies", replies::reply::export)]),
        ),
        OwnedTable::personal(
            "weekly_letters",
            Erase::AtOnce(letter::erase),
            Export::Fields(letter::export),
        ),
    ],
    sets: &[&LIKES, &HIDDEN_LIKERS],
    jobs: &[
        JobKind::of::<sweep::Sweep>(),
        JobKind::of::<search::IndexNotes>(),
        JobKind::of::<letter::WeeklyLetter>(),
    ],
    chores: &[
        Chore {
            name: "queueing weekly letters",
            every: pruning::EVERY,
            run: |context| letter::queue_those_due(&context.store),
        },
        Chore {
            name: "packing notes for search",
            every: packing::EVERY,
            run: |context| packing::catch_up(&context.store, &search::WORDS),
        },
    ],
    listeners: &[hidden_likers::hear_visibility_changes, likes::hear_blocks],
    resumable: &[pages::buttons::LIKE],
    ..Feature::EMPTY
};

pub static LIKES: Family = Family {
    name: "potluck:likes",
    table: "likes",
    member: ColumnName::of(schema::likes::diner_id),
    filter: Filter::equals(ColumnName::of(schema::likes::is_valid), 1),
    owner: Some(Owner {
        column: ColumnName::of(schema::likes::note_id),
        since: ColumnName::of(schema::likes::liked_at),
        archive: None,
    }),
    hidden: Hidden::Subtracted(&HIDDEN_LIKERS),
};
