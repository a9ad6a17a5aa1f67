//! Time zones, as people choose them.

use jiff::tz::TimeZone;

use super::i18n::{Message, message};
use super::text;

pub fn parse(typed: &str) -> Result<TimeZone, Message> {
    TimeZone::get(&text::plain(typed))
        .ok()
        .filter(|zone| zone.iana_name().is_some())
        .ok_or(message("problem-time-zone"))
}

pub fn name(zone: &TimeZone) -> String {
    zone.iana_name().unwrap_or_default().to_owned()
}

/// For a form's list of suggestions.
pub fn usual_names() -> Vec<String> {
    let names = jiff::tz::db().available().map(|name| name.to_string());
    names
        .filter(|name| name.contains('/') && !name.starts_with("Etc") || name == "UTC")
        .collect()
}
