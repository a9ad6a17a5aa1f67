//! The database under test: SQLite, or MariaDB if `POTLUCK_TEST_DATABASE` is `mysql`.
//! `POTLUCK_TEST_MYSQLD` names an Oracle MySQL server to try in MariaDB's place.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use diesel::RunQueryDsl;
use diesel::connection::{Connection, SimpleConnection};
use tempfile::TempDir;

use super::{Process, free_port, wait_for};

/// A static is never dropped, so the server is tied to this process's end by its standard input.
const TETHER: &str = r#"exec 3<&0; (read _ <&3; kill -9 $$; rm -rf "$FOLDER") & exec "$@""#;

/// No test kills the shared server, so it need not wait for the disk. Tables in one file are quicker to make.
const RELAXED: &str = "--innodb-flush-log-at-trx-commit=0 --innodb-doublewrite=0 --innodb-flush-method=nosync \
                       --loose-debug-no-sync --innodb-file-per-table=0";

/// Writes the SQL that gives each of SQLite's rows as a line.
const SELECT_OF_EACH_TABLE: &str = "SELECT group_concat(one, ' UNION ALL ') FROM (
    SELECT format('SELECT concat_ws('' '', %Q, %s) AS line FROM `%s`',
                  tables.name, group_concat(format('quote(`%s`)', columns.name)), tables.name) AS one
    FROM pragma_table_list AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND tables.name NOT LIKE 'sqlite%' AND tables.name NOT IN ('LEFT_OUT')
    GROUP BY tables.name)";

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

    pub fn file_of(&self, url: &str, table: &str) -> PathBuf {
        let file = format!("data/{}/{table}.ibd", name_in(url));
        self.folder.path().join(file)
    }

    pub fn client(&self) -> Command {
        self.program("mariadb")
    }

    fn program(&self, name: &str) -> Command {
        let mut client = Command::new(name);
        client.args([
            "--no-defaults",
            "--default-character-set=utf8mb4",
            "-uroot",
            "-h127.0.0.1",
            &format!("-P{}", self.port),
        ]);
        client
    }

    /// The SQL that would make this database again.
    pub fn dump(&self, url: &str) -> String {
        let mut dump = self.program("mariadb-dump");
        output_of(dump.args(["--compact", name_in(url)]))
    }

    #[track_caller]
    pub fn query(&self, sql: &str) -> String {
        output_of(
            self.client()
                .args(["--batch", "--skip-column-names", "-e", sql]),
        )
    }
}

#[track_caller]
fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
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
        let query = format!("({query})");
        match self.setting("DATABASE_URL") {
            "" => {
                let mut sql = self.patient_sqlite();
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

    /// Text that changes with any row, except those of these tables.
    pub fn contents_outside(&self, tables: &[&str]) -> String {
        match self.setting("DATABASE_URL") {
            "" => {
                let mut sql = self.patient_sqlite();
                let mut text = |query: String| -> String {
                    let query = diesel::dsl::sql::<diesel::sql_types::Text>(&format!("({query})"));
                    diesel::select(query).get_result(&mut sql).unwrap()
                };
                let selects = text(SELECT_OF_EACH_TABLE.replace("LEFT_OUT", &tables.join("', '")));
                text(format!(
                    "SELECT group_concat(line, char(10)) FROM ({selects})"
                ))
            }
            url => {
                let all = SHARED.query(&format!("SHOW TABLES FROM {}", name_in(url)));
                let wanted = all.lines().filter(|table| !tables.contains(table));
                let names: Vec<_> = wanted
                    .map(|table| format!("{}.{table}", name_in(url)))
                    .collect();
                SHARED.query(&format!("CHECKSUM TABLE {}", names.join(", ")))
            }
        }
    }

    /// It waits for the server's writes.
    fn patient_sqlite(&self) -> diesel::SqliteConnection {
        let mut sql = sqlite(self.path("data"));
        sql.batch_execute("PRAGMA busy_timeout = 9000").unwrap();
        sql
    }

    /// Runs SQL behind the site's back.
    pub fn sql(&self, sql: &str) {
        match self.setting("DATABASE_URL") {
            "" => self.patient_sqlite().batch_execute(sql).unwrap(),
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
