//! A real Redis, on a socket in a folder of its own.

use std::path::PathBuf;

use redis::FromRedisValue;
use tempfile::TempDir;

use super::{Process, wait_for};

pub struct Redis {
    pub process: Process,
    folder: TempDir,
}

impl Redis {
    pub fn start(options: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let place = folder.path().to_str().unwrap();
        let usual = [
            "--dir",
            place,
            "--unixsocket",
            "socket",
            "--port",
            "0",
            "--bind",
            "127.0.0.1",
            "--save",
            "",
        ];
        let redis = Self {
            process: Process::started("redis-server", &[&usual, options].concat()),
            folder,
        };
        redis.wait();
        redis
    }

    /// From its last `SAVE`, if there was one.
    pub fn restart(&mut self) {
        self.process.kill();
        self.process.start();
        self.wait();
    }

    pub fn url(&self) -> String {
        format!("unix://{}", self.socket().display())
    }

    #[track_caller]
    pub fn ask<T: FromRedisValue>(&self, command: &str) -> T {
        let (name, words) = command.split_once(' ').unwrap_or((command, ""));
        let mut link = redis::Client::open(self.url())
            .unwrap()
            .get_connection()
            .unwrap();
        redis::cmd(name)
            .arg(words.split_whitespace().collect::<Vec<_>>())
            .query(&mut link)
            .unwrap()
    }

    #[track_caller]
    pub fn tell(&self, command: &str) {
        self.ask(command)
    }

    pub fn members(&self, set: &str) -> Vec<i64> {
        super::sorted(self.ask(&format!("SMEMBERS {set}")))
    }

    fn socket(&self) -> PathBuf {
        self.folder.path().join("socket")
    }

    fn wait(&self) {
        wait_for("Redis to start", || {
            std::os::unix::net::UnixStream::connect(self.socket()).is_ok()
        });
    }
}
