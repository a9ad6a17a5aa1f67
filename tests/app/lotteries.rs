//! Planning a lottery, and entering one.

use crate::support::*;

#[test]
fn a_draft_is_private_and_published_rules_are_fixed() {
    let app = TestApp::start();
    let (admin, guest) = (app.admin(), app.guest());
    let lottery = admin
        .draft(&[1], &[("entry_code", "lotus")])
        .header("Location")
        .replace("/admin", "");
    assert!(admin.visit(&lottery).says("This is a preview"));
    assert_eq!(
        ["", "/rules.json", "/entrants"].map(|page| guest.get(&format!("{lottery}{page}")).status),
        [404; 3]
    );

    admin.step(&lottery, "publish", &[]);
    let rules = guest.visit(&format!("{lottery}/rules.json")).body;
    admin.step(&lottery, "publish", &[]);
    assert_eq!(
        ["edit", "discard", "draw"]
            .map(|step| admin.post(&format!("/admin{lottery}/{step}"), &[]).status),
        [409; 3]
    );
    assert_eq!(guest.visit(&format!("{lottery}/rules.json")).body, rules);
    assert!(guest.visit("/diners/chef").says("Supper"));

    let copy = admin.act(&format!("/admin{lottery}/copy"), &[]);
    let copied = admin
        .visit(&format!("{copy}/edit"))
        .values("#title, #entry_code", "value");
    assert!(
        copied[0] == "Supper" && copied[1].len() == 6,
        "a copy gets a fresh entry code"
    );
}

#[test]
fn a_closing_time_is_read_in_its_zone_and_an_unclear_one_is_refused() {
    let app = TestApp::start();
    let admin = app.admin();
    for (time, problem) in [
        ("2091-03-25T01:30", "skipped"),
        ("2091-10-28T01:30", "twice"),
        ("2001-01-01T10:00", "passed"),
        ("soon", "such as"),
    ] {
        let page = admin.draft(&[1], &[("closes_at", time), ("time_zone", "Europe/London")]);
        assert!(
            page.status == 422 && page.texts("#closes_at-help")[0].contains(problem),
            "{time}"
        );
    }
    assert_eq!(
        [&[][..], &[0], &[1; 21]].map(|counts| admin.draft(counts, &[]).status),
        [422; 3]
    );
    assert!(admin.draft(&[1, 0], &[]).says("Prize 2 needs a count"));
    let lottery = admin.publish(
        &[1],
        &[
            ("closes_at", "2091-05-01T20:00"),
            ("time_zone", "Asia/Shanghai"),
        ],
    );
    assert!(
        admin
            .visit(&lottery)
            .says("1 May 2091, 20:00 (Shanghai time)")
    );
    assert!(
        admin
            .visit(&format!("{lottery}/rules.json"))
            .body
            .contains("2091-05-01T12:00:00Z")
    );
}

#[test]
fn a_diner_enters_once_and_may_withdraw_until_the_close() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom");
    let (admin, mei) = (app.admin(), app.sign_in("mei"));
    let lottery = admin.publish(&[1], &[]);
    app.sign_in("tom").enter(&lottery);
    at_once(8, |_| mei.enter(&lottery));
    mei.enter(&lottery);
    let page = mei.visit(&lottery);
    assert!(
        [
            "You have already entered",
            "tom entered",
            "in the draw is 1",
            "about 50%"
        ]
        .iter()
        .all(|words| page.says(words))
    );
    assert_eq!(mei.listed(&format!("{lottery}/entrants")), ["mei", "tom"]);

    assert_eq!(mei.press(&lottery, "Yes, withdraw").count("entrants"), 1);
    mei.press(&lottery, "Enter");
    admin.step(&lottery, "close", &[]);
    assert_eq!(mei.post(&format!("{lottery}/withdraw"), &[]).status, 409);
    assert!(
        mei.visit(&lottery).says("closed it early") && mei.visit("/lotteries/mine").says("Supper")
    );
    assert_eq!(
        mei.visit("/notifications").texts(".digests code"),
        mei.visit(&lottery).texts(".digests code")
    );
}

#[test]
fn conditions_are_checked_at_entry_with_the_reason() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let won = admin.publish(&[1], &[]);
    mei.enter(&won);
    admin.step(&won, "close", &[]);
    admin.step(&won, "draw", &[]);

    let conditions = [
        (("must_follow", "chef"), "follow chef"),
        (("min_account_days", "2"), "2 days old"),
        (("no_winners_within_days", "2"), "won in the last 2 days"),
        (("entry_code", "Lotus"), "entry code"),
    ];
    let closes_at = in_seconds(9 * DAY);
    let lotteries = conditions.map(|(condition, reason)| {
        let lottery = admin.publish(&[1], &[condition, ("closes_at", &closes_at)]);
        let refusal = mei.post(&format!("{lottery}/enter"), &[]);
        assert!(refusal.status == 403 && refusal.says(reason), "{reason}");
        assert!(admin.listed(&format!("{lottery}/entrants")).is_empty());
        lottery
    });
    app.shift_clock(3 * DAY);
    for lottery in lotteries {
        mei.act(
            &format!("{lottery}/enter"),
            &[("follow", "on"), ("code", " lotus")],
        );
    }
    assert_eq!(admin.listed("/diners/chef/fans"), ["mei"]);
}

#[test]
fn conditions_are_checked_again_at_the_close_and_the_report_counts_fans() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("must_follow", "chef")]);
    let diners = ["mei", "tom"].map(|handle| app.diner(handle));
    diners
        .iter()
        .for_each(|diner| drop(diner.press(&lottery, "Follow chef and enter")));
    diners[1].act("/diners/chef/unfollow", &[]);
    admin.step(&lottery, "close", &[]);
    assert_eq!(admin.visit(&format!("{lottery}/entrants.txt")).body, "2\n");
    assert!(
        app.guest()
            .visit(&lottery)
            .says("Not following the required diner")
    );
    admin.step(&lottery, "draw", &[]);
    assert_eq!(
        admin.visit(&format!("/admin{lottery}/report")).texts("dd"),
        ["1", "2", "1", "0", "1", "0"]
    );
}

#[test]
fn each_of_thousands_of_entrants_is_in_the_list_and_is_told_once() {
    let app = TestApp::start();
    app.load(
        "mei",
        &(2..=4500)
            .map(|id| format!("{id} 1"))
            .collect::<Vec<_>>()
            .join(", "),
    );
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at) SELECT 1, id, 0, 0, id FROM diners");
    let _other = app.second_server();
    admin.step(&lottery, "close", &[]);
    assert_eq!(
        admin
            .visit(&format!("{lottery}/entrants.txt"))
            .body
            .lines()
            .count(),
        4501
    );
    wait_for("the last batch", || app.count("jobs") == 0);
    let told = [
        "notifications",
        "(SELECT DISTINCT diner_id FROM notifications) told",
    ]
    .map(|rows| app.count(rows));
    assert_eq!(told, [4501, 4501]);
}

#[test]
fn cancelling_is_public_and_ends_the_lottery() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[1], &[]);
    mei.enter(&lottery);
    assert_eq!(
        admin.post(&format!("/admin{lottery}/cancel"), &[]).status,
        422
    );
    admin.step(&lottery, "cancel", &[("reason", "The kitchen flooded")]);
    assert!(
        app.guest().visit(&lottery).says("The kitchen flooded")
            && mei.visit("/notifications").says("cancelled")
    );
    assert_eq!(
        ["publish", "close", "draw"]
            .map(|step| admin.post(&format!("/admin{lottery}/{step}"), &[]).status),
        [409; 3]
    );
}

#[test]
fn the_diner_who_must_be_followed_need_not_follow_herself() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("must_follow", "chef")]);
    admin.enter(&lottery);
    admin.step(&lottery, "close", &[]);
    assert_eq!(admin.visit(&lottery).count("entrants"), 1);
}
