use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;

use crate::pictures::{avatar, encoded};
use crate::support::*;

pub fn text_of(backup: &Path) -> String {
    std::io::read_to_string(GzDecoder::new(File::open(backup).unwrap())).unwrap()
}

/// Mei has a picture and a fan, has won lottery 1, and has entered lottery 2, which is still open.
fn lived_in(app: &TestApp) -> Visitor {
    app.load("mei tom", "tom mei");
    let (admin, mei) = (app.admin(), app.sign_in("mei"));
    mei.act(
        "/settings/profile",
        &[("name", "林梅 🥟"), ("bio", "[\"two\",\n\\lines]")],
    );
    mei.upload("/settings/avatar", &encoded(image::ImageFormat::Png));
    admin.tap(&mei.write_with_photo(&[]).0, "like");
    for _ in 0..2 {
        mei.enter(&admin.publish(&[1], &[("closes_at", "2099-01-01T00:00")]));
    }
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step("/lotteries/1", step, &[]));
    mei
}

#[track_caller]
fn assert_whole(app: &TestApp) {
    app.settle();
    let (admin, mei) = (app.sign_in("chef"), app.sign_in("mei"));
    assert!(
        mei.visit("/diners/mei").says("林梅 🥟")
            && mei.visit("/diners/mei").says("[\"two\", \\lines]")
    );
    assert_eq!(mei.listed("/diners/mei/fans"), ["tom"]);
    assert_eq!(
        image::load_from_memory(&avatar(&mei).bytes)
            .unwrap()
            .width(),
        320
    );
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step("/lotteries/2", step, &[]));
    assert!(
        ["/lotteries/1", "/lotteries/2"]
            .iter()
            .all(|lottery| app.verify(lottery)["winners"][0][0] == 1)
    );
    app.run(&["index", "check"]);
}

fn round_trip(to: Fields) {
    let old = TestApp::start();
    let (mei, backup) = (lived_in(&old), old.file("backup", ""));
    // More than one batch, and one diner's rows across the edge of two.
    let many: String = (0..5100)
        .map(|n| format!("{} {}\n", 10 + n / 90, 100 + n % 90))
        .collect();
    old.run(&[
        "import",
        "follows",
        "--create-missing",
        &old.file("many", many),
    ]);
    old.run(&["backup", &backup]);

    let mut new = TestApp::stopped(to);
    new.run(&["restore", &backup]);
    assert!(new.fail(&["restore", &backup]).contains("not empty"));
    assert_eq!(new.follows(), old.follows());
    new.server.start();
    let note = mei.at(&new.server.origin).visit("/notes/1");
    assert_eq!(note.count("likes"), 1);
    assert!(
        image::load_from_memory(
            &new.guest()
                .visit(&note.values(".photos img", "src")[0])
                .bytes
        )
        .is_ok()
    );
    assert_whole(&new);
}

#[test]
fn a_backup_taken_while_serving_restores_into_sqlite() {
    round_trip(&[("DATABASE_URL", "")]);
}

#[cfg(feature = "mysql")]
#[test]
fn a_backup_taken_while_serving_restores_into_mysql() {
    round_trip(&[("DATABASE_URL", &database::SHARED.create())]);
}

#[test]
fn a_backup_holds_every_table_that_is_not_rebuilt() {
    let app = TestApp::stopped(&[]);
    app.load("mei", "");
    app.run(&["backup", &app.file("backup", "")]);
    let (text, schema) = (text_of(&app.path("backup")), sources("src/store/sql"));
    let table = regex::Regex::new(r"table! \{\s*([a-z]\w+)").unwrap();
    let tables = table
        .captures_iter(&schema)
        .map(|found| found[1].to_owned());
    let missing = tables.filter(|table| !text.contains(&format!("\"table\":\"{table}\"")));
    assert_eq!(missing.into_iter().collect::<Vec<_>>(), ["change_log"]);
}

#[test]
fn a_restore_never_gives_out_a_discarded_drafts_id_again() {
    let old = TestApp::start();
    let admin = old.admin();
    admin.draft(&[1], &[]);
    admin.step("/lotteries/1", "discard", &[]);
    old.run(&["backup", &old.file("backup", "")]);

    let mut new = TestApp::start();
    new.server.process.kill();
    new.run(&["restore", old.path("backup").to_str().unwrap()]);
    new.server.start();
    assert_eq!(new.sign_in("chef").publish(&[1], &[]), "/lotteries/2");
}

#[test]
fn a_damaged_backup_leaves_nothing_behind() {
    let (whole, app) = (in_project("tests/formats/1.backup"), TestApp::stopped(&[]));
    let (bytes, text) = (fs::read(&whole).unwrap(), text_of(&whole));
    let mut flipped = bytes.clone();
    flipped[bytes.len() / 2] ^= 1;
    let unfinished = gzipped(text.trim_end().rsplit_once('\n').unwrap().0);
    for damaged in [
        flipped,
        bytes[..bytes.len() - 9].to_vec(),
        unfinished,
        b"handle\nmei\n".to_vec(),
    ] {
        assert!(
            app.fail(&["restore", &app.file("damaged", damaged)])
                .contains("damaged, or is not")
        );
    }
    app.run(&["restore", whole.to_str().unwrap()]);
}

#[test]
fn a_small_file_that_unpacks_to_a_vast_line_is_refused_within_bounded_memory() {
    let app = TestApp::stopped(&[]);
    let start = text_of(&in_project("tests/formats/1.backup"));
    for (opening, filling) in [
        ("[", "0,"),
        ("[[", "0,"),
        ("[\"", "aa"),
        ("{\"table\":[", "0,"),
    ] {
        let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        write!(
            file,
            "{}\n{opening}{}0]]",
            start.lines().next().unwrap(),
            filling.repeat(10 << 20)
        )
        .unwrap();
        let path = app.file("vast", file.finish().unwrap());
        let ran = capped(&app.command(), 200)
            .args(["restore", &path])
            .output()
            .unwrap();
        let said = String::from_utf8_lossy(&ran.stderr);
        assert!(said.contains("damaged, or is not"), "{opening}: {said}");
    }
}

/// The files in `tests/formats` hold what `lived_in` makes. They never change: a new format adds its own.
#[test]
fn the_backup_and_the_database_of_format_1_open_whole() {
    let mut restored = TestApp::stopped(&[]);
    restored.run(&[
        "restore",
        in_project("tests/formats/1.backup").to_str().unwrap(),
    ]);
    let mut opened = TestApp::stopped(&[]);
    fs::create_dir(opened.path("data")).unwrap();
    opened.sql(&text_of(&in_project(if database::is_mysql() {
        "tests/formats/1.mysql.sql.gz"
    } else {
        "tests/formats/1.sqlite.sql.gz"
    })));
    for app in [&mut restored, &mut opened] {
        app.server.start();
        assert_whole(app);
    }
}

#[test]
fn a_database_from_a_newer_potluck_is_refused() {
    let app = TestApp::stopped(&[]);
    app.load("mei", "");
    app.sql("INSERT INTO __diesel_schema_migrations (version) VALUES ('9999')");
    assert!(app.fail(&["export", "follows"]).contains("newer Potluck"));
}

#[test]
fn a_wrong_data_folder_does_not_overwrite_a_backup() {
    let app = TestApp::stopped(&[]);
    assert!(
        app.fail(&["backup", &app.file("backup", "last night")])
            .contains("the database is empty")
    );
    assert_eq!(fs::read(app.path("backup")).unwrap(), b"last night");
    let to_a_new_file = app.try_run(&["backup", &app.file("tonight", "")], b"");
    assert!(to_a_new_file.err.contains("check POTLUCK_DATA_DIR"));
    assert!(!app.path("data").exists());
}

fn compacting_gives_back_the_room_of_deleted_pictures(app: &TestApp, files: &[PathBuf]) {
    let size = |file: &PathBuf| file.metadata().map_or(0, |file| file.len());
    let room = || files.iter().map(size).sum::<u64>();
    let mei = app.diner("mei");
    app.sql("DELETE FROM picture_files");
    let before = room();
    app.run(&["compact"]);
    assert!(room() + (10 << 20) < before);
    mei.write_with_photo(&[]);
    assert_eq!(app.guest().listed("/diners?q=mei"), ["mei"]);
}

#[test]
fn sqlite_is_compacted() {
    let app = TestApp::with(&[("DATABASE_URL", "")]);
    app.sql("INSERT INTO picture_files VALUES ('large', ZEROBLOB(12 << 20))");
    let files = ["data/potluck.db", "data/potluck.db-wal"].map(|file| app.path(file));
    compacting_gives_back_the_room_of_deleted_pictures(&app, &files);
}

#[cfg(feature = "mysql")]
#[test]
fn mysql_is_compacted() {
    let mysql = database::MySql::private("");
    let url = mysql.create();
    let app = TestApp::with(&[("DATABASE_URL", &url)]);
    app.sql("INSERT INTO picture_files VALUES ('large', REPEAT(x'00', 12 << 20))");
    let files = [mysql.file_of(&url, "picture_files")];
    compacting_gives_back_the_room_of_deleted_pictures(&app, &files);
}

fn gzipped(text: &str) -> Vec<u8> {
    let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(text.as_bytes()).unwrap();
    file.finish().unwrap()
}

#[test]
fn a_sheet_of_nine_megabytes_comes_back_whole() {
    let (old, new) = (TestApp::stopped(&[]), TestApp::stopped(&[]));
    old.load("mei", "");
    let sheet = database::zeros(9 << 20);
    old.sql(&format!(
        "INSERT INTO member_sheets VALUES (1, '', 0, {sheet})"
    ));
    let backup = old.file("backup", "");
    old.run(&["backup", &backup]);
    new.run(&["restore", &backup]);
    assert_eq!(new.count(&format!("member_sheets WHERE file = {sheet}")), 1);
}

#[test]
fn a_released_backup_that_lost_its_sheet_restores_the_rest_and_says_so() {
    let text = text_of(&in_project("tests/formats/2-lived-in.mysql.backup"));
    let sheet = hex::encode_upper("name,email\nJo,jo@example.com\n");
    let mut app = TestApp::stopped(&[]);
    let backup = app.file(
        "backup",
        gzipped(&text.replace(&format!("\"{sheet}\""), "null")),
    );
    let restored = app.try_run(&["restore", &backup], b"");
    assert!(restored.succeeded && restored.err.contains("upload it again"));

    // As if its import had just begun.
    app.sql(
        r#"INSERT INTO member_imports (sheet_id, started_at, percent) VALUES (1, 9000000000000000, 0);
           INSERT INTO jobs (kind, payload, due_at)
           VALUES ('import_members', '{"sheet": 1, "matching": {"places": {}, "date_order": null}}', 0)"#,
    );
    app.server.start();
    wait_for("the import to end", || {
        app.count("jobs WHERE kind = 'import_members'") == 0
    });
    assert!(
        app.sign_in("chef")
            .visit("/admin/members/sheets/1")
            .says("empty")
    );
}

#[test]
fn a_check_proves_a_backup_without_touching_the_site() {
    let (whole, app) = (
        in_project("tests/formats/2-lived-in.sqlite.backup"),
        TestApp::stopped(&[]),
    );
    assert!(
        app.run(&["restore", "--check", whole.to_str().unwrap()])
            .contains("can be restored")
    );
    assert!(!app.path("data").exists());

    let text = text_of(&whole);
    let two_meis = app.file("two", gzipped(&text.replace("\"tom\"", "\"mei\"")));
    assert!(
        app.fail(&["restore", "--check", &two_meis])
            .contains("cannot fill the table diners")
    );
    let cut_off = app.file("cut", &fs::read(&whole).unwrap()[..2000]);
    assert!(
        app.fail(&["restore", "--check", &cut_off])
            .contains("damaged")
    );
}

#[test]
fn a_backup_that_could_not_be_restored_fails_and_leaves_the_last_one() {
    let app = TestApp::stopped(&[]);
    app.load("mei", "");
    let unchecked = if database::is_mysql() {
        "SET foreign_key_checks = 0"
    } else {
        "PRAGMA foreign_keys = OFF"
    };
    app.sql(&format!(
        "{unchecked}; INSERT INTO hidden_likers VALUES (99)"
    ));
    assert!(
        app.fail(&["backup", &app.file("backup", "last night")])
            .contains("trial restore failed")
    );
    assert_eq!(fs::read(app.path("backup")).unwrap(), b"last night");
}
