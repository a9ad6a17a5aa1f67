//! A place as its manager types it.

use serde::Deserialize;
use url::Url;

use crate::base::error::{Problems, Result};
use crate::base::i18n::{Message, message};
use crate::base::text;
use crate::base::zones;
use crate::features::accounts::profile;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::place::{Description, Details, Place};
use crate::web::forms::checkbox;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PlaceForm {
    pub handle: String,
    pub name: String,
    pub bio: String,
    pub city: String,
    pub address: String,
    pub hours: String,
    pub phone: String,
    pub link: String,
    /// `None` keeps the one that is stored.
    pub time_zone: Option<String>,
    #[serde(deserialize_with = "checkbox")]
    pub remove_photo: bool,
    #[serde(deserialize_with = "checkbox")]
    pub remove_logo: bool,
}

impl PlaceForm {
    pub fn of(place: &Place) -> Self {
        let Details {
            city,
            address,
            hours,
            phone,
            link,
            time_zone,
        } = place.details.clone();
        let DinerSummary { handle, name, .. } = place.account.summary.clone();
        Self {
            handle,
            name,
            bio: place.account.bio.clone(),
            city,
            address,
            hours,
            phone,
            link,
            time_zone: Some(time_zone),
            ..Self::default()
        }
    }

    /// `problems` holds any that the caller has already found.
    pub fn parse(&self, stored: &Details, mut problems: Problems) -> Result<Description> {
        let typed_zone = self.time_zone.as_ref().unwrap_or(&stored.time_zone);
        let description = Description {
            name: problems.or_default("name", profile::parse_name(&self.name)),
            bio: problems.or_default("bio", profile::parse_bio(&self.bio)),
            details: Details {
                city: problems.or_default("city", text::optional_line(&self.city, 50)),
                address: problems.or_default("address", text::optional_line(&self.address, 200)),
                hours: problems.or_default("hours", text::paragraphs(&self.hours, 300)),
                phone: problems.or_default("phone", phone(&self.phone)),
                link: problems.or_default("link", link(&self.link)),
                time_zone: problems.or_default("time_zone", zones::optional_name(typed_zone)),
            },
        };
        problems.ensure_none()?;
        Ok(description)
    }
}

fn phone(typed: &str) -> Result<String, Message> {
    let number = text::optional_line(&text::plain(typed), 30)?;
    let is_number = number
        .chars()
        .all(|c| c.is_ascii_digit() || " +-().".contains(c))
        && number.contains(|c: char| c.is_ascii_digit());
    if number.is_empty() || is_number {
        Ok(number)
    } else {
        Err(message("problem-phone"))
    }
}

fn link(typed: &str) -> Result<String, Message> {
    let typed = text::optional_line(typed, 300)?;
    if typed.is_empty() {
        return Ok(typed);
    }
    // People leave the scheme out.
    let whole = if typed.contains("://") {
        typed
    } else {
        format!("https://{typed}")
    };
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https") && url.username().is_empty();
    Url::parse(&whole)
        .ok()
        .filter(is_web)
        .map(String::from)
        .ok_or(message("problem-link"))
}
