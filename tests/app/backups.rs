use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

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
    let many = String::from_iter((0..5100).map(|n| format!("{} {}\n", 10 + n / 90, 100 + n % 90)));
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
    assert_eq!(Vec::from_iter(missing), ["change_log"]);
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
    let mut unfinished = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    unfinished
        .write_all(text.trim_end().rsplit_once('\n').unwrap().0.as_bytes())
        .unwrap();
    for damaged in [
        flipped,
        bytes[..bytes.len() - 9].to_vec(),
        unfinished.finish().unwrap(),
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

#[test]
fn compacting_gives_back_the_room_of_deleted_pictures() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    app.sql(&format!(
        "INSERT INTO picture_files VALUES ('large', {}); DELETE FROM picture_files",
        database::zeros(12 << 20)
    ));
    let before = app.bytes_for_pictures();
    app.run(&["compact"]);
    assert!(app.bytes_for_pictures() + (10 << 20) < before);
    mei.write_with_photo(&[]);
    assert_eq!(app.guest().listed("/diners?q=mei"), ["mei"]);
}
