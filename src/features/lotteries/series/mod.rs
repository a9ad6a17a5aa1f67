//! Lotteries that come round every week, at one place or several.

pub mod pages;
pub mod repeating;
pub mod weeks;
