//! How much a form may hold.

pub const MAX_FIELDS: usize = 1000;

/// How much text a form may hold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormSize {
    /// Holds the longest lottery, in Chinese, percent-encoded.
    Usual,
    /// For a pasted spreadsheet.
    Long,
}

impl FormSize {
    pub fn bytes(self) -> usize {
        match self {
            Self::Usual => 64 << 10,
            Self::Long => 16 << 20,
        }
    }
}

pub const MAX_FILE_MEGABYTES: usize = 10;

/// A file that is too large is still read up to here, so that the form can come back with its text.
pub const MAX_BODY_BYTES: usize = 64 << 20;
