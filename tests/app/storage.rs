//! Pictures in a folder or a bucket.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::pictures::noise;
use crate::support::visitor::one_pixel;
use crate::support::*;

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn post_photo(diner: &Visitor) -> Page {
    diner.upload_with(
        "/notes",
        &[("csrf", &diner.csrf()), ("body", "Supper")],
        &one_pixel(),
    )
}

fn keeps_checks_and_removes_pictures(settings: Fields, folder: &Path) {
    let app = TestApp::with(settings);
    let mei = app.diner("mei");
    let (note, photo) = mei.write_with_photo(&[("audience", "friends")]);
    assert_eq!((files_in(folder).len(), app.count("picture_files")), (2, 0));
    let stored = fs::read(folder.join(photo.rsplit('/').next().unwrap())).unwrap();
    assert_eq!(mei.visit(&photo).bytes, stored);
    assert_eq!(app.guest().get(&photo).status, 404);

    mei.tap(&note, "delete");
    assert_eq!(mei.get(&photo).status, 404);
    wait_for("the sweep", || {
        files_in(folder).is_empty() && app.count("pictures") == 0
    });
}

#[test]
fn a_folder_keeps_pictures_behind_the_sites_checks_until_they_are_deleted() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("file://{}", folder.path().display());
    keeps_checks_and_removes_pictures(&[("POTLUCK_PICTURES_URL", &url)], folder.path());
}

#[test]
fn a_bucket_keeps_pictures_behind_the_sites_checks_until_they_are_deleted() {
    let bucket = Bucket::start();
    keeps_checks_and_removes_pictures(&bucket.settings(), &bucket.folder());
}

#[test]
fn while_the_storage_is_down_pages_work_and_an_upload_says_why_it_failed() {
    let bucket = Bucket::start();
    let app = TestApp::with(&bucket.settings());
    let mei = app.diner("mei");
    let (note, photo) = mei.write_with_photo(&[]);
    bucket.set_down(true);
    mei.visit(&note);
    mei.write("Only words", &[]);
    let refusal = post_photo(&mei);
    assert!(refusal.status == 503 && refusal.says("Pictures can't be saved"));
    assert_eq!(refusal.texts("textarea"), ["Supper"]);
    assert_eq!(mei.get(&photo).status, 503);
    assert!(
        app.fail(&["backup", &app.file("backup", "last night")])
            .contains("cannot read")
    );
    assert_eq!(fs::read(app.path("backup")).unwrap(), b"last night");

    bucket.set_down(false);
    assert_eq!(
        [mei.get(&photo).status, post_photo(&mei).status],
        [200, 303]
    );
    assert!(!app.server.process.log().contains(bucket::SECRET));
}

#[test]
fn a_wrong_key_is_named_and_moves_nothing() {
    let bucket = Bucket::start();
    let mut app = TestApp::start();
    let (_, photo) = app.diner("mei").write_with_photo(&[]);
    app.restart_with(
        &[
            &bucket.settings()[..],
            &[("AWS_SECRET_ACCESS_KEY", "wrong")],
        ]
        .concat(),
    );
    assert!(app.fail(&["pictures", "move"]).contains("403"));
    app.guest().visit(&photo);
    assert_eq!(app.count("picture_files"), 2);
}

#[test]
fn pictures_move_either_way_while_they_are_served_and_their_bytes_stay_the_same() {
    let bucket = Bucket::start();
    let mut app = TestApp::start();
    let mei = app.diner("mei");
    let paths: Vec<_> = (0..12).map(|_| mei.write_with_photo(&[]).1).collect();
    let fetch = |app: &TestApp| {
        paths
            .iter()
            .map(|path| app.guest().visit(path).bytes)
            .collect::<Vec<_>>()
    };
    let (before, is_over) = (fetch(&app), AtomicBool::new(false));
    app.restart_with(&bucket.settings());

    let homes = || (app.count("picture_files"), files_in(&bucket.folder()).len());
    let move_to = |home| {
        (
            app.try_run(&["pictures", "move", "--to", home], b"")
                .succeeded,
            homes(),
        )
    };
    let outcomes = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Relaxed) {
                assert_eq!(fetch(&app), before);
            }
        });
        let outcomes = ["storage", "storage", "sql", "sql", "storage"].map(move_to);
        is_over.store(true, Relaxed);
        outcomes
    });
    let [out, back] = [(true, (0, 24)), (true, (24, 0))];
    assert_eq!(outcomes, [out, out, back, back, out]);
    assert_eq!(fetch(&app), before);

    app.restart_with(&[("POTLUCK_PICTURES_URL", "")]);
    assert!(
        app.server
            .process
            .log()
            .contains("until POTLUCK_PICTURES_URL names it")
    );
    assert!(
        app.fail(&["backup", &app.file("backup", "")])
            .contains("set POTLUCK_PICTURES_URL")
    );
}

#[test]
fn a_backup_holds_the_storages_pictures_in_little_more_than_their_bytes() {
    let (bucket, other) = (Bucket::start(), Bucket::start());
    let old = TestApp::with(&bucket.settings());
    let mei = old.diner("mei");
    let posted = mei.upload("/notes", &noise(700, 700));
    let photo = mei
        .follow_redirect(&posted)
        .values(".photos img", "src")
        .remove(0);
    let backup = old.file("backup", "");
    old.run(&["backup", &backup]);
    let size = |file: &PathBuf| file.metadata().unwrap().len();
    let pictures: u64 = files_in(&bucket.folder()).iter().map(size).sum();
    assert!(size(&old.path("backup")) * 10 <= pictures * 11);

    for (settings, in_sql) in [(&[][..], 2), (&other.settings()[..], 0)] {
        let mut new = TestApp::stopped(settings);
        new.run(&["restore", &backup]);
        new.server.start();
        assert_eq!(new.guest().visit(&photo).bytes, mei.visit(&photo).bytes);
        assert_eq!(new.count("picture_files"), in_sql);
    }
}

#[test]
fn a_picture_that_the_storage_has_lost_fails_a_backup_unless_it_is_given_up() {
    let bucket = Bucket::start();
    let app = TestApp::with(&bucket.settings());
    let (_, photo) = app.diner("mei").write_with_photo(&[]);
    let name = photo.rsplit('/').next().unwrap();
    fs::remove_file(bucket.folder().join(name)).unwrap();
    let backup = app.file("backup", "");
    assert!(app.fail(&["backup", &backup]).contains(name));
    app.run(&["backup", "--skip-lost-pictures", &backup]);
    assert!(
        app.fail(&["pictures", "move", "--to", "sql"])
            .contains(name)
    );

    let mut new = TestApp::stopped(&[]);
    new.run(&["restore", &backup]);
    new.server.start();
    assert_eq!(
        [&app, &new].map(|site| site.guest().get(&photo).status),
        [404; 2]
    );
}
