//! The Redis that `potluck serve` runs for itself when it is given none. It keeps nothing on disk.

use std::fs::File;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

use crate::base::config::Config;
use crate::store::sql::database::create_data_dir;

/// Standard input closes when Potluck ends, even by `kill -9`. The watcher then ends its process group.
const TETHER: &str = r#"exec 3<&0; (read _ <&3; kill -9 0) & exec "$@""#;
const SOCKET: &str = "redis.sock";
const STARTUP_PATIENCE: Duration = Duration::from_secs(3);

pub fn socket(config: &Config) -> PathBuf {
    config.data_dir.join(SOCKET)
}

pub fn is_running(config: &Config) -> bool {
    UnixStream::connect(socket(config)).is_ok()
}

/// Starts it, waits until it listens, and starts it again whenever it stops.
pub fn start(config: &Config) -> anyhow::Result<()> {
    let program = which::which("redis-server").or_else(|_| which::which("valkey-server"));
    let program = program
        .ok()
        .context("neither redis-server nor valkey-server is on PATH, and one can be installed")?;
    create_data_dir(&config.data_dir)?;
    std::os::unix::net::SocketAddr::from_pathname(socket(config))
        .context("the data folder's path is too long for a socket")?;
    let (lock, folder) = (
        File::create(config.data_dir.join("redis.lock"))?,
        config.data_dir.clone(),
    );
    std::thread::spawn(move || {
        // A second server on this folder shares the first one's Redis, and takes over when that one ends.
        while lock.lock().is_ok() {
            if let Err(error) = run(&program, &folder) {
                tracing::debug!("cannot run {}: {error}", program.display());
            }
            std::thread::sleep(Duration::from_secs(1));
        }
    });
    let deadline = Instant::now() + STARTUP_PATIENCE;
    while !is_running(config) {
        ensure!(Instant::now() < deadline, "the private Redis did not start");
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

fn run(program: &Path, folder: &Path) -> std::io::Result<()> {
    let mut redis = Command::new("sh")
        .args(["-c", TETHER, "sh"])
        .arg(program)
        .args([
            "--port",
            "0",
            "--unixsocket",
            SOCKET,
            "--unixsocketperm",
            "600",
        ])
        .args(["--save", "", "--appendonly", "no"])
        // From 7.2, Redis exits on a locale that is not installed.
        .env("LC_ALL", "C")
        .current_dir(folder)
        .process_group(0)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()?;
    // `wait` would close it.
    let _tether = redis.stdin.take();
    redis.wait().map(drop)
}
