//! A stamp card as its manager types it.

use serde::Deserialize;

use crate::base::error::{Problems, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::features::places::Place;
use crate::features::visits::cards::card::{Card, FEWEST_STAMPS, MOST_STAMPS, Terms};
use crate::features::vouchers::giving::{MAX_DAYS, MAX_GIFT, USUAL_DAYS};

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct CardForm {
    pub stamps: String,
    pub reward: String,
    pub valid_days: String,
    /// Handles.
    place: Vec<String>,
}

impl CardForm {
    /// A lone place is ticked already.
    pub fn blank(places: &[&Place]) -> Self {
        Self {
            stamps: "8".to_owned(),
            reward: String::new(),
            valid_days: USUAL_DAYS.to_string(),
            place: match places {
                [only] => vec![only.account.summary.handle.clone()],
                _ => Vec::new(),
            },
        }
    }

    pub fn of(card: &Card, places: &[Place]) -> Self {
        let on_it = places.iter().filter(|place| card.is_running_at(place.id()));
        Self {
            stamps: card.terms.needed.to_string(),
            reward: card.terms.reward.clone(),
            valid_days: card.terms.valid_days.to_string(),
            place: on_it
                .map(|place| place.account.summary.handle.clone())
                .collect(),
        }
    }

    pub fn names(&self, place: &Place) -> bool {
        self.place.iter().any(|typed| is_handle_of(typed, place))
    }

    /// `places` are all the site's.
    pub fn parse(&self, places: &[Place]) -> Result<(Terms, Vec<DinerId>)> {
        let mut problems = Problems::default();
        let terms = Terms {
            needed: problems.or_default(
                "stamps",
                text::number(&self.stamps, FEWEST_STAMPS, MOST_STAMPS, 0),
            ) as i16,
            reward: problems.or_default("reward", text::line(&self.reward, MAX_GIFT)),
            valid_days: problems
                .or_default(
                    "valid_days",
                    text::number(&self.valid_days, 1, MAX_DAYS, USUAL_DAYS),
                )
                .into(),
        };
        let is_known = |typed: &String| places.iter().any(|place| is_handle_of(typed, place));
        if self.place.is_empty() || !self.place.iter().all(is_known) {
            problems.add("place", message("problem-card-places"));
        }
        problems.ensure_none()?;
        let named = places.iter().filter(|place| self.names(place));
        Ok((terms, named.map(Place::id).collect()))
    }
}

fn is_handle_of(typed: &str, place: &Place) -> bool {
    place
        .account
        .summary
        .handle
        .eq_ignore_ascii_case(typed.trim())
}
