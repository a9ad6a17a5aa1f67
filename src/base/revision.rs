//! A short digest of what a form shows of the thing that it changes.

use std::fmt;

use serde::Serialize;

use super::secrets;

pub struct Revision {
    subject: &'static str,
    digest: String,
}

impl Revision {
    /// `subject` tells one page's forms apart.
    pub fn of(subject: &'static str, shown: impl Serialize) -> Self {
        let json = serde_json::to_vec(&shown).expect("plain values can be written as JSON");
        let mut digest = secrets::sha(json);
        digest.truncate(16);
        Self { subject, digest }
    }

    /// Whether `text` is any revision of the same subject.
    pub fn shares_subject_with(&self, text: &str) -> bool {
        text.split(':').next() == Some(self.subject)
    }
}

impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.subject, self.digest)
    }
}
