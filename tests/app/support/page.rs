//! An answer from the site, and what can be read from it.

use std::cell::OnceCell;

use scraper::{ElementRef, Html, Selector};
use ureq::http::HeaderMap;

pub struct Form {
    pub action: String,
    pub hidden: Vec<(String, String)>,
}

pub struct Page {
    pub status: u16,
    pub headers: HeaderMap,
    pub bytes: Vec<u8>,
    pub body: String,
    parsed: OnceCell<Box<Html>>,
}

impl Page {
    pub fn new(status: u16, headers: HeaderMap, bytes: Vec<u8>) -> Self {
        Self {
            status,
            headers,
            body: String::from_utf8_lossy(&bytes).into(),
            bytes,
            parsed: OnceCell::new(),
        }
    }

    pub fn of_html(html: &str) -> Self {
        Self::new(200, HeaderMap::new(), html.into())
    }

    pub fn html(&self) -> &Html {
        self.parsed
            .get_or_init(|| Box::new(Html::parse_document(&self.body)))
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }

    pub fn texts(&self, selector: &str) -> Vec<String> {
        self.html().select(&css(selector)).map(text_of).collect()
    }

    pub fn values(&self, selector: &str, attribute: &str) -> Vec<String> {
        self.html()
            .select(&css(selector))
            .filter_map(|found| Some(found.attr(attribute)?.to_owned()))
            .collect()
    }

    /// The first form that is posted to an address that ends so.
    #[track_caller]
    pub fn form(&self, ending: &str) -> Form {
        let selector = css(&format!("form[method=post][action$='{ending}']"));
        let form = self
            .html()
            .select(&selector)
            .next()
            .unwrap_or_else(|| panic!("no form for {ending}"));
        let field = |input: ElementRef| {
            Some((
                input.attr("name")?.to_owned(),
                input.attr("value")?.to_owned(),
            ))
        };
        let hidden = form
            .select(&css("[type=hidden]"))
            .filter_map(field)
            .collect();
        Form {
            action: form.attr("action").unwrap().to_owned(),
            hidden,
        }
    }

    pub fn notice(&self) -> String {
        self.texts("#notice").concat()
    }

    pub fn says(&self, words: &str) -> bool {
        self.texts("body").concat().contains(words)
    }

    pub fn diners(&self) -> Vec<String> {
        self.values("[data-list] [data-diner]", "data-diner")
    }

    pub fn notes(&self) -> Vec<String> {
        let ids = self.values("[data-list] [data-note]", "data-note");
        ids.iter().map(|id| format!("/notes/{id}")).collect()
    }

    /// The winners' numbers.
    pub fn numbers(&self) -> Vec<String> {
        self.values("[data-number]", "data-number")
    }

    /// One column of a spreadsheet.
    #[track_caller]
    pub fn column(&self, name: &str) -> Vec<String> {
        let mut sheet = csv::Reader::from_reader(&self.bytes[..]);
        let place = sheet
            .headers()
            .unwrap()
            .iter()
            .position(|header| header == name)
            .unwrap();
        sheet
            .records()
            .map(|row| row.unwrap()[place].to_owned())
            .collect()
    }

    pub fn winners(&self) -> Vec<String> {
        self.values("[data-winner]", "data-winner")
    }

    #[track_caller]
    pub fn count(&self, name: &str) -> usize {
        self.values(&format!("[data-count={name}]"), "value")[0]
            .parse()
            .unwrap()
    }

    pub fn link(&self, rel: &str) -> Option<String> {
        self.values(&format!("a[rel={rel}]"), "href").pop()
    }
}

pub(super) fn css(selector: &str) -> Selector {
    Selector::parse(selector).unwrap()
}

pub(super) fn text_of(element: ElementRef) -> String {
    element
        .text()
        .collect::<String>()
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
}
