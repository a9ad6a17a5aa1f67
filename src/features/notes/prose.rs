//! A note's text as it is shown: links become links, and nothing else is markup.

use linkify::{LinkFinder, LinkKind};
use unicode_normalization::char::is_combining_mark;
use unicode_segmentation::UnicodeSegmentation;

use crate::base::text;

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
    pub fn whole(body: &'a str) -> Self {
        Self::up_to(body, body.len())
    }

    /// No more than so many characters and lines of `body`.
    pub fn start_of(body: &'a str, characters: usize, lines: usize) -> Self {
        let start = beginning(body, characters);
        let line_end = start.match_indices('\n').nth(lines - 1);
        Self::up_to(
            body,
            line_end.map_or(start.len(), |(end, _)| start[..end].trim_end().len()),
        )
    }

    fn up_to(body: &'a str, end: usize) -> Self {
        let is_cut_short = end < body.len();
        // Looking for addresses with no scheme is slow, and only "www." marks one.
        let may_lack_scheme = body.to_ascii_lowercase().contains("www.");
        if !may_lack_scheme && !body.contains("://") {
            let text = &body[..end];
            return Self {
                pieces: vec![Piece { text, link: None }],
                is_cut_short,
            };
        }
        let mut finder = LinkFinder::new();
        finder
            .kinds(&[LinkKind::Url])
            .url_must_have_scheme(!may_lack_scheme);
        let (mut pieces, mut left) = (Vec::new(), end);
        for span in runs(body).into_iter().flat_map(|run| finder.spans(run)) {
            let text = &span.as_str()[..span.as_str().len().min(left)];
            if text.is_empty() {
                break;
            }
            left -= text.len();
            pieces.push(Piece {
                text,
                link: span.kind().and_then(|_| web_address(span.as_str())),
            });
        }
        Self {
            pieces,
            is_cut_short,
        }
    }
}

/// Cuts a text wherever no link goes on. Chinese has no spaces, so that is also where it meets a Latin letter or a digit.
fn runs(body: &str) -> Vec<&str> {
    let is_unspaced = |c: char| text::is_ideograph(c) || ('\u{3040}'..='\u{30ff}').contains(&c);
    let is_sign =
        |c: char| !c.is_ascii() && !c.is_alphanumeric() && !is_combining_mark(c) && c != '–';
    let ends_link =
        |one: char, other: char| is_sign(one) || is_unspaced(one) && other.is_ascii_alphanumeric();
    let (mut runs, mut start) = (Vec::new(), 0);
    for (before, (place, next)) in body.chars().zip(body.char_indices().skip(1)) {
        if ends_link(before, next) || ends_link(next, before) {
            runs.push(&body[start..place]);
            start = place;
        }
    }
    runs.push(&body[start..]);
    runs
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

/// As [`excerpt`], for plain text in which a link must still work: one that the cut would break is kept whole.
pub fn quotation(text: &str, most: usize) -> String {
    let (least, mut end) = (beginning(text, most).len(), 0);
    for piece in Prose::whole(text).pieces {
        end += piece.text.len();
        if end >= least {
            end = if piece.link.is_some() { end } else { least };
            break;
        }
    }
    if end < text.len() {
        format!("{} \u{2026}", text[..end].trim_end())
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
        Prose::start_of(body, most, 9)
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
    fn a_link_ends_where_a_reader_would_end_it() {
        for (before, link, after) in [
            ("菜单在", "https://example.com/menu", "，人均50元"),
            ("见", "https://example.com/menu", "很好吃"),
            ("", "https://example.com/wiki/Phở", " is good"),
            ("（", "https://example.com/wiki/小笼包", "）。"),
            ("", "https://example.com/wiki/Farm–to–table", "…"),
            ("", "https://bäckerei.example/", "😋"),
        ] {
            assert_eq!(links(&format!("{before}{link}{after}"), 1000), [link]);
        }
    }

    #[test]
    fn a_quotation_never_ends_inside_a_link() {
        let text = "Book at https://example.com/tables today";
        assert_eq!(quotation(text, 12), "Book at https://example.com/tables …");
        assert_eq!(quotation(text, 4), "Book …");
        assert_eq!(quotation(text, 99), text);
    }

    #[test]
    fn a_list_shows_only_so_many_lines() {
        let prose = Prose::start_of("a\n\n\n\nb", 100, 3);
        assert!(prose.is_cut_short && prose.pieces[0].text == "a");
    }

    #[test]
    fn a_link_that_is_cut_short_still_leads_to_the_whole_address() {
        let prose = Prose::start_of("👩‍👩‍👧 https://example.com/menu", 12, 9);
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
