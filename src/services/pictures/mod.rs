//! Every picture of the site. An upload is decoded and encoded afresh, so nothing of the original file is ever
//! served. An id's bytes never change after that.

pub mod app_icon;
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
pub(super) use self::sweeping::sweep;
use crate::base::error::{Error, Reason, Refusal};
use crate::base::i18n::{Message, message};
use crate::base::picture_files::Format;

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

fn unreadable<E>(_: E) -> Message {
    message("problem-picture-format")
}
