//! Which of a sheet's columns holds what, as the site guesses and an admin corrects.

use serde::Deserialize;
use serde::Serialize;
use std::collections::BTreeMap;
use std::collections::BTreeSet;

use crate::base::sheets::layout::Layout;
use crate::data::import::cells::DateOrder;
use crate::features::accounts::email;

/// Those that an admin may match, each with the catalogue key of its label.
pub const FIELDS: [(&str, &str); 16] = [
    ("name", "name"),
    ("first_name", "field-first-name"),
    ("last_name", "field-last-name"),
    ("email", "email"),
    ("member_number", "field-number"),
    ("phone", "phone"),
    ("home_place", "field-home-place"),
    ("language", "field-language"),
    ("offers", "field-offers"),
    ("refuses_offers", "field-refuses-offers"),
    ("stamps", "field-stamps"),
    ("handle", "handle"),
    ("joined_at", "field-joined"),
    ("is_valid", "field-valid"),
    ("bio", "field-bio"),
    ("id", "field-id"),
];

/// How the admin has said to read the sheet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Matching {
    /// The column of each field.
    pub places: BTreeMap<String, usize>,
    pub date_order: Option<DateOrder>,
    #[serde(default)]
    pub tab: Option<usize>,
    /// The row that would be the header is a member's.
    #[serde(default)]
    pub has_no_header: bool,
    /// The lines whose question the admin has answered with yes.
    #[serde(default)]
    pub ticked: BTreeSet<u64>,
}

impl Matching {
    /// A preview asks every question, and the ticks come with the import.
    pub fn unticked(self) -> Self {
        Self {
            ticked: BTreeSet::new(),
            ..self
        }
    }

    pub fn guess(layout: &Layout) -> Self {
        let first_row = &layout.header;
        // No header is an address.
        if let Some(address) = first_row.iter().position(|cell| email::parse(cell).is_ok()) {
            let mut places = BTreeMap::from([("email".to_owned(), address)]);
            let is_name = |cell: &String| {
                cell.contains(char::is_alphabetic)
                    && !cell.contains(|c: char| c.is_numeric() || c == '@')
            };
            if let Some(name) = first_row.iter().position(is_name) {
                places.insert("name".to_owned(), name);
            }
            return Self {
                places,
                has_no_header: true,
                ..Self::default()
            };
        }
        let offered = layout
            .places
            .iter()
            .filter(|(field, _)| FIELDS.iter().any(|(known, _)| known == *field));
        let mut places: BTreeMap<_, _> = offered
            .map(|(field, place)| (field.to_string(), *place))
            .collect();
        // A list's own ids would clash with the site's, and only a file of follows needs them.
        // A bare "id" may only count the rows, and so be no member's number.
        if let Some(id) = places.remove("id")
            && layout.header[id].to_lowercase() != "id"
        {
            places.entry("member_number".to_owned()).or_insert(id);
        }
        Self {
            places,
            ..Self::default()
        }
    }
}
