//! News is what still stands, and nobody can ring the bell over and over.

use super::*;

#[test]
fn a_like_is_news_while_it_stands_and_rings_once() {
    let Circle {
        app: _app,
        mei,
        tom,
        ..
    } = Circle::gather();
    let note = mei.write("Laksa", &[]);
    for (button, badge) in [("like", "1 unread"), ("unlike", ""), ("like", "1 unread")] {
        tom.tap(&note, button);
        assert_eq!(unread(&mei), badge);
    }
    assert_eq!(told(&mei), ["tom liked your note Laksa"]);
    tom.tap(&note, "unlike");
    assert!(told(&mei).is_empty());
    tom.tap(&note, "like");
    assert_eq!((unread(&mei), told(&mei).len()), (String::new(), 1));
}

#[test]
fn a_withdrawn_like_makes_no_old_news_unread() {
    let Circle {
        app: _app,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Laksa", &[]);
    tom.tap(&note, "like");
    told(&mei);
    fay.tap(&note, "like");
    assert_eq!(unread(&mei), "1 unread");
    fay.tap(&note, "unlike");
    assert_eq!(unread(&mei), "");
    assert_eq!(told(&mei), ["tom liked your note Laksa"]);
}

#[test]
fn a_returning_fan_rings_again_only_after_a_week() {
    let Circle { app, mei, sam, .. } = Circle::gather();
    sam.tap("/diners/mei", "follow");
    assert_eq!(told(&mei), ["sam followed you"]);
    for (days, badge) in [(6, ""), (8, "1 unread")] {
        sam.tap("/diners/mei", "unfollow");
        assert!(told(&mei).is_empty());
        app.shift_clock(days * DAY);
        sam.tap("/diners/mei", "follow");
        assert_eq!(unread(&mei), badge);
        assert_eq!(told(&mei), ["sam followed you"]);
    }
}

#[test]
fn a_blocked_diner_is_not_named() {
    let Circle {
        app: _app,
        mei,
        tom,
        sam,
        ..
    } = Circle::gather();
    let [shared, alone] = ["Laksa", "Tea"].map(|body| mei.write(body, &[]));
    tom.tap(&shared, "like");
    for note in [&shared, &alone] {
        sam.tap(note, "like");
    }
    sam.tap("/diners/mei", "follow");
    mei.tap("/diners/sam", "block");
    let news = told(&mei);
    assert!(news.len() == 1 && news[0].starts_with("tom"), "{news:?}");
}

#[test]
fn following_one_fan_back_leaves_the_others_marked_as_new() {
    let Circle { app, mei, sam, .. } = Circle::gather();
    for fan in [&sam, &app.diner("ana")] {
        fan.tap("/diners/mei", "follow");
    }
    assert_eq!(
        mei.press("/notifications", "Follow")
            .texts("[data-list] .badge")
            .len(),
        2
    );
    assert!(mei.visit("/notifications").texts(".badge").is_empty());
}

#[test]
fn blocking_and_unblocking_rings_no_bell_but_a_removed_fans_new_request_does() {
    let Circle {
        app: _app,
        mei,
        sam,
        ..
    } = Circle::gather();
    sam.tap("/diners/mei", "follow");
    told(&mei);
    for button in ["block", "unblock", "follow"] {
        sam.tap("/diners/mei", button);
    }
    assert_eq!(unread(&mei), "");

    mei.act("/settings/fans", &[("approve", "on")]);
    for _ in 0..2 {
        mei.tap("/diners/sam", "remove-fan");
        sam.tap("/diners/mei", "follow");
        assert_eq!(unread(&mei), "1 unread");
        mei.press("/notifications", "Approve");
    }
}

#[test]
fn nothing_is_told_of_a_reply_or_a_like_that_cannot_be_found() {
    let Circle {
        app: _app,
        admin,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Lunch", &[("audience", "fans"), ("replies", "everyone")]);
    reply(&fay, &note, "Me");
    fay.tap("/diners/mei", "unfollow");
    reply(&tom, &note, "Me too");
    assert_eq!(unread(&fay), "");

    fay.tap("/diners/mei", "follow");
    reply(&fay, &note, "Rude");
    mei.tap("/diners/fay", "block");
    assert!(tom.visit("/notifications").says("Nothing yet"));

    tom.tap(&note, "like");
    admin.act("/admin/diners/tom/suspend", &[("reason", "Spam")]);
    assert!(mei.visit("/notifications").says("Nothing yet"));
}

#[test]
fn of_the_earlier_repliers_only_the_last_is_told_of_a_reply() {
    let Circle {
        app: _app,
        mei,
        tom,
        fay,
        ..
    } = Circle::gather();
    let note = mei.write("Lunch", &[("replies", "everyone")]);
    for (writer, body) in [(&fay, "Me"), (&tom, "Me too"), (&mei, "Noon")] {
        reply(writer, &note, body);
    }
    assert_eq!([&fay, &tom].map(unread), ["1 unread", "1 unread"]);
}
