//! Who follows whom, who may not, and the six lists.

pub mod blocks;
pub mod bulk;
pub mod graph;
pub mod lists;
pub mod pages;
pub mod refusal;
pub mod rows;
