//! Decoders believe what a file says of its own sizes, and a failed allocation can't be caught.
//! So each picture is decoded by a process of its own, under limits.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use nix::sys::resource::{Resource, getrlimit, setrlimit};

use super::{Rendition, Shape, decode, encode};
use crate::base::error::Result;
use crate::base::i18n::{Message, Translated, message};

const MOST_MEGABYTES: u64 = 400;
const MOST_SECONDS: u64 = 120;

type Reply = Result<Vec<Rendition>, Translated>;

/// The inner error is the picture's fault.
pub(super) fn convert(upload: File, shapes: &[Shape]) -> Result<Result<Vec<Rendition>, Message>> {
    let mut worker = Command::new(this_program()?);
    worker
        .arg("convert-picture")
        .arg(serde_json::to_string(shapes)?);
    // It needs none of the settings, which hold passwords.
    worker
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| name == "LD_LIBRARY_PATH"));
    let output = worker.stdin(upload).stderr(Stdio::null()).output()?;
    if !output.status.success() {
        tracing::warn!("a picture's decoder ended with {}", output.status);
        return Ok(Err(message("problem-picture-memory")));
    }
    Ok(serde_json::from_slice::<Reply>(&output.stdout)?.map_err(Message::translated))
}

/// The other side of [`convert`].
pub fn serve(shapes: &str) -> anyhow::Result<()> {
    let limits = [
        (Resource::RLIMIT_DATA, MOST_MEGABYTES << 20),
        (Resource::RLIMIT_CPU, MOST_SECONDS),
        (Resource::RLIMIT_CORE, 0),
    ];
    for (resource, most) in limits {
        let limit = most.min(getrlimit(resource)?.0);
        setrlimit(resource, limit, limit)?;
    }
    let mut upload = Vec::new();
    io::stdin().read_to_end(&mut upload)?;
    let shapes: Vec<Shape> = serde_json::from_str(shapes)?;
    let reply: Reply = render_all(&upload, &shapes).map_err(|problem| problem.in_every_language());
    Ok(io::stdout().write_all(&serde_json::to_vec(&reply)?)?)
}

fn render_all(upload: &[u8], shapes: &[Shape]) -> Result<Vec<Rendition>, Message> {
    let decoded = decode::decode(upload, shapes)?;
    shapes
        .iter()
        .map(|shape| encode::render(&decoded, *shape))
        .collect()
}

fn this_program() -> io::Result<PathBuf> {
    // This still leads to it after an upgrade has replaced the file.
    if cfg!(target_os = "linux") {
        Ok("/proc/self/exe".into())
    } else {
        std::env::current_exe()
    }
}
