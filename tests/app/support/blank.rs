//! A database with its tables and nothing in them. It is migrated once and then copied, which is far quicker.

use std::fs;
use std::sync::LazyLock;

use super::TestApp;
use super::database::{SHARED, is_mysql};

static SQLITE_FILE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let app = migrated();
    app.sql("PRAGMA wal_checkpoint(TRUNCATE)");
    fs::read(app.path("data/potluck.db")).unwrap()
});

static MYSQL_DUMP: LazyLock<String> = LazyLock::new(|| {
    let dump = SHARED.dump(migrated().setting("DATABASE_URL"));
    format!("SET foreign_key_checks = 0; {dump}")
});

fn migrated() -> TestApp {
    let app = TestApp::stopped(&[]);
    app.run(&["export", "follows"]);
    app
}

/// Fills the empty database under test.
pub fn copy_into(app: &TestApp) {
    if is_mysql() {
        app.sql(&MYSQL_DUMP);
    } else {
        fs::create_dir(app.path("data")).unwrap();
        fs::write(app.path("data/potluck.db"), &*SQLITE_FILE).unwrap();
    }
    // The stamp is how Redis's sets tell one database from another.
    let stamp: u32 = rand::random();
    app.sql(&format!("UPDATE change_log SET stamp = {stamp}"));
}
