//! Drawing, revealing, replacing, claiming and verifying.

use serde_json::{Value, json};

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
fn the_proof_pages_recipe_finds_the_winner_and_her_ticket() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 4, &[1], &[]);
    admin.step(&lottery, "draw", &[("witness", "4 6 1")]);
    save_record(&app, &lottery);
    let winner = admin.visit(&lottery).winners().remove(0);
    let page = app.sign_in(&winner).visit(&format!("{lottery}/proof"));
    let html = scraper::Html::parse_document(&page.body);
    let recipe = String::from_iter(
        html.select(&scraper::Selector::parse("pre").unwrap())
            .next_back()
            .unwrap()
            .text(),
    );
    let output = std::process::Command::new("sh")
        .args(["-c", &recipe])
        .current_dir(app.path(""))
        .output()
        .unwrap();
    let lowest = String::from_utf8(output.stdout).unwrap();
    assert_eq!(&lowest[64..66], winner.replace("fan", " "));
    assert!(page.says(&format!("rank 1 {}", &lowest[..64])));
}

fn save_record(app: &TestApp, lottery: &str) {
    for name in ["rules.json", "entrants.txt", "proof.json"] {
        app.file(name, app.guest().visit(&format!("{lottery}/{name}")).bytes);
    }
}

#[test]
fn verify_names_each_kind_of_forgery() {
    let app = TestApp::start();
    let (admin, lottery) = closed(&app, 4, &[1], &[]);
    admin.step(&lottery, "draw", &[]);
    let first = admin.visit(&lottery).winners().remove(0);
    admin.step(
        &lottery,
        "replace",
        &[("prize", "0"), ("handle", &first), ("reason", "Absent")],
    );
    let (honest, folder) = (app.verify(&lottery), app.path("").display().to_string());

    let forge = |place: &str, value: Value| {
        let mut proof = honest.clone();
        *proof.pointer_mut(place).unwrap() = value;
        ("proof.json", proof.to_string())
    };
    let forgeries = [
        (
            (
                "rules.json",
                admin.visit(&format!("{lottery}/rules.json")).body + " ",
            ),
            "rules.json has changed",
        ),
        (
            ("entrants.txt", "1\n2\n3\n".into()),
            "entrants.txt has changed",
        ),
        (("entrants.txt", "2\n1\n3\n4\n".into()), "not ascending"),
        (("proof.json", "{".into()), "cannot be read"),
        (forge("/version", json!(2)), "version 2"),
        (forge("/chance/secret", json!("00")), "the secret is not"),
        (
            forge("/chance/witness", json!("6 6 6")),
            "the seed does not follow",
        ),
        (
            forge("/chance", json!({"signature": "00"})),
            "source of chance",
        ),
        (forge("/winners/0/0", json!(9)), "lowest tickets"),
        (forge("/replacements/0/out", json!(9)), "did not hold"),
        (forge("/replacements/0/in", json!(null)), "next lowest"),
    ];
    for ((name, content), complaint) in forgeries {
        save_record(&app, &lottery);
        app.file(name, content);
        assert!(
            app.fail(&["verify", &folder]).contains(complaint),
            "{complaint}"
        );
    }
}
