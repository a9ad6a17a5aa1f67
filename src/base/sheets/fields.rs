//! What a reader looks for in a sheet, and the headers under which other programs write it.

use crate::base::{han, text};

pub struct Field {
    pub name: &'static str,
    /// Its other headers, the surest first, with spaces between them. Each stands for both Chinese scripts.
    pub aliases: &'static str,
}

pub struct Fields {
    /// Where two share a header, the earlier takes it.
    pub all: &'static [Field],
    /// A file must have at least one field of each of these groups.
    pub needed: &'static [&'static [&'static str]],
    /// Where two give the same header, the earlier is taken.
    pub delimiters: &'static [char],
    /// Headers that are believed wherever they stand, since they are never a title or a cell.
    pub sure_headers: &'static [&'static str],
    /// The form in which two headers are compared.
    pub spelling: fn(&str) -> String,
}

impl Fields {
    /// By its name, or any of its headers.
    pub fn find(&self, name: &str) -> Option<&'static Field> {
        let sought = (self.spelling)(name);
        self.all
            .iter()
            .find(|field| self.headers_of(field).any(|header| header == sought))
    }

    pub fn is_sure(&self, header: &str) -> bool {
        self.sure_headers
            .contains(&(self.spelling)(header).as_str())
    }

    pub fn headers_of(&self, field: &Field) -> impl Iterator<Item = String> {
        [field.name]
            .into_iter()
            .chain(field.aliases.split_whitespace())
            .map(self.spelling)
    }
}

/// Quotes, colons and brackets stay, so that a line of JSON, XML or SQL is never taken for a header.
pub fn comparable(header: &str) -> String {
    let unmarked = header.trim_matches(['#', '%', '*', ' ']);
    han::fold(&text::fold(unmarked)).replace([' ', '_', '-', '.'], "")
}
