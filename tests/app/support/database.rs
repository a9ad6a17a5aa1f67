//! The database under test: SQLite, or MariaDB if `POTLUCK_TEST_DATABASE` is `mysql`.
//! `POTLUCK_TEST_MYSQLD` names an Oracle MySQL server to try in MariaDB's place.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use diesel::connection::{Connection, SimpleConnection};
use tempfile::TempDir;

use super::{Process, free_port, wait_for};

/// A static is never dropped, so the server is tied to this process's end by its standard input.
const TETHER: &str = r#"exec 3<&0; (read _ <&3; kill -9 $$; rm -rf "$FOLDER") & exec "$@""#;

/// No test kills the shared server, so it need not wait for the disk.
const RELAXED: &str =
    "--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --innodb-flush-method=nosync";

pub static SHARED: LazyLock<MySql> = LazyLock::new(|| MySql::launch(TETHER, RELAXED));

pub fn is_mysql() -> bool {
    env::var("POTLUCK_TEST_DATABASE").is_ok_and(|kind| kind == "mysql")
}

/// A `DATABASE_URL`.
pub fn empty() -> String {
    if is_mysql() {
        SHARED.create()
    } else {
        String::new()
    }
}

pub struct MySql {
    pub process: Process,
    pub port: u16,
    folder: TempDir,
}

impl MySql {
    /// For a test that stops it, or reads its counters.
    pub fn private(options: &str) -> Self {
        Self::launch(r#"exec "$@""#, options)
    }

    fn launch(script: &str, more: &str) -> Self {
        let (folder, port, oracle) = (
            TempDir::new().unwrap(),
            free_port(),
            env::var("POTLUCK_TEST_MYSQLD").ok(),
        );
        let place = folder.path().display();
        // Only root's `--user` is heeded, and root must give one.
        let options = format!("--no-defaults --datadir={place}/data --tmpdir={place}");
        let (server, install) = match &oracle {
            Some(mysqld) => (
                format!("{mysqld} {options} --mysqlx=0"),
                format!("{mysqld} {options} --initialize-insecure"),
            ),
            None => (
                format!("mariadbd {options}"),
                format!("mariadb-install-db {options} --auth-root-authentication-method=normal"),
            ),
        };
        let installed = Command::new("sh").args(["-c", &install]).output().unwrap();
        assert!(
            installed.status.success(),
            "{}; run scripts/test",
            String::from_utf8_lossy(&installed.stderr)
        );

        let serve = format!(
            "{server} --user=root --bind-address=127.0.0.1 --port={port} --socket={place}/socket --max-connections=1000 {more}"
        );
        let mut command = Command::new("sh");
        command
            .args(["-c", script, "sh"])
            .args(serve.split_whitespace());
        command.env("FOLDER", folder.path());
        let mut mysql = Self {
            process: Process::new(command),
            port,
            folder,
        };
        mysql.start();
        mysql
    }

    pub fn start(&mut self) {
        self.process.start();
        wait_for("the database to start", || {
            self.client()
                .args(["-e", "SELECT 1"])
                .output()
                .unwrap()
                .status
                .success()
        });
    }

    pub fn create(&self) -> String {
        let name = format!("potluck_{:x}", rand::random::<u64>());
        self.query(&format!("CREATE DATABASE {name}"));
        format!("mysql://root@127.0.0.1:{}/{name}", self.port)
    }

    pub fn client(&self) -> Command {
        let mut client = Command::new("mariadb");
        client.args([
            "--no-defaults",
            "--default-character-set=utf8mb4",
            "-uroot",
            "-h127.0.0.1",
            &format!("-P{}", self.port),
        ]);
        client
    }

    #[track_caller]
    pub fn query(&self, sql: &str) -> String {
        let output = self
            .client()
            .args(["--batch", "--skip-column-names", "-e", sql])
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }
}

/// A blob of this many bytes, in SQL.
pub fn zeros(count: usize) -> String {
    if is_mysql() {
        format!("REPEAT(x'00', {count})")
    } else {
        format!("ZEROBLOB({count})")
    }
}

pub fn name_in(url: &str) -> &str {
    url.rsplit('/').next().unwrap()
}

pub fn sqlite(data_dir: impl AsRef<Path>) -> diesel::SqliteConnection {
    diesel::SqliteConnection::establish(data_dir.as_ref().join("potluck.db").to_str().unwrap())
        .unwrap()
}

impl super::TestApp {
    /// How many rows `SELECT ... FROM {rows}` would give.
    #[track_caller]
    pub fn count(&self, rows: &str) -> i64 {
        self.number(&format!("SELECT COUNT(*) FROM {rows}"))
    }

    #[track_caller]
    pub fn number(&self, query: &str) -> i64 {
        use diesel::RunQueryDsl;
        let query = format!("({query})");
        match self.setting("DATABASE_URL") {
            "" => {
                let mut sql = sqlite(self.path("data"));
                sql.batch_execute("PRAGMA busy_timeout = 9000").unwrap();
                diesel::select(diesel::dsl::sql::<diesel::sql_types::BigInt>(&query))
                    .get_result(&mut sql)
                    .unwrap()
            }
            #[cfg(feature = "mysql")]
            url => diesel::select(diesel::dsl::sql::<diesel::sql_types::BigInt>(&format!(
                "CAST({query} AS SIGNED)"
            )))
            .get_result(&mut diesel::MysqlConnection::establish(url).unwrap())
            .unwrap(),
            #[cfg(not(feature = "mysql"))]
            _ => panic!("MySQL needs --features mysql"),
        }
    }

    /// The size of the files in which the database keeps pictures.
    pub fn bytes_for_pictures(&self) -> u64 {
        let size = |file: PathBuf| file.metadata().map_or(0, |file| file.len());
        match self.setting("DATABASE_URL") {
            "" => size(self.path("data/potluck.db")) + size(self.path("data/potluck.db-wal")),
            url => {
                let table = format!("data/{}/picture_files.ibd", name_in(url));
                size(SHARED.folder.path().join(table))
            }
        }
    }

    /// Runs SQL behind the site's back.
    pub fn sql(&self, sql: &str) {
        match self.setting("DATABASE_URL") {
            "" => sqlite(self.path("data"))
                .batch_execute(&format!("PRAGMA busy_timeout = 9000; {sql}"))
                .unwrap(),
            #[cfg(feature = "mysql")]
            url => diesel::MysqlConnection::establish(url)
                .unwrap()
                .batch_execute(sql)
                .unwrap(),
            #[cfg(not(feature = "mysql"))]
            _ => panic!("MySQL needs --features mysql"),
        }
    }
}
