//! What a reader looks for in a sheet, and the headers under which other programs write it.

use crate::base::text;

pub struct Field {
    pub name: &'static str,
    /// Its other headers, the surest first, with spaces between them.
    pub aliases: &'static str,
}

pub struct Fields {
    /// Where two share a header, the earlier takes it.
    pub all: &'static [Field],
    /// A file must have at least one field of each of these groups.
    pub needed: &'static [&'static [&'static str]],
}

impl Fields {
    /// By its name, or any of its headers.
    pub fn find(&self, name: &str) -> Option<&'static Field> {
        let sought = comparable(name);
        self.all
            .iter()
            .find(|field| field.headers().any(|header| header == sought))
    }
}

impl Field {
    /// Each as [`comparable`] spells it.
    pub fn headers(&self) -> impl Iterator<Item = String> {
        [self.name]
            .into_iter()
            .chain(self.aliases.split_whitespace())
            .map(comparable)
    }
}

/// Quotes, colons and brackets stay, so that a line of JSON, XML or SQL is never taken for a header.
pub fn comparable(header: &str) -> String {
    let unmarked = header.trim_matches(['#', '%', '*', ' ']);
    text::fold(unmarked).replace([' ', '_', '-', '.'], "")
}
