//! What a page may ask about the form that was posted to it.

use serde_json::json;

use super::frame::Visit;
use super::urls;
use crate::base::secrets;

impl Visit {
    /// `None` unless the form passed the CSRF check, as for [`super::Form`].
    pub fn field(&self, name: &str) -> Option<String> {
        if self.has_valid_csrf() {
            self.unchecked_field(name)
        } else {
            None
        }
    }

    /// For finding the way back from a form that is refused. Nothing may be done on its word.
    pub(super) fn unchecked_field(&self, name: &str) -> Option<String> {
        self.posted.borrow().get(name).map(str::to_owned)
    }

    /// A page that shows a form again can't put its file back.
    pub fn has_dropped_file(&self, field: &str) -> bool {
        self.posted
            .borrow()
            .file_digests
            .iter()
            .any(|(name, _)| name == field)
    }

    /// Where the posted form asked to return to, if that is on this site.
    pub fn next(&self) -> Option<String> {
        self.path_field("next")
    }

    pub(super) fn path_field(&self, name: &str) -> Option<String> {
        self.unchecked_field(name)
            .filter(|path| urls::on_this_site(path).is_some())
    }

    /// The same for two presses of one filling of one form, and for nothing else.
    /// `None` for a script that sent no `once` token: each of its posts is new.
    pub fn filling_digest(&self) -> Option<String> {
        let posted = self.posted.borrow();
        posted.get("once").filter(|token| !token.is_empty())?;
        let mut fields: Vec<_> = posted.without_passwords().collect();
        fields.sort_by_key(|(name, _)| name);
        Some(secrets::sha(
            json!([self.path, fields, posted.file_digests]).to_string(),
        ))
    }
}
