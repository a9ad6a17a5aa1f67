//! A weekly lottery at several places, and changes to its later weeks.

use crate::support::*;

/// Ana manages two places, in Singapore and London. The third, in Shanghai, is Tom's.
fn group(app: &TestApp) -> (Visitor, Visitor) {
    app.load("ana mei tom", "");
    let admin = app.admin();
    admin.open_place("orchard", "ana", &[("time_zone", "Asia/Singapore")]);
    admin.open_place("soho", "ana", &[("time_zone", "Europe/London")]);
    admin.open_place("jingan", "tom", &[("time_zone", "Asia/Shanghai")]);
    (admin, app.sign_in("ana"))
}

#[track_caller]
fn rules(app: &TestApp, lottery: &str) -> serde_json::Value {
    serde_json::from_slice(&app.guest().visit(&format!("{lottery}/rules.json")).bytes).unwrap()
}

#[test]
fn a_lottery_starts_from_its_places_zone() {
    let app = TestApp::start();
    let (admin, ana) = group(&app);
    let offered = |query: &str| {
        ana.visit(&format!("/admin/lotteries/new{query}"))
            .values("#time_zone", "value")
    };
    assert_eq!(
        [offered("?host=soho"), offered("")],
        [["Europe/London"], [""]]
    );

    // A program that knows nothing of zones leaves the place's alone.
    ana.act("/admin/places/orchard", &[("name", "Orchard")]);
    let lottery = ana.publish(
        &[1],
        &[
            ("host", "orchard"),
            ("time_zone", ""),
            ("closes_at", "2099-01-02T20:00"),
        ],
    );
    assert_eq!(rules(&app, &lottery)["closes_at"], "2099-01-02T12:00:00Z");
    assert_eq!(admin.draft(&[1], &[("time_zone", "")]).status, 422);
    assert_eq!(
        ana.post(
            "/admin/places/soho",
            &[("name", "Soho"), ("time_zone", "Mars/Olympus")]
        )
        .status,
        422
    );
}

#[test]
fn a_lottery_that_is_cancelled_before_it_opens_is_in_no_public_list() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let lottery = ana.publish(&[1], &[("host", "orchard"), ("opens_at", &in_seconds(600))]);
    ana.step(&lottery, "cancel", &[("reason", "Holiday")]);
    app.shift_clock(601);
    wait_for("its opening time", || app.count("jobs") == 0);
    for list in ["/", "/lotteries", "/diners/orchard"] {
        assert!(!app.guest().visit(list).says("Supper"), "{list}");
    }
    assert!(app.guest().visit(&lottery).says("Holiday"));
}

/// The closing time of each lottery that is published and not cancelled, in the order of their making.
fn closings(app: &TestApp) -> Vec<String> {
    let paths = (1..=app.count("lotteries")).map(|id| format!("/lotteries/{id}"));
    paths
        .filter(|path| !app.guest().visit(path).says("Cancelled"))
        .map(|path| rules(app, &path)["closes_at"].as_str().unwrap()[5..13].to_owned())
        .collect()
}

/// It is open, and closes on Friday 20 March 2099 at 20:00 in Singapore. London's clocks go forward on the 29th.
fn first_week(organiser: &Visitor, given: Fields) -> String {
    let usual = [
        ("host", "orchard"),
        ("time_zone", ""),
        ("closes_at", "2099-03-20T20:00"),
    ];
    organiser.publish(&[1], &[&usual, given].concat())
}

#[test]
fn one_plan_repeats_at_several_places_each_on_its_own_clock() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let first = first_week(&ana, &[("must_follow", "orchard")]);
    let repeat = |place| {
        ana.post(
            &format!("/admin{first}/repeat"),
            &[("weeks", "2"), ("also_at", place), ("also_at", place)],
        )
        .status
    };
    assert_eq!(["jingan", "mei", "soho"].map(repeat), [403, 422, 303]);
    assert_eq!(
        closings(&app),
        ["03-20T12", "03-27T12", "03-27T20", "04-03T12", "04-03T19"]
    );
    assert!(
        app.guest()
            .visit("/lotteries/3")
            .says("You must follow soho")
    );
}

#[test]
fn a_repeat_brings_back_neither_a_week_that_closed_early_nor_one_that_was_cancelled() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let first = ana.publish(&[1], &[("host", "orchard")]);
    ana.step(&first, "repeat", &[("weeks", "2")]);
    ana.step("/lotteries/3", "cancel", &[("reason", "Holiday")]);
    app.shift_clock(DAY);
    ana.step("/lotteries/2", "close", &[]);
    ana.step(&first, "repeat", &[("weeks", "1")]);
    let closes = |id| {
        rules(&app, &format!("/lotteries/{id}"))["closes_at"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(app.count("lotteries"), 4);
    assert!(closes(4) > closes(3));
}

#[test]
fn the_dates_are_shown_first_and_a_holiday_can_be_left_out() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let dates = format!(
        "/admin{}/repeat?weeks=2&also_at=soho",
        first_week(&ana, &[])
    );
    let page = ana.visit(&dates);
    assert!(page.says("soho Closes 3 Apr 2099, 20:00 (London time)"));
    assert!(page.says("Dish 0 × 1") && page.says("This lottery's own week"));
    assert_eq!(app.count("lotteries"), 1);

    let ticked = page.values("[name=date][checked]", "value");
    let kept = [0, 2, 3].map(|place| ("date", ticked[place].as_str()));
    ana.follow_redirect(&ana.submit(&page.form("/repeat"), &kept));
    assert_eq!(
        closings(&app),
        ["03-20T12", "03-27T12", "04-03T12", "04-03T19"]
    );
    let again = ana.visit(&dates);
    assert!(again.says("27 Mar 2099, 20:00 (London time) Skipped before"));
    assert!(
        !again
            .values("[name=date][checked]", "value")
            .contains(&ticked[1])
    );
}

#[test]
fn a_week_is_skipped_and_a_series_ended_in_one_step_but_only_within_reach() {
    let app = TestApp::start();
    let (admin, ana) = group(&app);
    let first = first_week(&admin, &[]);
    admin.step(&first, "repeat", &[("weeks", "3"), ("also_at", "jingan")]);
    assert_eq!(admin.post(&format!("/admin{first}/skip"), &[]).status, 409);

    let upcoming = admin.visit("/admin/lotteries/4");
    assert!(upcoming.texts("[action$='/cancel']").is_empty());
    let stale = upcoming.form("/end-series");
    assert_eq!(admin.submit(&stale, &[]).status, 422, "no place is ticked");
    admin.step("/lotteries/2", "skip", &[]);
    assert!(
        app.guest()
            .visit("/lotteries/3")
            .says("cancelled before it opened")
    );
    ana.step("/lotteries/4", "end-series", &[]);
    // Jingan is not hers.
    assert_eq!(closings(&app), ["03-20T12", "04-03T12", "04-10T12"]);
    assert_eq!(admin.submit(&stale, &[("at", "5")]).status, 409);
}

#[test]
fn a_change_reaches_the_chosen_weeks_and_leaves_their_other_differences() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let first = first_week(&ana, &[("terms", "No cash.")]);
    ana.step(&first, "repeat", &[("weeks", "3")]);
    let published = rules(&app, "/lotteries/3");
    let duck = [("prize_name", "Duck"), ("prize_count", "2"), ("weeks", "1")];
    assert_eq!(
        ana.post(&format!("/admin{first}/revise"), &duck).status,
        409
    );
    ana.step("/lotteries/3", "revise", &duck);
    assert_eq!(rules(&app, "/lotteries/3"), published);

    let form = ana.visit("/admin/lotteries/2/revise").form("/revise");
    let edited = [("title", "Feast"), ("terms", ""), ("prize_name", "Dish 0")];
    assert_eq!(
        ana.follow_redirect(&ana.submit(&form, &edited)).notice(),
        "3 lotteries are changed."
    );
    let weeks = [6, 7, 8].map(|id| rules(&app, &format!("/lotteries/{id}")));
    assert_eq!(
        weeks.each_ref().map(|week| &week["prizes"][0]["name"]),
        ["Dish 0", "Duck", "Dish 0"]
    );
    assert!(
        weeks
            .iter()
            .all(|week| week["title"] == "Feast" && week["terms"].is_null())
    );
    assert_eq!(weeks[1]["closes_at"], published["closes_at"]);
    assert_eq!(closings(&app).len(), 4);
}

#[test]
fn what_was_printed_for_a_week_outlives_two_changes() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let later = in_seconds(600);
    let old = ana.publish(
        &[1],
        &[
            ("host", "orchard"),
            ("opens_at", &later),
            ("most_visit_codes", "2"),
        ],
    );
    let slip = ana.visit_codes(&old, 1).remove(0);
    ana.upload(&format!("/admin{old}/photo"), &visitor::one_pixel());
    ana.step(&old, "revise", &[("title", "Feast")]);
    ana.step("/lotteries/2", "revise", &[("title", "Banquet")]);
    app.shift_clock(601);

    let mei = app.sign_in("mei");
    assert_eq!(
        mei.visit(&old).values(".warning a", "href"),
        ["/lotteries/3"]
    );
    let scanned = mei.get(&format!("{old}?code={slip}"));
    let entered = mei.press(scanned.header("Location"), "Enter");
    assert!(entered.says("Banquet") && entered.count("entrants") == 1);
    assert_eq!(
        entered.values(".cover img", "src"),
        mei.visit(&old).values(".cover img", "src")
    );
    assert!(!entered.values(".cover img", "src").is_empty());

    let coded = ana.publish(
        &[1],
        &[("opens_at", &in_seconds(1200)), ("entry_code", "tea")],
    );
    ana.step(&coded, "revise", &[("title", "Tea time")]);
    app.shift_clock(1201);
    mei.act("/lotteries/5/enter", &[("code", "tea")]);
}

#[test]
fn a_manager_sees_what_needs_someone_at_her_own_places() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let lottery = ana.publish(&[1], &[("host", "orchard")]);
    app.sign_in("mei").enter(&lottery);
    ana.step(&lottery, "close", &[]);
    ana.step(&lottery, "draw", &[("reveal", "later")]);
    let needs = |handle| {
        app.sign_in(handle)
            .visit("/admin/lotteries")
            .texts(".lines .hint")
            .concat()
    };
    assert_eq!(
        ["ana", "tom"].map(needs),
        ["Drawn, and not all revealed", ""]
    );
    ana.step(&lottery, "reveal", &[("prize", "0")]);
    app.shift_clock(15 * DAY);
    assert!(needs("ana").contains("has expired") && needs("tom").is_empty());
}

#[test]
fn the_managers_list_leads_with_this_week_and_folds_the_rest() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let first = first_week(&ana, &[]);
    ana.step(&first, "repeat", &[("weeks", "13"), ("also_at", "soho")]);
    ana.step("/lotteries/4", "revise", &[("title", "Feast")]);
    let list = ana.visit("/admin/lotteries");
    assert_eq!(
        list.values("tbody th a", "href"),
        ["/admin/lotteries/1", "/admin/lotteries/3"]
    );
    assert_eq!(
        list.texts(".later summary"),
        ["13 later weeks", "12 later weeks"]
    );
}

#[test]
fn editing_one_prize_leaves_a_later_weeks_own_change_to_another() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    ana.step(
        &ana.publish(&[1, 1], &[("host", "orchard")]),
        "repeat",
        &[("weeks", "2")],
    );
    let revise = |lottery, names: [&str; 2]| {
        let fields = [
            ("prize_name", names[0]),
            ("prize_name", names[1]),
            ("edited_only", "on"),
        ];
        ana.step(lottery, "revise", &fields);
    };
    revise("/lotteries/3", ["Duck", "Dish 1"]);
    revise("/lotteries/2", ["Dish 0", "Tea"]);
    let prizes = &rules(&app, "/lotteries/6")["prizes"];
    assert_eq!([&prizes[0]["name"], &prizes[1]["name"]], ["Duck", "Tea"]);
}

#[test]
fn a_step_from_the_page_of_a_week_that_has_since_been_changed_is_refused() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    ana.step(&first_week(&ana, &[]), "repeat", &[("weeks", "1")]);
    ana.step("/lotteries/2", "revise", &[("title", "Feast")]);
    for step in ["cancel", "skip", "repeat"] {
        let refused = ana.post(
            &format!("/admin/lotteries/2/{step}"),
            &[("reason", "Holiday")],
        );
        assert!(
            refused.status == 409 && refused.says("has taken its place"),
            "{step}"
        );
    }
}

#[test]
fn a_closed_place_stops_no_change_to_the_series_and_its_weeks_stay_on_hold() {
    let app = TestApp::start();
    let (admin, ana) = group(&app);
    ana.step(
        &first_week(&ana, &[]),
        "repeat",
        &[("weeks", "1"), ("also_at", "soho")],
    );
    admin.act("/admin/diners/soho/suspend", &[("reason", "Refit")]);
    admin.step("/lotteries/2", "revise", &[("title", "Feast")]);
    let is_held = |id| {
        app.guest()
            .visit(&format!("/lotteries/{id}"))
            .says("On hold")
    };
    assert_eq!([4, 5].map(is_held), [false, true]);
}

#[test]
fn a_skipped_week_comes_back_with_its_printed_codes() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let first = ana.publish(&[1], &[("host", "orchard"), ("most_visit_codes", "2")]);
    ana.step(&first, "repeat", &[("weeks", "1")]);
    let slip = ana.visit_codes("/lotteries/2", 1).remove(0);
    ana.step("/lotteries/2", "skip", &[]);
    let dates = ana.visit(&format!("/admin{first}/repeat?weeks=1"));
    let skipped = dates.values("[name=date]", "value").remove(0);
    ana.submit(&dates.form("/repeat"), &[("date", &skipped)]);
    app.shift_clock(DAY);

    let mei = app.sign_in("mei");
    let scanned = mei.get(&format!("/lotteries/2?code={slip}"));
    assert_eq!(
        mei.press(scanned.header("Location"), "Enter")
            .count("entrants"),
        1
    );
}
