//! A place's codes, and what makes one a visit.

use super::*;

#[track_caller]
fn assert_refused(answer: &Page, status: u16, words: &str) {
    assert_eq!(answer.status, status);
    assert!(answer.says(words), "{:?}", answer.texts("main"));
}

fn on_screen(staff: &Visitor) -> String {
    staff
        .visit("/till/orchard")
        .values("[data-code]", "data-code")
        .remove(0)
}

#[test]
fn a_place_counts_one_visit_in_each_of_its_own_days_and_a_refused_code_stays_good() {
    let group = Group::open();
    let ([mei, tom], codes) = (group.people(["mei", "tom"]), group.codes("orchard", 2));
    group.at("03-01 23:50");
    assert!(
        mei.visit(&format!("/visit?code={}", codes[0]))
            .says("Count my visit")
    );
    assert_eq!(group.app.count("visits"), 0);

    let typed = codes[0].to_lowercase().replace('-', " ");
    for code in [&typed, &codes[0]] {
        assert!(
            mei.follow_redirect(&scan(&mei, code))
                .says("Your visit is counted")
        );
    }
    assert_refused(&scan(&tom, &codes[0]), 403, "Someone has used this code");
    assert_refused(&scan(&mei, &codes[1]), 409, "counted already");
    assert_refused(&scan(&mei, "22222-22222"), 403, "not a visit code");
    group.eat(&mei, "bund");

    // In UTC it is still the same day.
    group.at("03-02 00:10");
    assert_eq!(scan(&mei, &codes[1]).status, 303);
    assert_eq!(group.app.count("visits"), 3);
}

#[test]
fn a_team_visits_only_other_places() {
    let group = Group::open();
    let ([lin, sam, wu], code) = (
        group.people(["lin", "sam", "wu"]),
        &group.codes("orchard", 1)[0],
    );
    for insider in [&lin, &sam, &group.admin] {
        assert_refused(&scan(insider, code), 403, "You work here");
    }
    assert_eq!(scan(&wu, code).status, 303);
}

#[test]
fn a_guests_press_holds_the_code_for_fifteen_minutes_and_moves_the_screen_on() {
    let group = Group::open();
    let [sam, tom] = group.people(["sam", "tom"]);
    let ([quick, slow], sign_up) = (
        [(); 2].map(|()| group.app.guest()),
        |guest: &Visitor, handle| {
            let fields = [("handle", handle), ("name", handle), ("password", PASSWORD)];
            guest.follow_redirect(&guest.post("/signup", &fields))
        },
    );
    let codes = [&quick, &slow].map(|guest| {
        let code = on_screen(&sam);
        guest.press(&format!("/visit?code={code}"), "Count my visit");
        assert_ne!(on_screen(&sam), code);
        code
    });
    assert_refused(&scan(&tom, &codes[0]), 403, "Someone has used this code");

    group.at("03-01 12:14");
    assert!(sign_up(&quick, "quick").says("Your visit is counted"));
    scan(&slow, &codes[1]);
    group.at("03-01 12:17");
    assert!(!sign_up(&slow, "slow").says("Your visit is counted"));
    assert_eq!(group.app.count("visits"), 1);
}

#[test]
fn each_till_shows_its_own_code_until_it_is_used_or_old() {
    let group = Group::open();
    let [sam, other_till, mei, tom, wu] = group.people(["sam", "sam", "mei", "tom", "wu"]);
    let poll = |shown: &str| sam.get(&format!("/till/orchard/code?shown={shown}"));
    let first = on_screen(&sam);
    assert_eq!((on_screen(&sam), poll(&first).status), (first.clone(), 204));
    assert_ne!(on_screen(&other_till), first);
    assert_eq!(
        [&wu, &mei].map(|outsider| outsider.get("/till/orchard").status),
        [403, 403]
    );

    scan(&mei, &first);
    assert!(poll(&first).says("Thank you"));
    let second = on_screen(&sam);
    group.at("03-01 12:04");
    assert!(poll(&second).status == 200 && !poll(&second).says("Thank you"));
    assert!(
        tom.visit(&format!("/visit?code={second}"))
            .says("Thank you for coming")
    );
    group.at("03-01 12:06");
    assert_refused(&scan(&tom, &second), 403, "only a few minutes");

    let given = group
        .admin
        .visit("/admin/places/orchard/visits")
        .texts("#given li");
    assert!(
        given.len() == 1 && given[0].starts_with("sam") && given[0].ends_with("Till screen 1"),
        "{given:?}"
    );
}

#[test]
fn slips_expire_and_a_lost_batch_is_voided_without_its_visits() {
    let group = Group::open();
    let ([lin, mei, tom], desk) = (
        group.people(["lin", "mei", "tom"]),
        "/admin/places/orchard/codes",
    );
    lin.act(desk, &[("count", "1"), ("valid_days", "2")]);
    let brief = lin.visit(&format!("{desk}.csv")).column("code");
    let lost = group.codes("orchard", 2);
    assert_eq!(
        lin.visit(&format!("{desk}/2/slips")).texts(".slips code"),
        lost
    );

    scan(&mei, &lost[0]);
    lin.act(&format!("{desk}/2/void"), &[]);
    assert_refused(&scan(&tom, &lost[1]), 403, "cancelled this code");
    assert!(
        mei.follow_redirect(&scan(&mei, &lost[0]))
            .says("Your visit is counted")
    );
    group.at("03-04 12:00");
    assert_refused(&scan(&tom, &brief[0]), 403, "has expired");
    for count in ["0", "10001", "many"] {
        assert_eq!(lin.post(desk, &[("count", count)]).status, 422);
    }
}

#[test]
fn a_suspended_place_takes_no_visit_and_its_codes_wait() {
    let group = Group::open();
    let ([mei], code) = (group.people(["mei"]), &group.codes("orchard", 1)[0]);
    let answers = ["suspend", "restore"].map(|step| {
        group.admin.act(
            &format!("/admin/diners/orchard/{step}"),
            &[("reason", "Works")],
        );
        scan(&mei, code).status
    });
    assert_eq!(answers, [403, 303]);
}

#[test]
fn guessing_is_limited_whether_by_looking_or_by_pressing() {
    let group = Group::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    let [mei, tom] = group.people(["mei", "tom"]);
    let guest = group.app.guest();
    assert!((0..40).any(|_| scan(&mei, "22222-22222").status == 429));
    assert!((0..40).any(|_| guest.get("/visit?code=22222-22222").status == 429));
    group.eat(&tom, "orchard");
}

#[test]
fn visits_and_vouchers_are_backed_up_and_downloaded_and_go_with_the_account() {
    let group = Group::open();
    let ([mei], app) = (group.people(["mei"]), &group.app);
    group.card(2, &["orchard", "bund"]);
    ["orchard", "bund"]
        .iter()
        .for_each(|place| drop(group.eat(&mei, place)));
    let data: serde_json::Value =
        serde_json::from_str(&mei.visit("/settings/my-data.json").body).unwrap();
    assert_eq!(
        [
            &data["visits"][1]["place"],
            &data["vouchers"][0]["gift"],
            &data["stamp_cards"][0]["reward"]
        ],
        ["bund", "Tea", "Tea"]
    );

    app.run(&["backup", &app.file("backup", "")]);
    let mut restored = TestApp::stopped(&[]);
    set_clock(&restored, "03-01 13:00");
    restored.run(&["restore", app.path("backup").to_str().unwrap()]);
    restored.server.start();
    assert_eq!(
        hand_over(&restored.sign_in("sam"), &vouchers(&mei)[0]),
        CONFIRMED
    );
    assert_eq!(restored.count("visits"), 2);

    mei.act("/settings/delete", &[("password", PASSWORD)]);
    wait_for("the erasure", || {
        ["visits", "vouchers", "held_cards"].map(|table| app.count(table)) == [0; 3]
    });
}
