//! Reads a multipart body. Its files go to temporary files, and are never in memory.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;

use actix_multipart::{Field, Multipart};
use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use tokio::io::AsyncWriteExt;

use super::limits::{FormSize, MAX_BODY_BYTES, MAX_FILE_MEGABYTES};
use super::posted::Posted;
use super::refusal::FormRefusal;
use crate::base::error::{Error, Result};

const MAX_FIELDS: usize = 32;
const MAX_FILE_NAME: usize = 100;

const FILE_FIELDS: [&str; 3] = ["photo", "logo", "file"];

/// An uploaded file. It leaves the disk with its last clone, or with the process.
#[derive(Clone)]
pub struct Spooled {
    file: Arc<File>,
    /// As the browser gave it, to say which file is meant. It may be empty.
    pub name: String,
}

impl Spooled {
    pub fn open(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

pub(super) struct ChosenFile {
    pub field: String,
    /// `None` if it was too large.
    pub content: Option<Spooled>,
}

/// Adds the text fields to `posted`, and gives the files in the order in which they were sent.
pub(super) async fn receive(
    mut form: Multipart,
    size: FormSize,
    posted: &mut Posted,
) -> Result<Vec<ChosenFile>> {
    let mut receiver = Receiver {
        posted,
        size,
        files: Vec::new(),
        text_bytes: 0,
        file_bytes: 0,
    };
    for _ in 0..MAX_FIELDS {
        let Some(field) = form.try_next().await.map_err(|_| Error::Malformed)? else {
            return Ok(receiver.files);
        };
        let name = field.name().unwrap_or_default().to_owned();
        if FILE_FIELDS.contains(&name.as_str()) {
            receiver.spool(name, field).await?;
        } else {
            receiver.read_text(name, field).await?;
        }
    }
    Err(Error::Malformed)
}

struct Receiver<'a> {
    posted: &'a mut Posted,
    size: FormSize,
    files: Vec<ChosenFile>,
    text_bytes: usize,
    file_bytes: usize,
}

impl Receiver<'_> {
    async fn read_text(&mut self, name: String, mut field: Field) -> Result<()> {
        let mut text = Vec::new();
        while let Some(chunk) = field.try_next().await.map_err(|_| Error::Malformed)? {
            text.extend_from_slice(&chunk);
            self.text_bytes += chunk.len();
            // One field may be as long as a whole form, and the others still have their usual room.
            let most_in_all = self.size.bytes() + FormSize::Usual.bytes();
            if text.len() > self.size.bytes() || self.text_bytes > most_in_all {
                return Err(FormRefusal::TooLarge(self.size).into());
            }
        }
        let text = String::from_utf8_lossy(&text).into_owned();
        self.posted.fields.push((name, text));
        Ok(())
    }

    async fn spool(&mut self, name: String, mut field: Field) -> Result<()> {
        let given = field
            .content_disposition()
            .and_then(|header| header.get_filename());
        let file_name: String = given
            .unwrap_or_default()
            .chars()
            .take(MAX_FILE_NAME)
            .collect();
        let mut file = tokio::fs::File::from_std(tempfile::tempfile()?);
        let (mut digest, mut length) = (Sha256::new(), 0);
        let fits = |length| length <= MAX_FILE_MEGABYTES << 20;
        while let Some(chunk) = field.try_next().await.map_err(|_| Error::Malformed)? {
            length += chunk.len();
            self.file_bytes += chunk.len();
            if self.file_bytes > MAX_BODY_BYTES {
                return Err(FormRefusal::FileTooLarge.into());
            }
            if fits(length) {
                digest.update(&chunk);
                file.write_all(&chunk).await?;
            }
        }
        // A browser sends this for a field in which nothing was chosen.
        if length == 0 && file_name.is_empty() {
            return Ok(());
        }
        file.flush().await?;
        let content = Spooled {
            file: Arc::new(file.into_std().await),
            name: file_name,
        };
        if fits(length) {
            let digest = hex::encode(digest.finalize());
            self.posted.file_digests.push((name.clone(), digest));
        }
        self.files.push(ChosenFile {
            field: name,
            content: fits(length).then_some(content),
        });
        Ok(())
    }
}
