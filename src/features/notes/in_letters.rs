//! A place's note, as a letter shows it.

use super::{Note, prose};
use crate::base::config::Config;
use crate::base::i18n::{Language, message};
use crate::services::mail;

/// Up to `most` characters. A note with no words says what its photo shows.
pub fn words(note: &Note, most: usize, language: Language) -> String {
    if note.body.is_empty() {
        describe_photo(note, language)
    } else {
        prose::quotation(&note.body, most)
    }
}

/// Its address is the same for every reader, so fetching it tells the site nothing of who has opened the letter.
pub fn photo(note: &Note, config: &Config, language: Language) -> Option<mail::Photo> {
    Some(mail::Photo {
        url: format!(
            "{}{}",
            config.origin(),
            note.photos.0.first()?.small.path(&note.id)
        ),
        description: describe_photo(note, language),
    })
}

fn describe_photo(note: &Note, language: Language) -> String {
    match note.photos.0.first() {
        Some(photo) if !photo.description.is_empty() => photo.description.clone(),
        _ => message("mail-a-photo").in_language(language).to_string(),
    }
}
