//! Markdown as HTML that holds nothing of the writer's but text and links.

use comrak::nodes::NodeValue;
use comrak::{Anchorizer, Arena, Node, Options};
use percent_encoding::percent_decode_str;

use super::site::SitePage;

/// Of a heading's id, which could otherwise be that of a part of the layout.
const ID_PREFIX: &str = "section-";

pub fn to_html(markdown: &str) -> String {
    let mut options = Options::default();
    options.extension.table = true;
    options.extension.strikethrough = true;
    options.extension.cjk_friendly_emphasis = true;
    options.extension.header_id_prefix = Some(ID_PREFIX.to_owned());
    options.render.hardbreaks = true;
    options.render.escape = true;

    let arena = Arena::new();
    let document = comrak::parse_document(&arena, markdown, &options);
    let nodes: Vec<_> = document.descendants().collect();
    nodes.into_iter().for_each(tame);
    let mut page = String::new();
    comrak::format_html(document, &options, &mut page).expect("a String takes any text");
    page
}

fn tame(node: Node) {
    match &mut node.data_mut().value {
        // The page's own title is its one h1.
        NodeValue::Heading(heading) => heading.level = heading.level.max(2),
        NodeValue::Link(link) if runs_code(&link.url) => link.url = "#".into(),
        NodeValue::Link(link) => {
            if let Some(section) = to_section(&link.url) {
                link.url = section;
            }
        }
        // The content policy would block a picture from elsewhere. Its description stays.
        NodeValue::Image(_) => {
            while let Some(description) = node.first_child() {
                node.insert_before(description);
            }
            node.detach();
        }
        _ => {}
    }
}

/// An address with no scheme is on this site.
fn runs_code(address: &str) -> bool {
    url::Url::parse(address)
        .is_ok_and(|url| !["http", "https", "mailto", "tel"].contains(&url.scheme()))
}

/// For a link to a heading, on this page or on another of the written ones.
fn to_section(address: &str) -> Option<String> {
    let (path, heading) = address.split_once('#')?;
    let is_written = |page: &SitePage| path.strip_prefix('/') == Some(page.slug());
    if !path.is_empty() && !SitePage::ALL.iter().any(is_written) {
        return None;
    }
    let id = Anchorizer::new().anchorize(&percent_decode_str(heading).decode_utf8_lossy());
    Some(format!("{path}#{ID_PREFIX}{id}"))
}
