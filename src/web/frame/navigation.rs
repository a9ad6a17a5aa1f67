//! Where the visitor is, and where they were going.

use super::Visit;
use crate::base::paging::RowIds;
use crate::web::posted::Posted;
use crate::web::urls;

const PIN: &str = "pin";

impl Visit {
    /// The page that the visitor is on: this one, or the one that a form was sent from.
    pub fn here(&self) -> String {
        let location = self
            .pinned()
            .or(self.location.as_deref())
            .and_then(urls::on_this_site)
            .map(str::to_owned);
        let here = location
            .or_else(|| self.path_field("page"))
            .or_else(|| self.next());
        here.unwrap_or_else(|| "/".to_owned())
    }

    /// Has the page's buttons, and Back, lead to this address with these rows in it, which [`Self::pinned_rows`] then gives.
    pub fn pin(&self, rows: &RowIds) {
        if rows.0.is_empty() {
            return;
        }
        let Some(location) = &self.location else {
            return;
        };
        let separator = if location.contains('?') { '&' } else { '?' };
        self.pinned.get_or_init(|| match self.query_field(PIN) {
            Some(_) => location.clone(),
            None => format!("{location}{separator}{PIN}={rows}"),
        });
    }

    pub fn pinned_rows(&self) -> RowIds {
        self.query_field(PIN).unwrap_or_default().into()
    }

    pub fn pinned(&self) -> Option<&str> {
        self.pinned.get().map(String::as_str)
    }

    /// Where a guest should be once signed in: here, or the page that they were already on the way to.
    pub fn onward(&self) -> String {
        let here = self.here();
        if !urls::is_step_of_getting_in(&here) && !urls::is_step_of_getting_in(&self.path) {
            return here;
        }
        let query = Posted::parse(
            here.split_once('?')
                .map_or("", |(_, query)| query)
                .as_bytes(),
        );
        let asked = query
            .get("next")
            .and_then(urls::on_this_site)
            .map(str::to_owned);
        self.next().or(asked).unwrap_or_default()
    }

    /// Of a GET.
    pub fn query_field(&self, name: &str) -> Option<String> {
        let (_, query) = self.location.as_deref()?.split_once('?')?;
        Posted::parse(query.as_bytes()).get(name).map(str::to_owned)
    }

    pub fn is_in(&self, section: &str) -> bool {
        self.path == section || section != "/" && self.path.starts_with(section)
    }

    pub fn is_in_any(&self, sections: &[&str]) -> bool {
        sections.iter().any(|section| self.is_in(section))
    }
}
