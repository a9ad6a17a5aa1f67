//! Time zones, as people choose them.

use super::clock::Moment;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};

use super::i18n::{Message, message};
use super::text;

pub fn parse(typed: &str) -> Result<TimeZone, Message> {
    TimeZone::get(&text::plain(typed))
        .ok()
        .filter(|zone| zone.iana_name().is_some())
        .ok_or(message("problem-time-zone"))
}

/// The zone's usual spelling, or nothing for a field that was left empty.
pub fn optional_name(typed: &str) -> Result<String, Message> {
    if text::plain(typed).is_empty() {
        return Ok(String::new());
    }
    parse(typed).map(|zone| name(&zone))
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

/// A date and time as a form's field has it, on the zone's clock.
pub fn local_time(typed: &str, zone: &TimeZone) -> Result<Moment, Message> {
    let parse = |format| DateTime::strptime(format, text::plain(typed).replace(' ', "T"));
    let local = parse("%Y-%m-%dT%H:%M:%S")
        .or_else(|_| parse("%Y-%m-%dT%H:%M"))
        .map_err(|_| message("problem-time"))?;
    let offset = match zone.to_ambiguous_timestamp(local).offset() {
        AmbiguousOffset::Unambiguous { offset } => offset,
        AmbiguousOffset::Gap { .. } => return Err(message("problem-time-skipped")),
        AmbiguousOffset::Fold { .. } => return Err(message("problem-time-repeated")),
    };
    offset
        .to_timestamp(local)
        .map(Moment::from)
        .map_err(|_| message("problem-time"))
}
