//! The `from` tag on a link, which says how a guest came: by one of four fixed ways, or by a link that a manager named.

use super::columns::integer_column;

/// A named link's number is its id plus this.
const BEFORE_NAMED: i16 = 100;
const NAMED_TAG: &str = "link";

integer_column!(Source: i16 as SmallInt);

impl Source {
    pub const OTHER: Self = Self(0);
    pub const POSTER: Self = Self(1);
    pub const CARD: Self = Self(2);
    pub const SHARE: Self = Self(3);
    pub const STAGE: Self = Self(4);

    pub const FIXED: [Self; 5] = [
        Self::POSTER,
        Self::CARD,
        Self::SHARE,
        Self::STAGE,
        Self::OTHER,
    ];

    /// `None` for an id that no link can have.
    pub fn of_link(id: i64) -> Option<Self> {
        let id = i16::try_from(id).ok().filter(|id| *id > 0)?;
        id.checked_add(BEFORE_NAMED).map(Self)
    }

    pub fn link(self) -> Option<i64> {
        (self.0 > BEFORE_NAMED).then(|| (self.0 - BEFORE_NAMED).into())
    }

    /// Anyone can edit a link, so an unknown tag is no error.
    pub fn of_tag(tag: &str) -> Self {
        let named = tag
            .strip_prefix(NAMED_TAG)
            .and_then(|id| Self::of_link(id.parse().ok()?));
        let fixed = Self::FIXED.into_iter().find(|source| source.tag() == tag);
        named.or(fixed).unwrap_or(Self::OTHER)
    }

    pub fn tag(self) -> String {
        if let Some(id) = self.link() {
            return format!("{NAMED_TAG}{id}");
        }
        let tag = match self {
            Self::POSTER => "poster",
            Self::CARD => "card",
            Self::SHARE => "share",
            Self::STAGE => "stage",
            _ => "other",
        };
        tag.to_owned()
    }

    /// The catalogue key of a fixed one's name.
    pub fn label(self) -> &'static str {
        match self {
            Self::POSTER => "poster",
            Self::CARD => "table-card",
            Self::SHARE => "source-share",
            Self::STAGE => "stage",
            _ => "source-other",
        }
    }

    /// For a table that has no row for each named link.
    pub fn fixed_or_other(self) -> Self {
        if self.link().is_some() {
            Self::OTHER
        } else {
            self
        }
    }
}

impl Default for Source {
    fn default() -> Self {
        Self::OTHER
    }
}
