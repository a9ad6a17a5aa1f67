//! Lotteries that come round every week, at one place or several.

pub mod calendar;
pub mod hosts;
pub mod outlook;
pub mod pages;
pub mod repeating;
pub mod revising;
pub mod weeks;
