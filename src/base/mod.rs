//! Plain values, which know nothing of storage or HTTP.

pub mod calendar;
pub mod caller;
pub mod clock;
pub mod codes;
pub mod columns;
pub mod config;
pub mod daytime;
pub mod direction;
pub mod error;
pub mod event;
pub mod fetch;
pub mod gate;
pub mod han;
pub mod i18n;
pub mod ids;
pub mod metrics;
pub mod outbound;
pub mod paging;
pub mod picture_files;
pub mod revision;
pub mod secrets;
pub mod sheets;
pub mod source;
pub mod spreadsheet;
pub mod text;
pub mod zones;
