//! Reports, and what admins remove.

use crate::support::*;

#[test]
fn a_reported_note_reaches_the_queue_as_it_was_and_its_author_is_told_why_it_went() {
    let app = TestApp::start();
    app.load("mei tom fan", "mei tom, tom mei");
    let (admin, mei, tom) = (app.admin(), app.sign_in("mei"), app.sign_in("tom"));
    let (note, photo) = mei.write_with_photo(&[("body", "Buy watches"), ("audience", "friends")]);
    let report = format!("{note}/report");
    assert_eq!(
        app.sign_in("fan")
            .post(&report, &[("reason", "Nosy")])
            .status,
        404
    );
    assert_eq!(tom.post(&report, &[]).status, 422);
    ["Spam", "Not food"]
        .iter()
        .for_each(|reason| drop(tom.act(&report, &[("reason", reason)])));
    mei.act(&format!("{note}/edit"), &[("body", "Nice soup")]);

    assert!(admin.visit("/admin").says("1 report waits"));
    let queue = admin.visit("/admin/reports");
    assert_eq!(
        queue.texts("[data-list] h2, blockquote"),
        ["Not food", "Nice soup", "Buy watches"]
    );
    assert_eq!(
        admin
            .visit(&queue.values(".evidence", "src")[0])
            .header("Content-Type"),
        "image/jpeg"
    );
    (0..2).for_each(|_| {
        drop(admin.act(
            &format!("/admin{note}/remove"),
            &[("reason", "Advertising")],
        ))
    });

    assert_eq!([mei.get(&note).status, mei.get(&photo).status], [404; 2]);
    assert!(admin.visit("/admin/reports").says("No report"));
    let news = mei.visit("/notifications").texts("[data-list] li");
    assert!(
        news.len() == 1
            && news[0].contains("Nice soup")
            && news[0].contains("Advertising")
            && !news[0].contains("tom")
    );
    assert!(
        admin.visit("/admin/audit").texts("[data-list] li")[0]
            .starts_with("Removed a note · @mei · Advertising")
    );
}

#[test]
fn an_admin_removes_a_bio_or_a_picture_and_a_places_managers_are_told() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    admin.open_place("orchard", "mei", &[("bio", "Best in town")]);
    mei.upload("/settings/avatar", &crate::notes::png(1, 1));
    app.diner("tom")
        .act("/diners/mei/report", &[("reason", "Rude picture")]);
    admin.act(
        "/admin/diners/mei/remove-picture",
        &[("reason", "Not suitable")],
    );
    admin.act(
        "/admin/diners/orchard/remove-bio",
        &[("reason", "Unproven")],
    );
    admin.press("/admin/reports", "Close the report");

    assert!(
        app.count("pictures") == 0
            && app.count("reports") == 0
            && !mei.visit("/diners/orchard").says("Best in town")
    );
    let news = mei.visit("/notifications");
    assert!(
        news.says("Not suitable") && news.says("@orchard Best in town") && news.says("Unproven")
    );
}

#[test]
fn posting_and_reporting_are_rate_limited() {
    let app = TestApp::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    let mei = app.diner("mei");
    let accepted = |path: &str| {
        let statuses: Vec<_> = (0..22)
            .map(|_| {
                mei.post(path, &[("body", "Again"), ("reason", "Again")])
                    .status
            })
            .collect();
        assert_eq!(statuses[21], 429);
        statuses.iter().filter(|status| **status == 303).count()
    };
    assert_eq!([accepted("/notes"), accepted("/notes/1/report")], [20, 10]);
}
