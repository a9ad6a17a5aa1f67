//! From the close to a result that anyone can check.

pub mod announcements;
pub mod auto_draw;
pub mod closing;
pub mod holding;
pub mod pages;
pub mod replacements;
pub mod results;
pub mod reveals;
pub mod scene;
