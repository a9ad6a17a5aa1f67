//! What people type: checked once at the edge, and otherwise kept as it is.

use unicode_normalization::UnicodeNormalization;

use super::i18n::{Message, message};

/// The longest reason that an admin may give for an act.
const MAX_REASON: usize = 200;

/// Trimmed text of at most `max` characters, which may be empty and may have several lines.
pub fn paragraphs(text: &str, max: usize) -> Result<String, Message> {
    let text = text.trim().replace("\r\n", "\n");
    if text.chars().count() > max {
        Err(message("problem-too-long").number(max))
    } else if text.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
        Err(message("problem-control-character"))
    } else {
        Ok(text)
    }
}

pub fn optional_line(text: &str, max: usize) -> Result<String, Message> {
    let text = paragraphs(text, max)?;
    if text.contains('\n') { Err(message("problem-one-line")) } else { Ok(text) }
}

pub fn line(text: &str, max: usize) -> Result<String, Message> {
    let text = optional_line(text, max)?;
    if text.is_empty() { Err(message("problem-required")) } else { Ok(text) }
}

pub fn reason(text: &str) -> Result<String, Message> {
    line(text, MAX_REASON)
}

/// The form in which names are searched: no case, and no difference between `Ａ` and `A`.
pub fn fold(text: &str) -> String {
    const KEY_LENGTH: usize = 150;
    let plain: String = text.nfkc().collect();
    caseless::default_case_fold_str(&plain).nfkc().take(KEY_LENGTH).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_count_characters_and_a_browsers_line_end_as_one() {
        assert_eq!(paragraphs(" 梅\r\n梅 ", 3).unwrap(), "梅\n梅");
        assert!(paragraphs("梅梅梅梅", 3).is_err());
    }

    #[test]
    fn folding_ignores_case_and_width_in_any_script() {
        assert_eq!(fold("ＭＥＩ Straße ΟΔΌΣ"), fold("mei STRASSE οδός"));
    }
}
