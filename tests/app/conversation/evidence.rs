//! What an author can't hide from an admin or a manager.

use super::*;

#[test]
fn a_reported_photo_outlasts_an_edit_until_the_report_is_closed() {
    let Circle {
        app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    let (note, photo) = mei.write_with_photo(&[("body", "Look")]);
    tom.act(&format!("{note}/report"), &[("reason", "Rude")]);
    assert_eq!(
        admin.visit("/").texts("[href='/admin'] .badge"),
        ["1 Reports"]
    );
    let file = mei
        .visit(&format!("{note}/edit"))
        .values("[name=remove]", "value")
        .remove(0);
    mei.act(
        &format!("{note}/edit"),
        &[("body", "Look"), ("remove", &file)],
    );
    assert_eq!(tom.get(&photo).status, 404);
    let evidence = admin
        .visit("/admin/reports")
        .values(".evidence", "src")
        .remove(0);
    assert_eq!(admin.visit(&evidence).header("Content-Type"), "image/jpeg");
    admin.tap("/admin/reports/1", "dismiss");
    wait_for("the photo to go", || app.count("pictures") == 0);
}

#[test]
fn a_reported_admin_neither_sees_the_report_nor_can_close_it() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    let is_warned = || tom.visit("/diners/chef/report").says("only admin");
    assert!(is_warned());
    admin.act("/admin/diners/mei/role", &[("role", "admin")]);
    assert!(!is_warned());
    tom.act("/diners/chef/report", &[("reason", "Unfair")]);
    let queue = admin.visit("/admin/reports");
    assert!(!queue.says("Unfair") && queue.texts(".badge").is_empty());
    admin.post("/admin/reports/1/dismiss", &[]);
    assert!(mei.visit("/admin/reports").says("Unfair"));
    mei.tap("/admin/reports/1", "dismiss");
    assert!(!admin.visit("/admin/audit").says("Unfair"));
}

#[test]
fn the_report_of_a_reply_outlasts_its_deletion() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    let written = reply(&tom, &mei.write("Lunch", &[]), "A threat");
    mei.act(&format!("{written}/report"), &[("reason", "Scary")]);
    tom.tap(&written, "delete");
    let queue = admin.visit("/admin/reports");
    assert!(queue.says("A threat") && queue.says("has been deleted since"));
}

#[test]
fn a_note_that_was_taken_off_is_listed_for_the_manager_and_no_edit_puts_it_back() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        ..
    } = Circle::gather();
    for place in ["orchard", "kiosk"] {
        admin.open_place(place, "tom", &[]);
    }
    let note = mei.write("Cold soup", &[("place", "orchard")]);
    tom.tap(&note, "take-off");
    assert_eq!(tom.notes("/diners/orchard/taken-off"), [note.as_str()]);
    assert_eq!(mei.get("/diners/orchard/taken-off").status, 403);
    let moved = ["kiosk", "", "kiosk", "orchard"].map(|place| {
        mei.post(
            &format!("{note}/edit"),
            &[("body", "Cold soup"), ("place", place)],
        )
        .status
    });
    assert_eq!(moved, [422, 303, 422, 303]);
    assert!(mei.notes("/diners/orchard/mentions").is_empty());
}

#[test]
fn a_removed_note_with_no_words_is_known_by_its_time_and_description() {
    let Circle {
        app: _app,
        admin,
        mei,
        ..
    } = Circle::gather();
    let (note, _) = mei.write_with_photo(&[("description", "A watch")]);
    admin.act(&format!("/admin{note}/remove"), &[("reason", "Not food")]);
    let news = mei.visit("/notifications");
    assert!(news.says("A watch") && news.says("It was posted on"));
}
