//! Diners' accounts: who they are, and how they prove it.

pub mod diner;
pub mod email;
pub mod handle;
pub mod links;
pub mod lookup;
pub mod membership;
pub mod pages;
pub mod password;
pub mod refusal;
pub mod search;
pub mod sessions;
pub mod summary;
pub mod viewer;

pub use self::diner::{Diner, Role, Status};
pub use self::handle::Handle;
pub use self::viewer::{Admin, Staff, Viewer};
