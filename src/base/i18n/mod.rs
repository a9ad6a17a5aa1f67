//! Words, counts and dates in each of the site's languages.

mod counts;
mod dates;
mod language;
mod message;
mod translated;

pub use self::language::Language;
pub use self::message::{Countable, Message, message};
pub use self::translated::Translated;
