//! A form acts on what its user saw. It carries that thing's revision, which the write compares with the present one.

use super::frame::Visit;
use super::refusal::FormRefusal;
use crate::base::error::Result;
use crate::base::revision::Revision;

/// What the posted form was showing.
pub struct Shown {
    /// Empty from a script, which has seen nothing and is not checked.
    revision: String,
    page: String,
}

impl Shown {
    pub fn is_from_a_page(&self) -> bool {
        !self.revision.is_empty()
    }

    pub fn ensure_is_still(&self, present: &Revision) -> Result<()> {
        if !self.is_from_a_page() || self.revision == present.to_string() {
            return Ok(());
        }
        let page = self.page.clone();
        Err(FormRefusal::Outdated { page }.into())
    }
}

impl Visit {
    pub fn shown(&self) -> Shown {
        Shown {
            revision: self.posted_revision(),
            page: self.here(),
        }
    }

    pub fn posted_revision(&self) -> String {
        self.unchecked_field("revision").unwrap_or_default()
    }

    /// For a form's hidden field. A form that comes back with what was typed keeps the revision that it was typed on.
    pub fn revision(&self, present: Revision) -> String {
        let posted = self.posted_revision();
        if present.shares_subject_with(&posted) {
            posted
        } else {
            present.to_string()
        }
    }
}
