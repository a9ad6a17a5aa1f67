//! Short replies to a note. They are flat, and seen only with their note.

pub mod endings;
pub mod reply;
pub mod replying;
pub mod thread;

pub use self::reply::Reply;
