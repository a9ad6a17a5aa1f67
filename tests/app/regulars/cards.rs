//! Stamp cards, their rewards, and handing those over.

use super::*;
use crate::members;

#[test]
fn a_manager_makes_a_card_only_of_her_own_places_that_are_on_no_other() {
    let group = Group::open();
    let [lin] = group.people(["lin"]);
    let make = |stamps: &str, place: &str| {
        let fields = [
            ("stamps", stamps),
            ("reward", "Tea"),
            ("valid_days", "10"),
            ("place", place),
        ];
        lin.post("/admin/cards", &fields).status
    };
    assert_eq!(
        [
            make("1", "orchard"),
            make("31", "orchard"),
            make("8", "bund")
        ],
        [422, 422, 403]
    );
    group.card(8, &["orchard", "bund"]);
    assert_eq!(make("8", "orchard"), 422);
    assert_eq!(lin.post("/admin/cards/1/end", &[]).status, 403);
}

#[test]
fn a_change_leaves_a_begun_card_its_terms_and_places() {
    let group = Group::open();
    let [mei, tom] = group.people(["mei", "tom"]);
    group.card(3, &["orchard", "bund"]);
    group.eat(&mei, "orchard");
    group.admin.act(
        "/admin/cards/1",
        &[
            ("stamps", "5"),
            ("reward", "Water"),
            ("valid_days", "1"),
            ("place", "orchard"),
        ],
    );
    for diner in [&mei, &tom] {
        group.eat(diner, "bund");
    }
    group.eat(&tom, "orchard");
    assert_eq!([stamps(&mei), stamps(&tom)], [["2 / 3"], ["1 / 5"]]);

    group.admin.act("/admin/cards/1/end", &[]);
    group.at("03-02 12:00");
    assert!(group.eat(&mei, "orchard").says("The card is full"));
    assert_eq!(mei.visit("/wallet").texts(".pass h2"), ["Tea"]);
    group.eat(&mei, "bund");
    assert!(stamps(&mei).is_empty());
}

#[test]
fn a_voided_visit_takes_back_its_stamp_and_an_unused_reward_and_frees_the_day() {
    let group = Group::open();
    let [mei, sam] = group.people(["mei", "sam"]);
    group.card(2, &["orchard", "bund"]);
    group.eat(&mei, "bund");
    let code = &group.codes("orchard", 1)[0];
    scan(&mei, code);
    let reward = vouchers(&mei).remove(0);

    group.void_latest_visit("orchard");
    group.admin.act("/admin/places/orchard/visits/2/void", &[]);
    assert_eq!(
        (stamps(&mei), vouchers(&mei).len()),
        (vec!["1 / 2".into()], 0)
    );
    assert!(hand_over(&sam, &reward).contains("taken back"));
    assert!(
        mei.visit("/notifications")
            .says("cancelled one of your visits")
    );
    assert_eq!(scan(&mei, code).status, 403);
    assert_eq!(
        group
            .admin
            .post("/admin/places/orchard/visits/1/void", &[])
            .status,
        404
    );

    group.eat(&mei, "orchard");
    assert_eq!(hand_over(&sam, &vouchers(&mei)[0]), CONFIRMED);
    group.add_stamps("mei", 1);
    group.void_latest_visit("orchard");
    assert_eq!(stamps(&mei), ["1 / 2"]);
    assert_eq!(
        group
            .app
            .count("vouchers WHERE used_at > 0 AND NOT is_void"),
        1
    );
}

#[test]
fn a_voucher_is_handed_over_once_at_its_own_places_in_time_and_by_somebody_else() {
    let group = Group::open();
    let [mei, sam, lin, wu] = group.people(["mei", "sam", "lin", "wu"]);
    group.card(2, &["orchard"]);
    group.add_stamps("mei", 4);
    group.add_stamps("sam", 2);
    let (hers, his) = (vouchers(&mei), vouchers(&sam));
    assert!(hand_over(&sam, &his[0]).contains("your own"));
    assert_eq!(wu.post("/redeem", &[("code", &hers[0])]).status, 403);

    for (handle, refusal) in [("mei", "suspended or deleted"), ("orchard", "closed")] {
        let step = |step| {
            group.admin.act(
                &format!("/admin/diners/{handle}/{step}"),
                &[("reason", "Checked")],
            )
        };
        step("suspend");
        assert!(hand_over(&group.admin, &hers[0]).contains(refusal));
        step("restore");
    }
    assert_eq!(
        [&sam, &lin].map(|till| hand_over(till, &hers[0])),
        [CONFIRMED, "Stop: this voucher was already used."]
    );

    group.at("03-11 12:05");
    assert!(hand_over(&sam, &hers[1]).contains("expired"));
    assert!(vouchers(&group.app.sign_in("mei")).is_empty());
}

#[test]
fn one_reminder_comes_three_days_before_an_unused_voucher_expires() {
    let inbox = Inbox::open();
    let group = Group::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let diners = group.people(["mei", "tom", "ana"]);
    group.card(2, &["orchard"]);
    for handle in ["mei", "tom", "ana"] {
        group.give_address(handle, &format!("{handle}@example.com"));
        group.add_stamps(handle, 2);
    }
    assert!(
        diners[1]
            .visit("/settings/news")
            .says("No offers, and no reminders")
    );
    diners[1].act("/settings/offers", &[]);
    hand_over(&group.admin, &vouchers(&diners[2])[0]);

    group.at("03-08 12:05");
    let letter = inbox.next();
    assert_eq!(
        [letter.to, letter.subject],
        ["mei@example.com", "Your voucher expires soon: Tea"]
    );
    assert_eq!(
        diners.map(|diner| diner.visit("/notifications").says("expires soon")),
        [true, true, false]
    );
    assert_eq!(group.app.count("vouchers WHERE remind_at > 0"), 0);
    wait_for("the letters", || {
        group.app.count("jobs WHERE kind = 'remind_of_voucher'") == 0
    });
    assert!(inbox.is_empty());
}

#[test]
fn a_member_sheets_stamps_wait_for_the_member_and_are_added_once() {
    let group = Group::open();
    group.card(8, &["orchard"]);
    let sheet = |count: usize| {
        format!("name,email,home_place,stamps\nWei,wei@example.com,orchard,{count}\n")
    };
    assert!(members::bring_in(&group.admin, &sheet(9)).says("Members with stamps to add: 1"));
    assert_eq!(group.app.count("vouchers"), 0);

    let (wei, link) = (group.app.guest(), members::links(&group.admin).remove(0));
    wei.act(
        &link,
        &[("name", "Wei"), ("handle", "wei"), ("password", PASSWORD)],
    );
    assert_eq!(
        (stamps(&wei), vouchers(&wei).len()),
        (vec!["1 / 8".into()], 1)
    );
    let repeated = group
        .admin
        .follow_redirect(&members::upload(&group.admin, sheet(9)));
    assert!(!repeated.says("Import as previewed"));
    members::bring_in(&group.admin, &sheet(11));
    group.add_stamps("wei", 1);
    assert_eq!(stamps(&wei), ["4 / 8"]);
    let audit = group.admin.visit("/admin/audit");
    assert!(audit.says("Took stamps from a list") && audit.says("Added stamps from a paper card"));
    assert_eq!(group.app.count("visits"), 0);
}

#[test]
fn stamps_whose_card_ended_while_they_waited_can_be_imported_for_the_next() {
    let (group, sheet) = (
        Group::open(),
        "name,email,home_place,stamps\nWei,wei@example.com,orchard,3\n",
    );
    group.card(8, &["orchard"]);
    members::bring_in(&group.admin, sheet);
    group.admin.act("/admin/cards/1/end", &[]);
    let (wei, link) = (group.app.guest(), members::links(&group.admin).remove(0));
    wei.act(
        &link,
        &[("name", "Wei"), ("handle", "wei"), ("password", PASSWORD)],
    );
    group.card(6, &["orchard"]);
    members::bring_in(&group.admin, sheet);
    assert_eq!(stamps(&wei), ["3 / 6"]);
}
