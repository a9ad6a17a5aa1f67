//! Servers that a test starts, stops and freezes.

use std::net::TcpListener;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

pub struct Process {
    pub command: Command,
    child: Option<Child>,
    log: NamedTempFile,
}

impl Process {
    pub fn new(mut command: Command) -> Self {
        let log = NamedTempFile::new().unwrap();
        let file = || log.as_file().try_clone().unwrap();
        command.stdin(Stdio::piped()).stdout(file()).stderr(file());
        Self {
            command,
            child: None,
            log,
        }
    }

    pub fn started(program: &str, words: &[&str]) -> Self {
        let mut process = Self::new(Command::new(program));
        process.command.args(words);
        process.start();
        process
    }

    pub fn start(&mut self) {
        let program = self.command.get_program().to_owned();
        self.child = Some(
            self.command
                .spawn()
                .unwrap_or_else(|error| panic!("{program:?}: {error}; run scripts/test")),
        );
    }

    pub fn id(&self) -> u32 {
        self.child.as_ref().unwrap().id()
    }

    pub fn peak_megabytes(&self) -> usize {
        peak_megabytes(self.id())
    }

    pub fn signal(&self, name: &str) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -{name} {}", self.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.child.take().unwrap().wait().unwrap()
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        if let Some(child) = &mut self.child {
            child.kill().unwrap();
            self.wait();
        }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&std::fs::read(&self.log).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let log = self.log();
            let lines: Vec<_> = log
                .lines()
                .filter(|line| !line.contains(" INFO "))
                .collect();
            eprintln!(
                "{:?}: {}",
                self.command.get_program(),
                lines[lines.len().saturating_sub(6)..].join("\n")
            );
        }
    }
}

/// 0 for a process that has ended.
pub fn peak_megabytes(process: u32) -> usize {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap_or_default();
    let kilobytes = status
        .split("VmHWM:")
        .nth(1)
        .and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    kilobytes.unwrap_or(0_usize) / 1024
}

/// The same command, which fails to allocate past this much.
pub fn capped(command: &Command, megabytes: u64) -> Command {
    limited_by(&format!("--data={}", megabytes << 20), command)
}

/// The same command, under one of `prlimit`'s options.
pub fn limited_by(limit: &str, command: &Command) -> Command {
    let mut capped = Command::new("prlimit");
    capped
        .arg(limit)
        .arg(command.get_program())
        .args(command.get_args());
    capped.env_clear().envs(
        command
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    capped
}

/// Below the range of outgoing connections, so that a server can come back on the same port.
pub fn free_port() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    let next = || {
        (12_000 + (std::process::id() * 613 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 20_000)
            as u16
    };
    std::iter::repeat_with(next)
        .find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok())
        .unwrap()
}

#[track_caller]
pub fn wait_for(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(25));
    }
}

/// Runs `work` with each number below `count`, all at the same time.
pub fn at_once<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let work = &work;
    thread::scope(|scope| {
        let threads: Vec<_> = (0..count)
            .map(|number| scope.spawn(move || work(number)))
            .collect();
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .collect()
    })
}
