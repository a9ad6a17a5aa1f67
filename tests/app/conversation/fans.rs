//! A diner who approves her fans.

use super::*;

fn approving() -> Circle {
    let circle = Circle::gather();
    circle.mei.act("/settings/fans", &[("approve", "on")]);
    circle
}

#[test]
fn a_request_is_in_no_set_count_feed_or_suggestion_until_it_is_approved() {
    let Circle {
        app, mei, fay, sam, ..
    } = approving();
    let note = mei.write("A quiet lunch", &[("audience", "fans")]);
    sam.tap("/diners/tom", "follow");
    assert!(sam.listed("/suggestions").contains(&"mei".to_owned()));
    assert_eq!(
        sam.press("/diners/mei", "Ask to follow").notice(),
        "You have asked to follow mei."
    );
    let traces = || {
        (
            sam.visit("/diners/mei").count("fans"),
            app.follows().len(),
            sam.get(&note).status,
            sam.notes("/feed").len(),
        )
    };
    assert_eq!(traces(), (2, 4, 404, 0));
    assert!(!sam.listed("/suggestions").contains(&"mei".to_owned()));
    assert_eq!(fay.notes("/feed"), [note.as_str()]);
    assert_eq!(told(&mei), ["sam asks to follow you"]);

    mei.press("/requests", "Approve");
    assert_eq!(traces(), (3, 5, 200, 1));
    assert_eq!(told(&sam), ["mei approved your request to follow"]);
    assert!(told(&mei).is_empty());
}

#[test]
fn a_removed_fan_must_ask_again() {
    let Circle {
        app: _app,
        mei,
        tom,
        ..
    } = approving();
    let note = mei.write("For friends", &[("audience", "friends")]);
    mei.tap("/diners/tom", "remove-fan");
    tom.tap("/diners/mei", "follow");
    assert_eq!(tom.get(&note).status, 404);
    assert_eq!(mei.listed("/requests"), ["tom"]);
}

#[test]
fn a_request_that_has_ended_cannot_be_approved_from_a_stale_page() {
    let Circle { app, mei, sam, .. } = approving();
    for (diner, page, button) in [
        (&sam, "/diners/mei", "unfollow"),
        (&mei, "/diners/sam", "decline"),
        (&sam, "/diners/mei", "block"),
    ] {
        sam.tap("/diners/mei", "follow");
        let stale = mei.visit("/requests").form("/approve");
        diner.tap(page, button);
        assert_eq!(mei.submit(&stale, &[]).status, 409, "{button}");
        assert!(
            mei.listed("/requests").is_empty() && told(&mei).is_empty() && told(&sam).is_empty()
        );
    }
    assert_eq!(app.follows().len(), 3);
}

#[test]
fn turning_approval_off_asks_what_becomes_of_those_who_wait() {
    let Circle { app, mei, .. } = approving();
    app.load(&numbered("fan", 150).join(" "), "");
    for (decision, fans) in [("decline", 2), ("approve", 152)] {
        mei.act("/settings/fans", &[("approve", "on")]);
        app.sql("INSERT INTO fan_requests SELECT 1, id, id FROM diners WHERE handle LIKE 'fan%'");
        assert_eq!(mei.post("/settings/fans", &[]).status, 422);
        mei.act("/settings/fans", &[("waiting", decision)]);
        wait_for("the rest", || app.count("fan_requests") == 0);
        assert_eq!(mei.visit("/diners/mei").count("fans"), fans);
    }
}

#[test]
fn neither_an_import_nor_a_lottery_gets_round_it() {
    let Circle {
        app,
        admin,
        mei,
        sam,
        ..
    } = approving();
    let ran = app.try_run(
        &["import", "follows", &app.file("more.txt", "sam mei")],
        &[],
    );
    assert!(format!("{}{}", ran.out, ran.err).contains("approves each fan"));
    let lottery = admin.publish(&[1], &[("must_follow", "mei")]);
    assert!(sam.visit(&lottery).says("who approves each one"));
    assert_eq!(
        sam.post(&format!("{lottery}/enter"), &[("follow", "on")])
            .status,
        403
    );
    assert_eq!(app.follows().len(), 3);

    sam.tap("/diners/mei", "follow");
    mei.tap("/diners/sam", "approve");
    sam.enter(&lottery);
}
