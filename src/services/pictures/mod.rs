//! Every picture of the site. An upload is decoded and encoded afresh, so nothing of the original file is ever
//! served. An id's bytes never change after that.

mod decode;
mod encode;
mod holding;
mod intake;
mod jpeg;
pub mod moving;
mod reading;
mod shape;
mod sweeping;
pub mod worker;

use serde::{Deserialize, Serialize};

pub use self::holding::{Exposure, NewPicture, exchange, hold, release};
pub use self::intake::{Intake, Loose};
pub use self::reading::{Picture, find};
pub use self::shape::Shape;
use super::feature::{Feature, OwnedTable};
use super::jobs::Chore;
use super::pruning;
use crate::base::error::{Error, Reason, Refusal};
use crate::base::i18n::message;
use crate::base::picture_files::Format;

pub static FEATURE: Feature = Feature {
    // Whichever row holds a picture erases and exports it.
    tables: &[
        OwnedTable::impersonal("pictures"),
        OwnedTable::impersonal("picture_files").with_large_rows(),
    ],
    chores: &[Chore {
        name: "sweeping pictures",
        every: pruning::EVERY,
        run: sweeping::sweep,
    }],
    ..Feature::EMPTY
};

pub const AVATAR: Shape = Shape::Square(320);
pub const LOGO: Shape = Shape::Logo(320);
pub const PLACES_LOGO: Shape = Shape::SquareLogo(320);
pub const PHOTO: Shape = Shape::Whole(1200);

#[derive(Debug)]
struct StorageDown;

impl Refusal for StorageDown {
    fn reason(&self) -> Reason {
        Reason::TryLater(message("refused-storage-down"))
    }
}

/// The cause is for the log.
fn storage_down(cause: anyhow::Error) -> Error {
    tracing::error!("the pictures' storage is unavailable: {cause:#}");
    StorageDown.into()
}

/// One size of a picture.
#[derive(Serialize, Deserialize)]
struct Rendition {
    bytes: Vec<u8>,
    format: Format,
    width: u32,
    height: u32,
}
