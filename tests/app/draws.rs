//! Drawing, revealing, replacing, claiming and verifying.

use serde_json::Value;

use crate::support::*;

/// A closed lottery that `fan1` and the rest have entered.
fn closed(app: &TestApp, entrants: usize, counts: &[usize], fields: Fields) -> (Visitor, String) {
    app.load(&numbered("fan", entrants).join(" "), "");
    let admin = app.admin();
    let lottery = admin.publish(counts, fields);
    numbered("fan", entrants)
        .iter()
        .for_each(|handle| app.sign_in(handle).enter(&lottery));
    admin.step(&lottery, "close", &[]);
    (admin, lottery)
}

#[test]
fn many_clicks_and_two_servers_timers_give_one_result() {
    let app = TestApp::start();
    let mut other = app.another_server();
    other.start();
    let admin = app.admin();
    let lottery = admin.publish(&[2], &[("auto_draw", "on")]);
    numbered("fan", 6)
        .iter()
        .for_each(|handle| app.diner(handle).enter(&lottery));
    app.shift_clock(3600);
    let seen = at_once(12, |n| {
        let admin = admin.at([&app.server.origin, &other.origin][n % 2]);
        admin.step(&lottery, "draw", &[("witness", &n.to_string())]);
        admin.visit(&lottery).winners()
    });
    assert!(
        seen.iter()
            .all(|winners| winners.len() == 2 && *winners == seen[0])
    );
    assert_eq!(
        admin.visit("/admin/audit").texts("main strong"),
        [
            "Drew the winners",
            "Closed entries",
            "Published a lottery",
            "Made a draft",
            "Made an admin"
        ]
    );
    app.verify(&lottery);
}

#[test]
fn a_lottery_closes_and_draws_itself_after_the_server_was_down() {
    let mut app = TestApp::start();
    let lottery = app.admin().publish(&[1], &[("auto_draw", "on")]);
    app.diner("mei").enter(&lottery);
    app.server.process.kill();
    app.shift_clock(DAY);
    app.server.start();
    wait_for("the draw", || {
        app.guest().visit(&lottery).winners() == ["mei"]
    });
}

#[test]
fn an_automatic_draw_that_fails_holds_up_no_other_and_is_tried_again() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let [broken, sound] = [(); 2].map(|()| admin.publish(&[1], &[("auto_draw", "on")]));
    [&broken, &sound]
        .iter()
        .for_each(|lottery| mei.enter(lottery));
    app.sql("UPDATE lotteries SET rules = CONCAT('!', rules) WHERE id = 1");
    app.shift_clock(3600);
    wait_for("the second draw", || mei.visit(&sound).winners() == ["mei"]);
    assert!(
        app.server
            .process
            .log()
            .contains("(draw_lottery) failed, and will be tried again")
    );

    app.sql("UPDATE lotteries SET rules = SUBSTR(rules, 2) WHERE id = 1");
    app.shift_clock(7200);
    wait_for("the first draw", || mei.visit(&broken).winners() == ["mei"]);
    app.verify(&broken);
}

#[test]
fn too_few_entrants_leave_places_unfilled_unless_winners_stay_in() {
    for (entrants, leaves, places) in [(0, "on", [0, 0]), (3, "on", [2, 1]), (3, "", [2, 3])] {
        let app = TestApp::start();
        let (admin, lottery) = closed(&app, entrants, &[2, 5], &[("one_prize_each", leaves)]);
        admin.step(&lottery, "draw", &[]);
        assert_eq!(
            [0, 1].map(|prize| app.verify(&lottery)["winners"][prize]
                .as_array()
                .unwrap()
                .len()),
            places
        );
    }
}

#[test]
fn a_rehearsal_records_nothing_and_a_hidden_winner_shows_nowhere() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 1, &[1, 1], &[]);
    let (winner, stage) = (app.sign_in("fan1"), format!("/admin{lottery}/draw"));
    let rehearsal = admin.press(&stage, "Rehearse");
    assert!(rehearsal.says("Rehearsal") && rehearsal.says("@fan1"));
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    admin.step(&lottery, "reveal", &[("prize", "1")]);

    let traces = || {
        let pages = ["/", "/notifications", "/lotteries/mine", &lottery]
            .map(|path| winner.visit(path).says("You won"));
        let sheet = admin
            .visit(&format!("/admin{lottery}/winners.csv"))
            .body
            .contains("fan1");
        let others = [
            winner.visit("/diners/fan1").says("Dish 0"),
            winner
                .visit("/settings/my-data.json")
                .body
                .contains("Dish 0"),
        ];
        let shown = !admin
            .visit(&format!("{stage}?prize=0"))
            .winners()
            .is_empty();
        [
            &pages[..],
            &others,
            &[
                sheet,
                shown,
                winner.get(&format!("{lottery}/proof.json")).status == 200,
            ],
        ]
        .concat()
    };
    assert_eq!(traces(), [false; 9]);
    admin.press(&stage, "Reveal: Dish 0");
    assert_eq!(traces(), [true; 9]);
}

#[test]
fn a_replacement_is_never_an_earlier_holder_and_the_proof_outlives_an_account() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 5, &[1, 1], &[]);
    admin.step(&lottery, "draw", &[]);
    let mut held = admin.visit(&lottery).winners();
    let stays = held.pop().unwrap();
    for _ in 0..4 {
        let fields = [
            ("prize", "0"),
            ("handle", held.last().unwrap()),
            ("reason", "Not in the room"),
        ];
        at_once(3, |_| admin.step(&lottery, "replace", &fields));
        let mut now = admin.visit(&lottery).winners();
        assert_eq!(now.pop(), Some(stays.clone()));
        held.extend(now);
    }
    assert!(["/notifications", &lottery].iter().all(|path| {
        app.sign_in(&held[0])
            .visit(path)
            .says("gone to someone else")
    }));
    assert_eq!(
        sorted([held, vec![stays.clone()]].concat()),
        numbered("fan", 5)
    );

    app.sign_in(&stays)
        .act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(app.verify(&lottery)["replacements"][3]["in"], Value::Null);
    assert!(!app.guest().visit(&lottery).says(&stays));
}

#[test]
fn staff_hand_a_prize_over_once_and_not_after_its_deadline() {
    let app = TestApp::start();
    let (admin, lottery) = closed(
        &app,
        2,
        &[2],
        &[("claim_days", "3"), ("collect_at", "At the bar")],
    );
    admin.step(&lottery, "draw", &[]);
    let staff = app.diner("waiter");
    admin.act("/admin/diners/waiter/role", &[("role", "staff")]);
    let winner = app.sign_in("fan1");
    assert!(winner.visit(&lottery).texts(".ticket")[0].contains("At the bar"));
    let [code, late] = [&winner, &app.sign_in("fan2")]
        .map(|fan| fan.visit(&lottery).texts(".claim-code").remove(0));

    let look_up = format!("/redeem?code={}", code.to_lowercase());
    let receipt = staff.press(&look_up, "Confirm");
    assert!(
        receipt.says("Hand the prize over") && receipt.says("@fan1") && receipt.says("by waiter")
    );
    assert!(
        staff
            .visit(&staff.act("/redeem", &[("code", &code)]))
            .says("already handed over")
    );
    assert!(winner.visit("/").texts(".won-banner").is_empty());
    assert_eq!(staff.get("/redeem?code=WRONG").status, 422);

    app.shift_clock(4 * DAY);
    assert_eq!(staff.post("/redeem", &[("code", &late)]).status, 409);
    let replace = [("prize", "0"), ("handle", "fan1"), ("reason", "Late")];
    assert_eq!(
        admin
            .post(&format!("/admin{lottery}/replace"), &replace)
            .status,
        409
    );
}

#[test]
fn a_batch_is_revealed_once_and_the_rest_stay_hidden() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 6, &[5], &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    let stage = format!("/admin{lottery}/draw");
    let on_two_screens = [(); 2].map(|()| admin.visit(&stage).form("/reveal"));
    for form in &on_two_screens {
        assert_eq!(admin.submit(form, &[("count", "2")]).status, 303);
    }
    let first = app.guest().visit(&lottery);
    assert!(first.winners().len() == 2 && first.says("3 more to be revealed"));
    assert_eq!(admin.get(&format!("{lottery}/proof.json")).status, 404);

    admin.step(
        &lottery,
        "replace",
        &[
            ("prize", "0"),
            ("handle", &first.winners()[0]),
            ("reason", "Absent"),
        ],
    );
    let spotlight = admin.visit(&stage);
    assert!(
        spotlight.winners().len() == 1
            && spotlight.says(&format!("In place of {}", first.winners()[0]))
    );
    admin.step(&lottery, "reveal", &[("prize", "0")]);
    assert_eq!(admin.visit(&stage).winners().len(), 3);
    assert_eq!(admin.press(&stage, "All winners").winners().len(), 5);
    app.verify(&lottery);
}

#[test]
fn a_poll_waits_for_the_room_and_a_page_load_does_not() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 2, &[1, 1], &[]);
    let poll = |path: &str, version: &str| {
        let mut script = admin.twin();
        script.headers.push(("Potluck-Poll", version.to_owned()));
        script.get(path)
    };
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    let stage = format!("/admin{lottery}/draw");
    let version = admin
        .visit(&stage)
        .values("[data-version]", "data-version")
        .remove(0);
    assert_eq!(
        [poll(&lottery, "").status, poll(&stage, &version).status],
        [200, 204]
    );

    // Revealed by a clock that is then put back, so that no slow machine outlasts the wait.
    app.shift_clock(600);
    admin.step(&lottery, "reveal", &[("prize", "1")]);
    app.shift_clock(0);
    assert_eq!(poll(&lottery, "").status, 204);
    assert_eq!(
        [
            admin.visit(&lottery).winners().len(),
            poll(&stage, &version).winners().len()
        ],
        [1, 1]
    );
    app.shift_clock(610);
    assert_eq!(poll(&lottery, "").winners().len(), 1);
}

#[test]
fn the_stage_shows_a_prizes_own_photo_and_a_copy_keeps_it() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 2, &[1, 1], &[]);
    let upload = |slot| {
        admin
            .upload_with(
                &format!("/admin{lottery}/scenery"),
                &[("csrf", &admin.csrf()), ("slot", slot)],
                &visitor::one_pixel(),
            )
            .status
    };
    assert_eq!(["-1", "1", "2"].map(upload), [303, 303, 422]);
    admin.step(&lottery, "draw", &[]);
    let pictures = |prize| {
        admin
            .visit(&format!("/admin{lottery}/draw?prize={prize}"))
            .values(".stage > img, .scene > img", "class")
    };
    assert_eq!(
        [pictures(0), pictures(1)],
        [vec!["backdrop"], vec!["backdrop", "prize-photo"]]
    );

    let copy = admin.act(&format!("/admin{lottery}/copy"), &[]);
    admin.press(&format!("/admin{lottery}/scenery"), "Remove");
    assert_eq!(pictures(1), ["prize-photo"]);
    assert_eq!(
        admin
            .visit(&format!("{copy}/scenery"))
            .values("main img", "src")
            .len(),
        2
    );
    admin.act(&format!("{copy}/discard"), &[]);
}

#[test]
fn twenty_kinds_of_prize_take_four_screens() {
    let app = TestApp::start();
    let admin = app.admin();
    let guests: String = (1..=30).map(|row| format!("Guest {row}\n")).collect();
    let lottery = admin.banquet(&[1; 20], &guests);
    let prizes_by_screen = |query: &str| {
        let mut page = admin.visit(&format!("/admin{lottery}/draw{query}"));
        let mut counts = Vec::new();
        for _ in 0..4 {
            counts.push(page.texts(".groups h2").len());
            page = admin.visit(&page.values("a[rel=next]", "href")[0]);
        }
        counts
    };
    assert_eq!(prizes_by_screen("?rehearsal=true"), [6, 6, 6, 2]);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[]);
    assert_eq!(prizes_by_screen(""), [6, 6, 6, 2]);
}
