//! Lotteries that open later, come round every week, or are unlisted; and the reports that compare them.

use serde_json::Value;

use crate::support::*;

fn orchard(app: &TestApp) -> Visitor {
    app.load("ana mei tom", "");
    app.admin().open_place("orchard", "ana", &[]);
    app.sign_in("ana")
}

fn rules(app: &TestApp, id: usize) -> Value {
    serde_json::from_str(
        &app.guest()
            .visit(&format!("/lotteries/{id}/rules.json"))
            .body,
    )
    .unwrap()
}

#[test]
fn a_lottery_opens_once_and_on_time_with_two_servers() {
    let app = TestApp::start();
    let (ana, _other) = (orchard(&app), app.second_server());
    let (mei, guest) = (app.sign_in("mei"), app.guest());
    let lottery = ana.publish(&[1], &[("opens_at", &in_seconds(600))]);
    mei.act("/diners/orchard/follow", &[]);
    let table_card = || {
        guest
            .get("/places/orchard/lottery")
            .header("Location")
            .to_owned()
    };
    assert_eq!(mei.post(&format!("{lottery}/enter"), &[]).status, 409);
    assert_eq!(ana.post(&format!("/admin{lottery}/close"), &[]).status, 409);
    assert_eq!(table_card(), "/diners/orchard");
    assert!(!guest.visit("/lotteries").says("Supper") && guest.visit(&lottery).says("Opens later"));

    app.shift_clock(601);
    mei.enter(&lottery);
    wait_for("the opening", || app.count("jobs") == 0);
    assert_eq!(table_card(), lottery);
    assert_eq!(mei.visit("/notifications").texts("[data-list] li").len(), 1);
    // Mei followed before it opened, so it did not bring her.
    assert_eq!(
        ana.visit(&format!("/admin{lottery}/report"))
            .texts(".figures dd")[..2],
        ["1", "0"]
    );
}

#[test]
fn weekly_repeats_keep_the_local_time_across_daylight_saving_and_have_their_own_secrets() {
    let app = TestApp::start();
    let ana = orchard(&app);
    // London's clocks go forward on 29 March 2099.
    let lottery = ana.publish(
        &[1],
        &[
            ("closes_at", "2099-03-20T20:00"),
            ("time_zone", "Europe/London"),
            ("terms", "No cash."),
        ],
    );
    ana.step(&lottery, "repeat", &[("weeks", "2")]);
    ana.step(&lottery, "repeat", &[("weeks", "1")]);
    let weeks = [1, 2, 3, 4].map(|id| rules(&app, id));
    assert_eq!(
        weeks
            .each_ref()
            .map(|week| week["closes_at"].as_str().unwrap()),
        [
            "2099-03-20T20:00:00Z",
            "2099-03-27T20:00:00Z",
            "2099-04-03T19:00:00Z",
            "2099-04-10T19:00:00Z"
        ]
    );
    for pair in weeks.windows(2) {
        assert_eq!(pair[1]["opens_at"], pair[0]["closes_at"]);
        assert_eq!(pair[1]["terms"], "No cash.");
    }
    assert_eq!(
        app.count("(SELECT DISTINCT secret FROM lotteries) secrets"),
        4
    );
    assert_eq!(
        ana.post(&format!("/admin{lottery}/repeat"), &[("weeks", "500")])
            .status,
        422
    );
}

#[test]
fn the_table_card_leads_to_each_weeks_lottery_in_turn() {
    let app = TestApp::start();
    let ana = orchard(&app);
    ana.step(&ana.publish(&[1], &[]), "repeat", &[("weeks", "2")]);
    let scan = || {
        app.guest()
            .get("/places/orchard/lottery?from=card")
            .header("Location")
            .to_owned()
    };
    assert_eq!(scan(), "/lotteries/1?from=card");
    app.shift_clock(DAY);
    wait_for("next week's", || scan() == "/lotteries/2?from=card");
}

#[test]
fn an_unlisted_lottery_is_named_only_to_those_who_entered() {
    let app = TestApp::start();
    let (ana, mei, tom) = (orchard(&app), app.sign_in("mei"), app.sign_in("tom"));
    ["orchard", "mei"]
        .iter()
        .for_each(|star| drop(tom.act(&format!("/diners/{star}/follow"), &[])));
    let lottery = ana.publish(&[1], &[("title", "Staff party"), ("unlisted", "on")]);
    let assert_unnamed = || {
        wait_for("the opening", || {
            app.count("jobs WHERE kind = 'open_lottery'") == 0
        });
        for path in [
            "/",
            "/lotteries",
            "/diners/orchard",
            "/diners/mei",
            "/notifications",
            "/places/orchard/lottery",
        ] {
            for page in [tom.get(path), app.guest().get(path)] {
                assert!(
                    !page.body.contains(&lottery) && !page.says("Staff party"),
                    "{path}"
                );
                assert_ne!(page.header("Location"), lottery);
            }
        }
    };
    mei.enter(&lottery);
    assert_unnamed();
    ["close", "draw"]
        .iter()
        .for_each(|step| ana.step(&lottery, step, &[]));
    assert_unnamed();
    assert!(mei.visit("/lotteries/mine").says("Staff party"));
    app.verify(&lottery);
}

#[test]
fn entries_are_counted_by_the_link_that_they_came_by() {
    let app = TestApp::start();
    let ana = orchard(&app);
    let lottery = ana.publish(&[1], &[("closes_at", &in_seconds(120))]);
    app.sign_in("mei")
        .press(&format!("{lottery}?from=poster"), "Enter");
    app.sign_in("tom")
        .press(&format!("{lottery}?from=%3Cb%3E"), "Enter");
    let guest = app.guest();
    guest.submit(
        &guest.visit(&format!("{lottery}?from=card")).form("/enter"),
        &[],
    );
    guest.act(
        "/signup",
        &[("handle", "di"), ("name", "Di"), ("password", PASSWORD)],
    );
    assert_eq!(
        ana.visit(&format!("/admin{lottery}/report"))
            .texts(".sources strong"),
        ["1", "1", "0", "0", "1"]
    );

    app.shift_clock(121);
    let comparison = ana.visit("/admin/lotteries/compare");
    assert_eq!(comparison.texts("thead th")[1..], ["orchard"]);
    assert!(
        comparison
            .texts("tbody:nth-of-type(2) td")
            .contains(&"3".to_owned())
    );
    assert_eq!(
        comparison.texts("tbody:nth-of-type(3) td"),
        ["1", "1", "0", "0", "1"]
    );
}

#[test]
fn the_organisers_list_is_filtered_by_place_and_state() {
    let app = TestApp::start();
    orchard(&app);
    let admin = app.sign_in("chef");
    admin.publish(&[1], &[("title", "Mine")]);
    admin.publish(&[1], &[("title", "Open"), ("host", "orchard")]);
    admin.publish(
        &[1],
        &[
            ("title", "Later"),
            ("host", "orchard"),
            ("opens_at", &in_seconds(600)),
        ],
    );
    admin.draft(&[1], &[("title", "Draft")]);
    for (query, titles) in [
        ("", "Mine Open Later Draft"),
        ("place=orchard", "Open Later"),
        ("state=open", "Open Mine"),
        ("place=orchard&state=upcoming", "Later"),
        ("state=drawn", ""),
    ] {
        assert_eq!(
            admin
                .visit(&format!("/admin/lotteries?{query}"))
                .texts("tbody th")
                .join(" "),
            titles,
            "{query}"
        );
    }
}

#[test]
fn a_week_whose_opening_the_clocks_skip_still_opens_before_it_closes() {
    let app = TestApp::start();
    let ana = orchard(&app);
    let times = [
        ("opens_at", "2099-03-22T01:30"),
        ("closes_at", "2099-03-22T02:00"),
        ("time_zone", "Europe/London"),
    ];
    ana.step(&ana.publish(&[1], &times), "repeat", &[("weeks", "2")]);
    let open_from_until = |id| {
        let week = rules(&app, id);
        ["opens_at", "closes_at"].map(|time| week[time].as_str().unwrap().to_owned())
    };
    assert_eq!(
        [2, 3].map(open_from_until),
        [
            ["2099-03-29T00:30:00Z", "2099-03-29T01:00:00Z"],
            ["2099-04-05T00:30:00Z", "2099-04-05T01:00:00Z"]
        ]
    );
}

#[test]
fn a_stored_draft_that_closes_before_it_opens_is_not_published() {
    let app = TestApp::start();
    let ana = orchard(&app);
    ana.draft(&[1], &[]);
    app.sql(r#"UPDATE lotteries SET plan = REPLACE(plan, '"opens_at":null', '"opens_at":9000000000000000')"#);
    let refusal = ana.post("/admin/lotteries/1/publish", &[]);
    assert!(refusal.status == 409 && refusal.says("close before it opens"));
}

#[test]
fn a_lottery_that_cannot_be_closed_stops_no_other_write_and_closes_once_it_can() {
    let app = TestApp::start();
    let (ana, mei, tom) = (orchard(&app), app.sign_in("mei"), app.sign_in("tom"));
    let [stuck, sound] = [(); 2].map(|()| ana.publish(&[1], &[]));
    mei.enter(&stuck);
    // The close stores a row with this key.
    app.sql("INSERT INTO entrant_lists VALUES (1, 0, '')");
    app.shift_clock(3601);
    tom.act("/diners/mei/follow", &[]);
    assert_eq!(tom.post(&format!("{stuck}/enter"), &[]).status, 409);
    tom.visit(&format!("{sound}/entrants.txt"));
    let log = app.server.process.log();
    assert_eq!(log.matches("lottery 1 could not be closed").count(), 1);

    app.sql("DELETE FROM entrant_lists WHERE lottery_id = 1");
    app.shift_clock(3700);
    tom.act("/diners/mei/unfollow", &[]);
    assert_eq!(tom.visit(&format!("{stuck}/entrants.txt")).body, "2\n");
}

#[test]
fn a_fan_gained_while_two_lotteries_are_open_is_compared_once() {
    let app = TestApp::start();
    let ana = orchard(&app);
    for _ in 0..2 {
        ana.publish(&[1], &[("closes_at", &in_seconds(120))]);
    }
    app.diner("di").tap("/diners/orchard", "follow");
    let rows = ana.visit("/admin/lotteries/compare").texts("tbody tr");
    assert!(
        rows.iter().any(|row| row.replace(' ', "") == "Newfans1"),
        "{rows:?}"
    );
}

#[test]
fn a_lottery_that_closed_early_is_compared_in_the_week_that_it_closed() {
    let app = TestApp::start();
    let ana = orchard(&app);
    let lottery = ana.publish(&[1], &[("closes_at", &in_seconds(30 * DAY))]);
    app.sign_in("mei").enter(&lottery);
    ana.step(&lottery, "close", &[]);
    let by_week = ana
        .visit("/admin/lotteries/compare")
        .texts("tbody:nth-of-type(2) td");
    assert_eq!(by_week[0], "1");
}

#[test]
fn a_draft_and_a_waiting_lottery_show_both_times_and_that_they_draw_themselves() {
    let app = TestApp::start();
    let ana = orchard(&app);
    ana.draft(
        &[1],
        &[
            ("opens_at", "2099-03-20T10:00"),
            ("closes_at", "2099-03-21T20:00"),
            ("auto_draw", "on"),
        ],
    );
    let schedule =
        "Opens 20 Mar 2099, 10:00 (UTC) · Closes 21 Mar 2099, 20:00 (UTC) · Draws itself";
    assert!(ana.visit("/lotteries/1").says(schedule));
    ana.step("/lotteries/1", "publish", &[]);
    assert!(app.guest().visit("/lotteries/1").says(schedule));
}
