//! How a guest came to the site. It waits in her cookie, in case she joins.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::frame::Visit;
use crate::base::ids::DinerId;
use crate::base::source::Source;

const COOKIE_KEY: &str = "trail";
/// Longer than any handle.
const MAX_INVITER: usize = 64;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Trail {
    /// The handle in the last `?by=`, which may be nobody's.
    pub inviter: Option<String>,
    /// The last place whose page, lottery or code she opened.
    pub place: Option<DinerId>,
    /// The link by which she came to that place.
    pub source: Source,
}

impl Visit {
    pub fn trail(&self) -> Trail {
        let stored = self.recall(COOKIE_KEY);
        stored
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default()
    }

    /// For every page.
    pub fn note_inviter(&self) {
        if let Some(handle) = self
            .query_field("by")
            .filter(|handle| handle.len() <= MAX_INVITER)
        {
            self.change_trail(|trail| trail.inviter = Some(handle));
        }
    }

    /// For a page that is a place's own. Going on to another of its pages keeps the link that she came by.
    pub fn note_place(&self, place: DinerId) {
        self.change_trail(|trail| {
            if let Some(tag) = self.query_field("from") {
                trail.source = Source::of_tag(&tag);
            } else if self.query_field("by").is_some() {
                trail.source = Source::SHARE;
            } else if trail.place != Some(place) {
                trail.source = Source::OTHER;
            }
            trail.place = Some(place);
        });
    }

    fn change_trail(&self, change: impl FnOnce(&mut Trail)) {
        // A page that is left open in another tab is no step of hers.
        if !self.is_guest() || self.poll.is_some() {
            return;
        }
        let before = self.trail();
        let mut after = before.clone();
        change(&mut after);
        if after != before {
            self.remember(COOKIE_KEY, &json!(after).to_string());
        }
    }

    /// For a link that the visitor passes on. A diner's carries her handle.
    pub fn url_to_share(&self, path: impl AsRef<str>) -> String {
        let path = path.as_ref();
        let Some(masthead) = self.masthead() else {
            return self.url(path);
        };
        let separator = if path.contains('?') { '&' } else { '?' };
        self.url(format!("{path}{separator}by={}", masthead.handle))
    }
}
