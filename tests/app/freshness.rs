//! What a server keeps in memory, or reads once for several requests, is never out of date or someone else's.

use std::thread;

use crate::support::*;

const FANS: &str = "/diners/tom/fans";

fn names(visitor: &Visitor) -> Vec<String> {
    sorted(visitor.visit(FANS).texts("[data-list] bdi"))
}

#[test]
fn a_change_to_a_diner_shows_on_another_servers_next_page() {
    let app = TestApp::start();
    app.load("mei tom ana", "mei tom, ana tom");
    let (mei, admin, second) = (app.sign_in("mei"), app.admin(), app.second_server());
    let tom = app.sign_in("tom").at(&second.origin);
    let (before, row) = (names(&tom), "[data-diner=mei]");

    mei.act("/settings/profile", &[("name", "Zhang Mei")]);
    assert!(names(&tom).contains(&"Zhang Mei".to_owned()) && names(&tom) != before);
    mei.upload("/settings/avatar", &crate::notes::png(1, 1));
    assert_eq!(
        tom.visit(FANS).values(&format!("{row} img"), "src").len(),
        1
    );
    mei.act("/settings/fans", &[("approve", "on")]);
    assert!(tom.visit(FANS).texts(&format!("{row} button"))[0].starts_with("Ask to follow"));

    // A feed finds its notes first, and only then sees who has a summary.
    app.sign_in("tom").act("/diners/ana/follow", &[]);
    let ana = app.sign_in("ana");
    let note = ana.write("Lunch", &[]);
    assert_eq!(tom.notes("/feed"), [note.as_str()]);
    admin.act("/admin/diners/ana/suspend", &[("reason", "Spam")]);
    assert!(tom.notes("/feed").is_empty());
    admin.act("/admin/diners/ana/restore", &[("reason", "A mistake")]);
    assert_eq!(tom.notes("/feed"), [note.as_str()]);
    app.sign_in("ana")
        .act("/settings/delete", &[("password", PASSWORD)]);
    assert!(tom.notes("/feed").is_empty());

    let elsewhere = mei.twin().at(&second.origin);
    elsewhere.visit("/settings");
    mei.act("/signout", &[]);
    assert_ne!(elsewhere.get("/settings").status, 200);
}

#[test]
fn a_change_to_a_notes_replies_shows_in_another_servers_next_feed() {
    let app = TestApp::start();
    app.load("mei tom ana kim", "tom mei");
    let [mei, ana, kim] = ["mei", "ana", "kim"].map(|handle| app.sign_in(handle));
    let (admin, second) = (app.admin(), app.second_server());
    let tom = app.sign_in("tom").at(&second.origin);
    let note = mei.write("Who's in?", &[("replies", "everyone")]);
    let reply = |writer: &Visitor, body| writer.act(&format!("{note}/replies"), &[("body", body)]);
    let shown = || tom.visit("/feed").texts("[data-reply] > bdi");

    reply(&ana, "Me");
    assert_eq!(shown(), ["Me"]);
    // The count of replies ends as it was.
    ana.act("/replies/1/delete", &[]);
    reply(&ana, "Not me");
    assert_eq!(shown(), ["Not me"]);
    reply(&kim, "Yes");
    assert_eq!(shown(), ["Not me", "Yes"]);

    admin.act("/admin/diners/kim/suspend", &[("reason", "Spam")]);
    assert_eq!(shown(), ["Not me"]);
    admin.act("/admin/diners/kim/restore", &[("reason", "A mistake")]);
    for (blocker, other) in [(&ana, "tom"), (&mei, "ana"), (&app.sign_in("tom"), "ana")] {
        // Lets the second server forget that ana was in a block.
        ana.act("/settings/profile", &[("name", other)]);
        assert_eq!(shown(), ["Not me", "Yes"]);
        blocker.act(&format!("/diners/{other}/block"), &[]);
        assert_eq!(shown(), ["Yes"]);
        blocker.act(&format!("/diners/{other}/unblock"), &[]);
        assert_eq!(shown(), ["Not me", "Yes"]);
    }
}

#[test]
fn one_diners_changes_leave_the_others_summaries_in_use_for_a_minute() {
    let app = TestApp::start();
    app.load("mei tom ana", "mei tom, ana tom");
    let (mei, tom) = (app.sign_in("mei"), app.sign_in("tom"));
    names(&tom);
    app.sql("UPDATE diners SET name = 'By hand' WHERE handle = 'ana'");
    mei.act("/settings/profile", &[("name", "Zhang Mei")]);
    assert_eq!(names(&tom), ["Zhang Mei", "ana"]);
    app.shift_clock(61);
    assert_eq!(names(&tom), ["By hand", "Zhang Mei"]);
}

#[test]
fn a_database_that_went_back_in_time_is_not_taken_for_the_one_that_was_read() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom");
    let (mei, tom) = (app.sign_in("mei"), app.sign_in("tom"));
    mei.act("/settings/profile", &[("name", "Lost")]);
    assert_eq!(names(&tom), ["Lost"]);
    app.sql("DELETE FROM site_settings WHERE name = 'summary_versions'");
    mei.act("/settings/profile", &[("name", "Found")]);
    assert_eq!(names(&tom), ["Found"]);
}

#[test]
fn in_a_rush_each_visitor_is_taken_for_who_they_are() {
    let app = TestApp::start();
    app.load(&numbered("diner", 6).join(" "), "");
    let signed_out = app.sign_in("diner1");
    signed_out.twin().act("/signout", &[]);
    let mut crowd = vec![(app.guest(), Vec::new()), (signed_out, Vec::new())];
    for id in 1..=6 {
        let diner = app.sign_in(&numbered("diner", 6)[id - 1]);
        crowd.push((diner.twin(), vec![id.to_string()]));
        crowd.push((diner, vec![id.to_string()]));
    }
    thread::scope(|scope| {
        for (visitor, id) in crowd {
            scope.spawn(move || {
                for _ in 0..15 {
                    assert_eq!(visitor.visit("/places").values("[data-me]", "data-me"), id);
                }
            });
        }
    });
}
