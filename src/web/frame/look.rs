//! The site's own pictures and headline.

use super::Visit;
use crate::web::site::Choices;
use crate::web::{assets, urls};

impl Visit {
    /// The site's logo, or the default icon.
    pub fn icon(&self) -> String {
        self.site
            .choices
            .logo
            .as_deref()
            .map_or_else(|| assets::path("icon.svg").to_owned(), urls::picture)
    }

    pub fn headline(&self) -> String {
        let chosen = &self.site.choices.headline;
        if chosen.is_empty() {
            self.t("tagline").to_string()
        } else {
            chosen.clone()
        }
    }

    /// For a link's preview, where the page has no picture of its own.
    pub fn preview_picture(&self, own: &Option<String>) -> String {
        let Choices { hero, logo, .. } = &self.site.choices;
        let id = own.as_ref().or(hero.as_ref()).or(logo.as_ref());
        self.url(id.map_or_else(
            || assets::path("share.png").to_owned(),
            |id| urls::picture(id),
        ))
    }
}
