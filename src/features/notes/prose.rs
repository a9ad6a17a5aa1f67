//! A note's text as it is shown: links become links, and nothing else is markup.

use linkify::{LinkFinder, LinkKind};
use unicode_segmentation::UnicodeSegmentation;

pub struct Prose<'a> {
    pub pieces: Vec<Piece<'a>>,
    pub is_cut_short: bool,
}

pub struct Piece<'a> {
    pub text: &'a str,
    /// The whole address, even if `text` is cut short.
    pub link: Option<String>,
}

impl<'a> Prose<'a> {
    /// The first `most` characters of `body`.
    pub fn of(body: &'a str, most: usize) -> Self {
        let end = beginning(body, most).len();
        let mut finder = LinkFinder::new();
        // Looking for addresses with no scheme is slow, and only "www." marks one.
        let may_lack_scheme = body.to_ascii_lowercase().contains("www.");
        // Chinese has no spaces, so a link ends at the first character that is not ASCII.
        finder
            .kinds(&[LinkKind::Url])
            .url_must_have_scheme(!may_lack_scheme)
            .url_can_be_iri(false);
        let pieces = finder
            .spans(body)
            .take_while(|span| span.start() < end)
            .map(|span| Piece {
                text: &body[span.start()..span.end().min(end)],
                link: span.kind().and_then(|_| web_address(span.as_str())),
            });
        Self {
            pieces: pieces.collect(),
            is_cut_short: end < body.len(),
        }
    }
}

/// The start of a text, with an ellipsis if there is more.
pub fn excerpt(text: &str, most: usize) -> String {
    let start = beginning(text, most);
    if start.len() < text.len() {
        format!("{start}\u{2026}")
    } else {
        text.to_owned()
    }
}

/// It never splits a character, not even an emoji that is made of several.
fn beginning(text: &str, most: usize) -> &str {
    if text.len() <= most {
        return text;
    }
    text.grapheme_indices(true)
        .nth(most)
        .map_or(text, |(end, _)| &text[..end])
}

/// With no scheme, only "www." marks a link: "lunch.So" is a missing space.
fn web_address(found: &str) -> Option<String> {
    let start = found.to_ascii_lowercase();
    if start.starts_with("https://") || start.starts_with("http://") {
        Some(found.to_owned())
    } else {
        start
            .starts_with("www.")
            .then(|| format!("https://{found}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn links(body: &str, most: usize) -> Vec<String> {
        Prose::of(body, most)
            .pieces
            .into_iter()
            .filter_map(|piece| piece.link)
            .collect()
    }

    #[test]
    fn only_web_addresses_become_links() {
        let body = "菜单在https://example.com/a，很好吃 (www.example.org). lunch.So javascript://x.com/%0Aalert(1)";
        assert_eq!(
            links(body, 1000),
            ["https://example.com/a", "https://www.example.org"]
        );
    }

    #[test]
    fn a_link_that_is_cut_short_still_leads_to_the_whole_address() {
        let prose = Prose::of("👩‍👩‍👧 https://example.com/menu", 12);
        assert_eq!(
            prose
                .pieces
                .iter()
                .map(|piece| piece.text)
                .collect::<String>(),
            "👩‍👩‍👧 https://ex"
        );
        assert_eq!(
            links("https://example.com/menu", 12),
            ["https://example.com/menu"]
        );
        assert!(prose.is_cut_short);
    }
}
