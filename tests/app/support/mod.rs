//! A site of one's own for each test.

pub mod begun;
mod blank;
pub mod bucket;
pub mod certificate;
pub mod chromium;
#[cfg_attr(
    not(feature = "mysql"),
    allow(dead_code, reason = "some of it serves only tests of MySQL")
)]
pub mod database;
pub mod inbox;
pub mod page;
pub mod process;
pub mod program;
pub mod push_service;
pub mod receiver;
pub mod redis;
#[cfg(feature = "mysql")]
pub mod relay;
pub mod visitor;
pub mod webkit;
pub mod workbook;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use jiff::{SignedDuration, Timestamp};
use tempfile::TempDir;

pub use self::bucket::Bucket;
pub use self::certificate::Certificate;
pub use self::inbox::Inbox;
pub use self::page::{Form, Page};
pub use self::process::{Process, at_once, capped, free_port, limited_by, wait_for};
pub use self::program::Program;
pub use self::push_service::PushService;
pub use self::receiver::Receiver;
pub use self::redis::Redis;
pub use self::visitor::{Fields, Visitor};

pub const PASSWORD: &str = "lotus-root-soup-88";
pub const DAY: i64 = 86_400;

pub struct TestApp {
    pub server: Server,
    pub redis: Redis,
    settings: BTreeMap<String, String>,
    folder: TempDir,
}

pub struct Server {
    pub process: Process,
    pub origin: String,
}

pub struct Ran {
    pub succeeded: bool,
    pub out: String,
    pub err: String,
}

impl TestApp {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(settings: Fields) -> Self {
        let mut app = Self::stopped(settings);
        if !settings.iter().any(|(name, _)| *name == "DATABASE_URL") {
            blank::copy_into(&app);
        }
        app.server.start();
        app.settle();
        app
    }

    /// Redis runs, and the server does not yet. An empty setting is one that is not set.
    pub fn stopped(given: Fields) -> Self {
        let folder = TempDir::new().unwrap();
        let path = |name: &str| folder.path().join(name).display().to_string();
        let redis = Redis::start(&[]);
        let usual = [
            ("POTLUCK_DATA_DIR", path("data")),
            ("POTLUCK_TEST_CLOCK", path("clock")),
            ("POTLUCK_RATE_LIMITS", "off".into()),
            (
                "POTLUCK_DRAND_URL",
                format!("http://127.0.0.1:{}", free_port()),
            ),
            ("DATABASE_URL", database::empty()),
            ("REDIS_URL", redis.url()),
            ("RUST_LOG", "info".into()),
        ];
        let given = given.iter().map(|(name, value)| (*name, value.to_string()));
        let settings = usual
            .into_iter()
            .chain(given)
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        Self {
            server: Server::new(&settings),
            redis,
            settings,
            folder,
        }
    }

    /// The server comes back on another port.
    pub fn restart_with(&mut self, changed: Fields) {
        for (name, value) in changed {
            self.settings.insert(name.to_string(), value.to_string());
        }
        self.server = self.another_server();
        self.server.start();
    }

    pub fn another_server(&self) -> Server {
        Server::new(&self.settings)
    }

    /// A second server on the same database, already running.
    pub fn second_server(&self) -> Server {
        let mut server = self.another_server();
        server.start();
        server
    }

    pub fn setting(&self, name: &str) -> &str {
        &self.settings[name]
    }

    pub fn index(&self) -> String {
        self.server.index()
    }

    #[track_caller]
    pub fn settle(&self) {
        wait_for("the index to be current", || self.index() == "current");
    }

    /// Puts the site's clock this many seconds from the true time.
    pub fn shift_clock(&self, seconds: i64) {
        fs::rename(
            self.file("clock.new", seconds.to_string()),
            self.path("clock"),
        )
        .unwrap();
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        fs::write(self.path(name), content).unwrap();
        self.path(name).display().to_string()
    }

    pub fn command(&self) -> Command {
        potluck(&self.settings)
    }

    pub fn try_run(&self, words: &[&str], input: &[u8]) -> Ran {
        let mut command = self.command();
        let mut child = command
            .args(words)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        // A command that reads nothing may be gone already.
        let _ = child.stdin.take().unwrap().write_all(input);
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran {
            succeeded: output.status.success(),
            out,
            err,
        }
    }

    #[track_caller]
    pub fn run(&self, words: &[&str]) -> String {
        let ran = self.try_run(words, PASSWORD.as_bytes());
        assert!(ran.succeeded, "{words:?}: {}", ran.err);
        ran.out
    }

    /// Gives what the command said on standard error.
    #[track_caller]
    pub fn fail(&self, words: &[&str]) -> String {
        let ran = self.try_run(words, PASSWORD.as_bytes());
        assert!(
            !ran.succeeded && !ran.err.contains("panicked"),
            "{words:?}: {}{}",
            ran.out,
            ran.err
        );
        ran.err
    }

    /// Imports diners, whose ids follow their order, and follows such as "mei tom, tom ana", oldest first.
    pub fn load(&self, handles: &str, follows: &str) {
        let hash = bcrypt::hash(PASSWORD, 4).unwrap();
        let rows: String = handles
            .split_whitespace()
            .map(|handle| format!("{handle},{hash}\n"))
            .collect();
        self.run(&[
            "import",
            "diners",
            &self.file("diners.csv", format!("handle,password_hash\n{rows}")),
        ]);
        if !follows.is_empty() {
            self.run(&[
                "import",
                "follows",
                "--create-missing",
                &self.file("follows.txt", follows.replace(", ", "\n")),
            ]);
        }
    }

    /// The live follows, as "1 2".
    pub fn follows(&self) -> Vec<String> {
        self.run(&["export", "follows"])
            .lines()
            .skip(1)
            .map(|row| row.split(',').take(2).collect::<Vec<_>>().join(" "))
            .collect()
    }

    pub fn guest(&self) -> Visitor {
        Visitor::new(&self.server.origin)
    }

    /// Signs a new diner up.
    pub fn diner(&self, handle: &str) -> Visitor {
        let diner = self.guest();
        diner.act(
            "/signup",
            &[("handle", handle), ("name", handle), ("password", PASSWORD)],
        );
        diner
    }

    pub fn sign_in(&self, handle: &str) -> Visitor {
        let diner = self.guest();
        diner.act("/signin", &[("handle", handle), ("password", PASSWORD)]);
        diner
    }

    pub fn admin(&self) -> Visitor {
        self.run(&["diner", "add", "chef", "--admin"]);
        self.sign_in("chef")
    }

    /// Checks a lottery's public record with `potluck verify`, and gives its proof.
    #[track_caller]
    pub fn verify(&self, lottery: &str) -> serde_json::Value {
        self.run(&["verify", &format!("{}{lottery}", self.server.origin)]);
        serde_json::from_str(&self.guest().visit(&format!("{lottery}/proof.json")).body).unwrap()
    }
}

impl Server {
    fn new(settings: &BTreeMap<String, String>) -> Self {
        let (mut command, bind) = (potluck(settings), format!("127.0.0.1:{}", free_port()));
        command.args(["serve", "--bind", &bind]);
        Self {
            process: Process::new(command),
            origin: format!("http://{bind}"),
        }
    }

    pub fn start(&mut self) {
        self.process.start();
        wait_for("Potluck to start", || {
            Visitor::new(&self.origin).try_get("/healthz").is_ok()
        });
    }

    pub fn index(&self) -> String {
        let readiness = serde_json::from_str(&Visitor::new(&self.origin).get("/readyz").body)
            .unwrap_or(serde_json::Value::Null);
        readiness["index"].as_str().unwrap_or("unknown").to_owned()
    }
}

fn potluck(settings: &BTreeMap<String, String>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_potluck"));
    command
        .env_clear()
        .env("PATH", std::env::var("PATH").unwrap());
    command.envs(settings.iter().filter(|(_, value)| !value.is_empty()));
    command
}

pub fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The text of every file under one of the project's folders, pictures aside.
pub fn sources(folder: impl AsRef<Path>) -> String {
    let read = |path: PathBuf| {
        if path.is_dir() {
            sources(path)
        } else if path.extension().is_some_and(|kind| kind == "jpg") {
            String::new()
        } else {
            fs::read_to_string(path).unwrap()
        }
    };
    fs::read_dir(in_project(".").join(folder))
        .unwrap()
        .map(|entry| read(entry.unwrap().path()))
        .collect()
}

/// A closing time, in UTC.
pub fn in_seconds(seconds: i64) -> String {
    (Timestamp::now() + SignedDuration::from_secs(seconds))
        .strftime("%Y-%m-%dT%H:%M:%S")
        .to_string()
}

#[track_caller]
pub fn read_qr_code(png: &[u8]) -> String {
    let picture = image::load_from_memory(png).unwrap().into_luma8();
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let mut prepared = rqrr::PreparedImage::prepare_from_greyscale(width, height, |x, y| {
        picture[(x as u32, y as u32)].0[0]
    });
    prepared.detect_grids()[0].decode().unwrap().1
}

pub fn numbered(stem: &str, count: usize) -> Vec<String> {
    (1..=count)
        .map(|number| format!("{stem}{number}"))
        .collect()
}

pub fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort();
    items
}
