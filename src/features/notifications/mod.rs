//! What has happened to a diner since they last looked.

pub mod inbox;
