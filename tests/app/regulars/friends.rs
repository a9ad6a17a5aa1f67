//! Extra chances for visits and friends, and how a newcomer and her inviter meet.

use super::*;
use crate::mailed_codes;

/// Signs up after opening `link`.
fn join_by(group: &Group, link: &str, handle: &str) -> Visitor {
    let guest = group.app.guest();
    guest.visit(link);
    guest.act(
        "/signup",
        &[("handle", handle), ("name", handle), ("password", PASSWORD)],
    );
    guest
}

fn earned(diner: &Visitor, lottery: &str) -> Vec<String> {
    diner.visit(lottery).texts("#earned strong")
}

#[test]
fn visits_while_it_is_open_are_chances_that_others_see_only_after_the_close() {
    let group = Group::open();
    let [mei, tom] = group.people(["mei", "tom"]);
    group.eat(&tom, "orchard");
    group.at("03-02 12:00");
    let lottery = group.lottery(&[("most_visit_chances", "2")]);
    group.lottery(&[
        ("most_visit_chances", "2"),
        ("min_account_days", "300"),
        ("title", "For old hands"),
    ]);
    assert!(
        !group
            .eat(&group.app.diner("joe"), "orchard")
            .says("For old hands")
    );
    assert!(
        mei.visit(&lottery)
            .says("everyone can see how many chances")
    );
    assert!(group.eat(&mei, "orchard").says("you start with 2 chances"));
    [&mei, &tom].iter().for_each(|diner| diner.enter(&lottery));
    for day in ["03-03 12:00", "03-04 12:00"] {
        group.at(day);
        assert!(group.eat(&mei, "orchard").says("You have 3 chances so far"));
    }
    group.eat(&tom, "bund");
    group.eat(&tom, "orchard");
    assert_eq!(earned(&tom, &lottery), ["1 / 2"]);
    group.void_latest_visit("orchard");
    assert_eq!(earned(&tom, &lottery), ["0 / 2"]);

    let listed = || {
        tom.visit(&format!("{lottery}/entrants"))
            .texts("[data-list]")
            .concat()
    };
    assert!(!listed().contains("chance"));
    group.draw(&lottery);
    assert!(listed().contains("3 chances"));
    let record = || tom.visit(&format!("{lottery}/entrants.txt")).body;
    assert_eq!(record(), "4 3\n5 1\n");
    (0..2).for_each(|_| group.void_latest_visit("orchard"));
    assert_eq!(
        (record(), &group.app.verify(&lottery)["version"]),
        ("4 3\n5 1\n".into(), &2.into())
    );
}

#[test]
fn only_a_real_newcomer_whose_entry_stands_is_a_chance() {
    let inbox = Inbox::open();
    let group = Group::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let [mei] = group.people(["mei"]);
    group.give_address("mei", "mei@example.com");
    let lottery = group.lottery(&[("most_friend_chances", "9")]);
    mei.enter(&lottery);
    let link = mei.visit(&lottery).texts("#earned code")[0].replace(&mei.origin, "");
    assert_eq!(link, format!("{lottery}?from=share&by=mei"));
    let by_mail = |address: &str| {
        let guest = group.app.guest();
        guest.visit(&link);
        let code = mailed_codes::ask(&guest, &inbox, address, &[("name", "Friend")]);
        guest.act("/signin/mail/code", &[("code", &code)]);
        guest
    };

    let old_hand = group.app.guest();
    old_hand.visit(&link);
    old_hand.act("/signin", &[("handle", "tom"), ("password", PASSWORD)]);
    group.eat(&old_hand, "orchard");
    let (confirmed, unproven) = (by_mail("kim@example.com"), join_by(&group, &link, "joe"));
    for diner in [
        &old_hand,
        &unproven,
        &by_mail("kim+again@example.com"),
        &by_mail("mei+me@example.com"),
    ] {
        diner.enter(&lottery);
    }
    assert_eq!(earned(&mei, &lottery), ["0 / 9"]);
    confirmed.enter(&lottery);
    group.eat(&unproven, "bund");
    assert_eq!(earned(&mei, &lottery), ["2 / 9"]);
    confirmed.act("/settings/code", &[]);
    let proof = inbox.code_for("kim@");
    confirmed.act(
        "/settings/email",
        &[("email", "kim+new@example.com"), ("password", &proof)],
    );
    confirmed.act(&inbox.next_to("kim+new@").path, &[]);
    assert_eq!(earned(&mei, &lottery), ["2 / 9"]);
    confirmed.tap(&lottery, "withdraw");
    assert_eq!(earned(&mei, &lottery), ["1 / 9"]);
    group.draw(&lottery);
    assert!(
        mei.visit(&format!("{lottery}/entrants.txt"))
            .body
            .starts_with("4 2\n5 1\n")
    );
}

#[test]
fn the_two_are_introduced_unless_one_blocks_or_has_opted_out() {
    let group = Group::open();
    let [mei, tom] = group.people(["mei", "tom"]);
    assert!(
        mei.visit("/diners/orchard")
            .values("[data-share]", "data-share")[0]
            .ends_with("/diners/orchard?by=mei")
    );
    let joe = join_by(&group, "/places?by=mei", "joe");
    assert!(joe.visit("/").says("You joined by a link that mei shared."));
    assert!(
        joe.visit("/suggestions").texts("[data-diner=mei]")[0]
            .contains("Shared the link that you joined by")
    );
    for page in ["/notifications", "/suggestions"] {
        assert!(mei.visit(page).texts("[data-diner=joe]")[0].contains("by a link that you shared"));
    }

    mei.tap("/diners/joe", "block");
    assert!(!joe.visit("/").says("link that") && !joe.visit("/suggestions").says("@mei"));
    assert!(!mei.visit("/suggestions").says("@joe") && !mei.visit("/notifications").says("@joe"));
    tom.act("/settings/privacy", &[("never_suggest", "on")]);
    assert!(
        !join_by(&group, "/?by=tom", "kim")
            .visit("/suggestions")
            .says("Shared the link")
    );
    assert!(
        !join_by(&group, "/?by=nobody", "lee")
            .visit("/")
            .says("link that")
    );
}

#[test]
fn the_review_points_out_a_friend_who_entered_from_her_inviters_browser() {
    let group = Group::open();
    let ([browser], lottery) = (
        group.people(["mei"]),
        group.lottery(&[("most_friend_chances", "3")]),
    );
    let link = format!("{lottery}?by=mei");
    browser.enter(&lottery);
    browser.act("/signout", &[]);
    browser.visit(&link);
    browser.act(
        "/signup",
        &[("handle", "twin"), ("name", "Twin"), ("password", PASSWORD)],
    );
    browser.enter(&lottery);
    join_by(&group, &link, "joe").enter(&lottery);
    let review = group.admin.visit(&format!("/admin{lottery}/review"));
    assert_eq!(
        review.texts("li .warning"),
        ["A friend brought by @mei, who may get a chance for this entry."]
    );
}
