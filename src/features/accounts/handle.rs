//! The name in a diner's URL.

use std::fmt;
use std::str::FromStr;

use diesel::prelude::*;
use serde::Deserialize;

use crate::base::i18n::{Message, message};
use crate::base::text;
use crate::store::Sql;
use crate::store::sql::schema::diners;

pub const MAX_LENGTH: usize = 30;

/// Handles that would let someone pass for the site.
const RESERVED: [&str; 12] = [
    "admin",
    "administrator",
    "admins",
    "help",
    "moderator",
    "official",
    "potluck",
    "root",
    "security",
    "staff",
    "support",
    "system",
];

/// 2 to 30 ASCII letters, digits or underscores, and not all digits. Its case is kept but never matters.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Handle(String);

impl Handle {
    /// For a handle that someone picks for themselves.
    pub fn chosen(text: &str) -> Result<Self, Message> {
        if is_phone_number(text) {
            return Err(message("problem-handle-phone"));
        }
        let handle: Self = text.parse()?;
        if RESERVED.contains(&handle.key().as_str()) {
            Err(message("problem-handle-reserved"))
        } else {
            Ok(handle)
        }
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> String {
        self.0.to_ascii_lowercase()
    }
}

/// The letters and digits of a name in any script, in ASCII: `wang_fang` for 王芳. It may be empty.
pub fn slug(name: &str) -> String {
    let ascii = deunicode::deunicode(name).to_lowercase();
    let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// A handle that goes with a name, and that nobody has just now.
pub fn suggest(sql: &mut Sql, name: &str) -> QueryResult<Option<Handle>> {
    let slug = slug(name);
    let stem = if slug.contains(char::is_alphabetic) {
        &slug
    } else {
        "diner"
    };
    let numbers = (2..10).chain((0..10).map(|_| rand::random_range(100..1_000_000)));
    let numbered = numbers.map(|number: u32| format!("{stem:.24}{number}"));
    let mut candidates: Vec<_> = [format!("{stem:.24}")]
        .into_iter()
        .chain(numbered)
        .filter_map(|text| Handle::chosen(&text).ok())
        .collect();
    let taken: Vec<String> = diners::table
        .filter(diners::handle_key.eq_any(candidates.iter().map(Handle::key)))
        .select(diners::handle_key)
        .load(sql)?;
    candidates.retain(|handle| !taken.contains(&handle.key()));
    Ok(candidates.into_iter().next())
}

fn is_phone_number(typed: &str) -> bool {
    let digits = text::plain(typed).replace(['+', '-', '.', ' ', '(', ')'], "");
    digits.len() >= 7 && digits.bytes().all(|byte| byte.is_ascii_digit())
}

impl FromStr for Handle {
    type Err = Message;

    fn from_str(text: &str) -> Result<Self, Message> {
        let typed = text::plain(text);
        let text = typed.strip_prefix('@').unwrap_or(&typed);
        let is_valid = (2..=MAX_LENGTH).contains(&text.len())
            && text
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !text.bytes().all(|byte| byte.is_ascii_digit());
        if is_valid {
            Ok(Self(text.to_owned()))
        } else {
            Err(message("problem-handle-form"))
        }
    }
}

impl TryFrom<String> for Handle {
    type Error = Message;

    fn try_from(text: String) -> Result<Self, Message> {
        text.parse()
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
