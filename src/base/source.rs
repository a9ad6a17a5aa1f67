//! The `from` tag on a lottery's link, which says how an entrant came to it.

use super::columns::enum_column;

enum_column! {
    Source { Other = 0, Poster = 1, Card = 2, Share = 3, Stage = 4 }
}

impl Source {
    pub const ALL: [Self; 5] = [
        Self::Poster,
        Self::Card,
        Self::Share,
        Self::Stage,
        Self::Other,
    ];

    /// Anyone can edit a link, so an unknown tag is no error.
    pub fn of_tag(tag: &str) -> Self {
        Self::ALL
            .into_iter()
            .find(|source| source.tag() == tag)
            .unwrap_or(Self::Other)
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::Other => "other",
            Self::Poster => "poster",
            Self::Card => "card",
            Self::Share => "share",
            Self::Stage => "stage",
        }
    }

    /// A catalogue key.
    pub fn label(self) -> &'static str {
        match self {
            Self::Other => "source-other",
            Self::Poster => "poster",
            Self::Card => "table-card",
            Self::Share => "source-share",
            Self::Stage => "stage",
        }
    }
}
