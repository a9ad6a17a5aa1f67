//! Large bodies in and out, and the memory that they take.

use std::io::Write;

use crate::support::begun::{Begun, FORM, MULTIPART};
use crate::support::chromium::Chromium;
use crate::support::visitor::one_pixel;
use crate::support::*;

fn guest_list(app: &TestApp) -> (Visitor, String) {
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("entrants", "guests")]);
    (admin, format!("/admin{lottery}/guests"))
}

#[test]
fn a_stranger_is_answered_before_any_of_a_long_body_is_read() {
    let app = TestApp::start();
    let ((_, path), mei) = (guest_list(&app), app.diner("mei"));
    let signed_out = app.diner("tom");
    signed_out.twin().act("/signout", &[]);
    for content_type in [FORM, MULTIPART] {
        let status = |sender| Begun::of_megabytes(sender, &path, content_type, 15).status();
        assert_eq!(
            [&mei, &signed_out, &app.guest()].map(status),
            [403, 303, 303]
        );
    }
}

#[test]
fn a_form_of_countless_fields_is_refused_in_little_memory() {
    let app = TestApp::start();
    let (admin, path) = guest_list(&app);
    let before = app.server.process.peak_megabytes();
    for (path, count) in [(path.as_str(), 7_900_000), ("/signin", 30_000)] {
        let refusal = admin
            .send("POST", path, FORM, "a&".repeat(count).as_bytes())
            .unwrap();
        assert!(refusal.status == 413 && refusal.says("more than 1000 fields"));
    }
    assert!(app.server.process.peak_megabytes() < before + 60);
}

#[test]
fn a_long_list_may_come_in_chunks() {
    let app = TestApp::start();
    let (admin, path) = guest_list(&app);
    let body = format!(
        "csrf={}&list=name%0A{}",
        admin.csrf(),
        numbered("A+guest+named+", 5000).join("%0A")
    );
    let mut post = Begun::new(&admin, &path, FORM, "Transfer-Encoding: chunked");
    write!(post.0, "{:x}\r\n{body}\r\n0\r\n\r\n", body.len()).unwrap();
    assert_eq!((post.status(), app.count("guests")), (303, 5000));
}

/// Diners who have sent the start of long uploads, and left no room for more.
fn fill_the_budget(app: &TestApp) -> Vec<Begun> {
    let handles = numbered("slow", 4);
    app.load(&handles.join(" "), "");
    let begin = |handle: &String| {
        Begun::of_megabytes(&app.sign_in(handle), "/notes", MULTIPART, 64).trickle()
    };
    let begun = handles.iter().map(begin).collect();
    app.diner("late");
    begun
}

#[test]
fn uploads_past_the_budget_are_refused_unread_while_words_still_go_through() {
    let app = TestApp::start();
    let (begun, mei) = (fill_the_budget(&app), app.diner("mei"));
    assert_eq!(
        Begun::of_megabytes(&mei, "/notes", MULTIPART, 8).status(),
        503
    );
    mei.write_with_photo(&[]);

    drop(begun);
    let large = [one_pixel(), vec![0; 200_000]].concat();
    wait_for("room", || mei.upload("/notes", &large).status == 303);
}

#[test]
fn one_account_cannot_take_the_whole_budget() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let _begun = Begun::of_megabytes(&mei, "/notes", MULTIPART, 64).trickle();
    let tom = app.diner("tom");
    assert_eq!(
        Begun::of_megabytes(&mei, "/notes", MULTIPART, 64).status(),
        503
    );
    assert_eq!(
        tom.upload("/notes", &[one_pixel(), vec![0; 200_000]].concat())
            .status,
        303
    );
}

#[test]
fn a_phone_that_is_refused_in_the_middle_of_its_upload_is_told_why_and_keeps_its_words() {
    let app = TestApp::start();
    app.load("mei", "");
    let phone = Chromium::open(&app.server.origin, true);
    phone.sign_in("mei");
    phone.visit("/notes/new");
    // Noise stays large, however the browser shrinks it.
    let noise = image::RgbImage::from_fn(1600, 1200, |_, _| image::Rgb(rand::random()));
    noise.save(app.path("dish.png")).unwrap();
    phone.choose_file("[name=photo]", app.path("dish.png").to_str().unwrap());
    phone.eval("document.querySelector('#body').value = 'Supper'");
    let _begun = fill_the_budget(&app);
    phone.press("Post", "Too many files are being sent");
    assert_eq!(
        phone.text("document.querySelector('#body').value"),
        "Supper"
    );
    assert!(phone.take_errors().concat().contains("503"));
}

#[test]
fn seven_posts_of_four_large_photos_are_never_in_memory() {
    let app = TestApp::start();
    let handles = numbered("fan", 7);
    app.load(&handles.join(" "), "");
    let diners: Vec<_> = handles.iter().map(|handle| app.sign_in(handle)).collect();
    let (photo, before) = (
        [one_pixel(), vec![0; 8 << 20]].concat(),
        app.server.process.peak_megabytes(),
    );
    let post = |number: usize| {
        let diner = &diners[number];
        diner
            .upload_all("/notes", &[("csrf", &diner.csrf())], &[&photo[..]; 4])
            .status
    };
    assert_eq!(at_once(7, post), [303; 7]);
    assert!(app.server.process.peak_megabytes() < before + 40);
}

#[test]
fn a_notes_photos_count_towards_the_upload_limit() {
    let app = TestApp::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    let (mei, photo) = (app.diner("mei"), one_pixel());
    let post = |_| {
        mei.upload_all("/notes", &[("csrf", &mei.csrf())], &[&photo[..]; 4])
            .status
    };
    assert_eq!([(); 6].map(post), [303, 303, 303, 303, 303, 429]);
    mei.write("Only words", &[]);
}

#[test]
fn my_data_has_every_photo_and_fan_and_is_never_in_memory_whole() {
    let app = TestApp::start();
    let fans = numbered("fan", 1100);
    let pairs: Vec<_> = fans
        .iter()
        .map(|fan| format!("{fan} mei, mei {fan}"))
        .collect();
    app.load(&format!("mei {}", fans.join(" ")), &pairs.join(", "));
    let mei = app.sign_in("mei");
    // Each thread that reads a picture keeps the room for one, so they are many and of a real photo's size.
    let photo = one_pixel();
    for _ in 0..50 {
        mei.upload_all("/notes", &[("csrf", &mei.csrf())], &[&photo[..]; 4]);
    }
    app.sql(&format!(
        "UPDATE picture_files SET bytes = {}",
        database::zeros(300 << 10)
    ));
    app.sql("INSERT INTO notes (author_id, audience, created_at, body, photos) SELECT id, 0, 0, 'Lunch', '[]' FROM diners WHERE id > 1");
    app.sql("INSERT INTO likes SELECT id, 1, 1, 0 FROM notes WHERE author_id > 1");
    app.sql("INSERT INTO notifications (diner_id, kind, actor_id, created_at) SELECT 1, 0, id, 0 FROM diners WHERE id > 1");

    let before = app.server.process.peak_megabytes();
    let data: serde_json::Value =
        serde_json::from_slice(&mei.visit("/settings/my-data.json").bytes).unwrap();
    let growth = app.server.process.peak_megabytes() - before;
    assert!(growth < 50, "{growth} MB, for a download of 80");
    let list = |name: &str| data[name].as_array().unwrap();
    assert_eq!(
        ["fans", "following", "likes", "notifications"].map(|name| list(name).len()),
        [1100; 4]
    );
    let photos = list("notes")
        .iter()
        .flat_map(|note| note["photos"].as_array().unwrap());
    let lengths: Vec<_> = photos
        .map(|photo| photo["picture"].as_str().unwrap().len() >> 10)
        .collect();
    assert_eq!(lengths, [400; 200]);
}
