//! Sites that a released binary made, opened by this one. `scripts/make-fixture` says what they hold.

use std::fs::{self, File};
use std::process::Command;

use flate2::read::GzDecoder;
use serde_json::Value;

use crate::backups::text_of;
use crate::support::*;

/// The released formats. Each one's site holds all that the one before does.
const FORMATS: [u32; 2] = [1, 2];

pub fn fixture(format: u32, kind: &str, ending: &str) -> std::path::PathBuf {
    in_project(&format!("tests/formats/{format}-lived-in.{kind}.{ending}"))
}

pub fn kind_under_test() -> &'static str {
    if database::is_mysql() {
        "mysql"
    } else {
        "sqlite"
    }
}

/// A stopped site whose database is still of a released format.
pub fn released_site(format: u32, settings: Fields) -> TestApp {
    let app = TestApp::stopped(settings);
    fs::create_dir(app.path("data")).unwrap();
    match (app.setting("DATABASE_URL"), format) {
        ("", 1) => app.sql(&text_of(&fixture(1, "sqlite", "sql.gz"))),
        ("", _) => {
            let mut packed =
                GzDecoder::new(File::open(fixture(format, "sqlite", "db.gz")).unwrap());
            std::io::copy(
                &mut packed,
                &mut File::create(app.path("data/potluck.db")).unwrap(),
            )
            .unwrap();
        }
        _ => {
            // MariaDB calls each table's check by this name, which MySQL allows only once.
            let dump = text_of(&fixture(format, "mysql", "sql.gz"));
            app.sql(&dump.replace("CONSTRAINT `CONSTRAINT_1` ", ""));
        }
    }
    app
}

/// Starts the site two hours after the fixture was made, and gives what its users held.
pub fn start(app: &mut TestApp, format: u32, kind: &str) -> Value {
    let held: Value =
        serde_json::from_slice(&fs::read(fixture(format, kind, "json")).unwrap()).unwrap();
    app.shift_clock(held["made_at"].as_i64().unwrap() + 7200 - jiff::Timestamp::now().as_second());
    app.server.start();
    app.settle();
    held
}

#[track_caller]
fn assert_whole(mut app: TestApp, format: u32, kind: &str, inbox: &Inbox) {
    let held = start(&mut app, format, kind);
    assert_format_1_is_whole(&app, &held, inbox);
    if format >= 2 {
        crate::format_2::assert_whole(&app, &held, inbox);
    }
    app.run(&["index", "check"]);
}

#[track_caller]
fn assert_format_1_is_whole(app: &TestApp, held: &Value, inbox: &Inbox) {
    let held = |name: &str| held[name].as_str().unwrap().to_owned();
    let (admin, mei) = (
        app.sign_in("chef"),
        app.guest().with_cookie("potluck", &held("cookie")),
    );

    assert!(mei.visit("/").says("Good to see you, 林梅 🥟"));
    assert_eq!(
        image::load_from_memory(&crate::pictures::avatar(&mei).bytes)
            .unwrap()
            .width(),
        320
    );
    assert_eq!(
        [
            mei.listed("/diners/mei/fans"),
            mei.listed("/settings/blocks")
        ],
        [vec!["ana", "tom"], vec!["ben"]]
    );
    assert_eq!(
        mei.visit("/notifications")
            .values("[data-diner]:has(.badge)", "data-diner"),
        ["ana"]
    );
    assert_eq!(
        [
            mei.get("/diners/cy").status,
            mei.get("/diners/ana/fans").status
        ],
        [404, 403]
    );
    admin.act("/admin/diners/cy/restore", &[("reason", "Appeal")]);
    assert_eq!(mei.visit("/diners/mei").count("fans"), 3);

    assert_eq!(admin.visit("/lotteries/1/proof.json").body, held("proof"));
    assert_eq!(
        app.verify("/lotteries/1")["replacements"][0]["reason"],
        "Gone home"
    );
    assert_eq!(admin.get("/lotteries/2/proof.json").status, 404);
    assert!(
        admin
            .press(&format!("/redeem?code={}", held("claim_code")), "Confirm")
            .says("Hand the prize over")
    );
    admin.press("/admin/lotteries/2/draw", "Reveal: Dish 0");
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step("/lotteries/3", step, &[]));
    wait_for("the automatic draw", || {
        admin.visit("/lotteries/4").winners() == ["tom"]
    });
    for lottery in 2..=4 {
        app.verify(&format!("/lotteries/{lottery}"));
    }

    let letter = inbox.next_to("mei@example.com");
    mei.press(&letter.path, "This is my address");
    app.guest()
        .act(&held("reset_link"), &[("password", "a brand new password")]);
    wait_for("the deleted diner to be swept", || {
        app.count("follows WHERE diner_id = 6") == 0
    });
    assert!(
        app.count("jobs WHERE kind = 'mail_winner'") >= 5,
        "the reminders still wait"
    );
}

#[test]
fn a_site_of_each_released_format_opens_whole_in_place() {
    for format in FORMATS {
        let inbox = Inbox::open();
        let app = released_site(format, &[("POTLUCK_SMTP_URL", &inbox.url())]);
        assert_whole(app, format, kind_under_test(), &inbox);
    }
}

#[test]
fn a_backup_of_each_released_format_from_either_database_opens_whole() {
    for format in FORMATS {
        for kind in ["sqlite", "mysql"] {
            let inbox = Inbox::open();
            let app = TestApp::stopped(&[("POTLUCK_SMTP_URL", &inbox.url())]);
            app.run(&["restore", fixture(format, kind, "backup").to_str().unwrap()]);
            assert_whole(app, format, kind, &inbox);
        }
    }
}

#[test]
fn an_upgraded_site_comes_back_whole_from_its_own_backup() {
    let old = released_site(2, &[]);
    old.follows();
    old.run(&["backup", &old.file("backup", "")]);
    let inbox = Inbox::open();
    let new = TestApp::stopped(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    new.run(&["restore", old.path("backup").to_str().unwrap()]);
    assert_whole(new, 2, kind_under_test(), &inbox);
}

#[test]
fn entrants_who_were_still_to_be_told_of_a_close_are_told() {
    let mut app = released_site(1, &[]);
    app.sql("DELETE FROM notifications; UPDATE lotteries SET notified_through = 3 WHERE id = 1");
    start(&mut app, 1, kind_under_test());
    wait_for("the last two entrants", || {
        app.count("notifications WHERE subject_id = 1") == 2
    });
    assert!(
        app.sign_in("ben")
            .visit("/notifications")
            .says("Entries have closed")
    );
}

#[test]
fn older_names_can_be_searched_without_their_accents_and_an_older_admins_link_dies_with_the_role() {
    let mut app = released_site(1, &[]);
    app.sql(
        "UPDATE diners SET name = 'José García', name_key = 'josé garcía', role = 2 WHERE handle = 'ben'",
    );
    let held = start(&mut app, 1, kind_under_test());
    wait_for("the new search keys", || {
        app.guest().listed("/diners?q=garcia+jose") == ["ben"]
    });
    app.sign_in("ben")
        .act("/admin/diners/chef/role", &[("role", "diner")]);
    assert_eq!(
        app.guest().get(held["reset_link"].as_str().unwrap()).status,
        403
    );
}

#[test]
fn a_backup_saves_the_format_that_it_finds() {
    let old = released_site(1, &[]);
    old.run(&["backup", &old.file("backup", "")]);
    assert_eq!(
        (old.count("__diesel_schema_migrations"), old.count("outbox")),
        (1, 1)
    );

    let inbox = Inbox::open();
    let new = TestApp::stopped(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    new.run(&["restore", old.path("backup").to_str().unwrap()]);
    assert_whole(new, 1, kind_under_test(), &inbox);
}

#[test]
fn an_upgrade_keeps_the_old_sqlite_file_and_says_where() {
    let app = released_site(1, &[("DATABASE_URL", "")]);
    let copy = app.path("data/potluck.format-1.db");
    assert!(
        app.try_run(&["export", "follows"], b"")
            .err
            .contains(copy.to_str().unwrap())
    );
    assert_eq!(app.try_run(&["export", "follows"], b"").err, "");

    let rolled_back = TestApp::stopped(&[("DATABASE_URL", "")]);
    fs::create_dir(rolled_back.path("data")).unwrap();
    fs::copy(copy, rolled_back.path("data/potluck.db")).unwrap();
    assert_eq!(
        (
            rolled_back.count("__diesel_schema_migrations"),
            rolled_back.count("diners")
        ),
        (1, 8)
    );
}

#[test]
fn commands_that_only_read_work_on_a_read_only_sqlite_file() {
    let app = TestApp::stopped(&[("DATABASE_URL", "")]);
    app.load("mei tom", "mei tom");
    let chmod = |mode| {
        assert!(
            Command::new("chmod")
                .args(["-R", mode])
                .arg(app.path("data"))
                .status()
                .unwrap()
                .success()
        )
    };
    for leaves_its_log in [true, false] {
        if !leaves_its_log {
            app.sql("PRAGMA wal_checkpoint");
        }
        chmod("a-w");
        let run = |words: &[&str]| {
            // Root ignores a file's permissions until it gives that power up.
            let as_anyone = r#"[ "$(id -u)" = 0 ] && set -- setpriv --bounding-set=-dac_override "$@"; exec "$@""#;
            let mut command = Command::new("sh");
            command.args([
                "-c",
                as_anyone,
                "sh",
                env!("CARGO_BIN_EXE_potluck"),
                "--database-url",
                "",
                "--data-dir",
            ]);
            command.arg(app.path("data")).args(words).output().unwrap()
        };
        let outputs = [
            run(&["export", "follows"]),
            run(&["backup", &app.file("backup", "")]),
            run(&["import", "follows", &app.file("more", "tom mei")]),
        ];
        chmod("u+w");
        assert_eq!(
            outputs.each_ref().map(|output| output.status.success()),
            [true, true, false],
            "{outputs:?}"
        );
        assert!(text_of(&app.path("backup")).contains("\"tom\""));
    }
}

#[cfg(feature = "mysql")]
#[test]
fn commands_that_only_read_work_for_a_mysql_user_who_may_only_read() {
    let url = database::SHARED.create();
    let (app, name) = (
        TestApp::stopped(&[("DATABASE_URL", &url)]),
        database::name_in(&url),
    );
    app.load("mei tom", "mei tom");
    database::SHARED.query(&format!(
        "CREATE USER {name}@localhost; GRANT SELECT ON {name}.* TO {name}@localhost"
    ));
    let reader = TestApp::stopped(&[("DATABASE_URL", &url.replace("root@", &format!("{name}@")))]);
    assert_eq!(reader.follows(), ["1 2"]);
    reader.run(&["backup", &reader.file("backup", "")]);
    reader.fail(&["diner", "add", "ana"]);
}

/// As diesel runs a migration: in a transaction, which MySQL commits at each change of a table.
#[cfg(feature = "mysql")]
#[test]
fn a_mysql_migration_that_is_interrupted_after_any_statement_can_be_run_again() {
    let folders = sorted(
        fs::read_dir(in_project("migrations/mysql"))
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>(),
    );
    let mut finished = String::new();
    for (version, folder) in (1..).zip(folders).skip(1) {
        let script = fs::read_to_string(folder.join("up.sql")).unwrap();
        let statements: Vec<_> = script.split_inclusive(";\n").collect();
        for count in 1..=statements.len() {
            if statements[count - 1].contains("SET @") || statements[count - 1].contains("PREPARE")
            {
                continue;
            }
            let app = released_site(1, &[("DATABASE_URL", &database::SHARED.create())]);
            app.sql(&format!(
                "{finished} BEGIN; {}",
                statements[..count].concat().trim_end()
            ));
            assert_eq!(
                app.follows().len(),
                3,
                "migration {version}, after statement {count}"
            );
            assert_eq!(
                [
                    app.count("jobs WHERE kind <> 'refresh_search_keys'"),
                    app.count("notifications WHERE actor_id = 2")
                ],
                [8, 1]
            );
        }
        finished += &format!(
            "{script} INSERT INTO __diesel_schema_migrations (version) VALUES ('{version:04}');"
        );
    }
}
