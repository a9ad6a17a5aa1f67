//! The name in a diner's URL.

use std::fmt;
use std::str::FromStr;

use serde::Deserialize;

use crate::base::i18n::{Message, message};
use crate::base::text;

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
