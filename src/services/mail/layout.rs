//! A letter's HTML part. It is made from the letter's text, so the two never say different things.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::base::config::Config;
use crate::base::i18n::Language;
use crate::web::site::Site;
use crate::web::theme::Colour;
use crate::web::urls;

/// How a line of the text that is just this address is shown.
#[derive(Serialize, Deserialize)]
pub struct Link {
    pub url: String,
    pub label: String,
    /// Otherwise it is small print, and so is the text that leads up to it.
    pub is_button: bool,
    /// It goes above the text that leads up to the link.
    pub photo: Option<Photo>,
}

#[derive(Serialize, Deserialize)]
pub struct Photo {
    pub url: String,
    pub description: String,
}

pub struct Letterhead {
    name: String,
    origin: String,
    logo: Option<String>,
    /// Six hex digits for the light theme, and for the dark.
    accents: [String; 2],
}

#[derive(Template)]
#[template(path = "letter.html")]
struct Layout<'a> {
    head: &'a Letterhead,
    language: Language,
    heading: &'a str,
    sections: Vec<Section<'a>>,
}

/// Some paragraphs, and the link that they lead up to.
struct Section<'a> {
    paragraphs: Vec<Vec<&'a str>>,
    link: Option<&'a Link>,
}

impl Letterhead {
    pub fn of(config: &Config, site: &Site) -> Self {
        let origin = config.origin();
        Self {
            name: site.name.clone(),
            logo: site
                .choices
                .logo
                .as_deref()
                .map(|id| format!("{origin}{}", urls::picture(id))),
            accents: site.accent().legible().map(Colour::hex),
            origin,
        }
    }

    pub fn lay_out(
        &self,
        language: Language,
        heading: &str,
        text: &str,
        links: &[Link],
    ) -> askama::Result<String> {
        Layout {
            head: self,
            language,
            heading,
            sections: sections(text, links),
        }
        .render()
    }

    fn is_own_address(&self, line: &str) -> bool {
        let path = line.strip_prefix(&self.origin);
        path.is_some_and(|path| (path.is_empty() || path.starts_with('/')) && !path.contains(' '))
    }
}

impl Section<'_> {
    fn is_small_print(&self) -> bool {
        self.link.is_some_and(|link| !link.is_button)
    }
}

fn sections<'a>(text: &'a str, links: &'a [Link]) -> Vec<Section<'a>> {
    let (mut sections, mut lines) = (Vec::new(), Vec::new());
    let section = |lines: &[&'a str], link| Section {
        paragraphs: lines
            .split(|line| line.is_empty())
            .filter(|lines| !lines.is_empty())
            .map(<[_]>::to_vec)
            .collect(),
        link,
    };
    for line in text.lines() {
        if let Some(link) = links.iter().find(|link| link.url == line) {
            sections.push(section(&lines, Some(link)));
            lines.clear();
        } else {
            lines.push(line);
        }
    }
    sections.push(section(&lines, None));
    sections
}
