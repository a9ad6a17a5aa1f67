//! Places, and what their managers and staff may do.

use crate::support::*;

/// Orchard, which Ana manages, and Jing'an, which Ben does.
fn two_places(app: &TestApp) -> Visitor {
    app.load("ana ben cy di", "");
    let admin = app.admin();
    admin.open_place(
        "orchard",
        "ana",
        &[("city", "Singapore"), ("address", "1 Café Row")],
    );
    admin.open_place("jingan", "ben", &[("city", "上海"), ("bio", "九宫格火锅")]);
    admin
}

#[test]
fn places_are_listed_by_city_and_found_by_any_of_their_words() {
    let app = TestApp::start();
    let admin = two_places(&app);
    admin.open_place("bugis", "ana", &[("city", "singapore")]);
    let guest = app.guest();
    assert_eq!(
        guest.visit("/places").texts("[data-list] h2"),
        ["singapore", "上海"]
    );
    for (query, found) in [
        ("", "bugis orchard jingan"),
        ("SINGAPORE", "bugis orchard"),
        ("cafe+row", "orchard"),
        ("%E7%81%AB%E9%94%85", "jingan"),
        ("ana", ""),
    ] {
        assert_eq!(
            guest.listed(&format!("/places?q={query}")).join(" "),
            found,
            "{query}"
        );
    }
    admin.act("/admin/diners/bugis/suspend", &[("reason", "Closed down")]);
    assert_eq!(guest.listed("/places"), ["orchard", "jingan"]);
    assert_eq!(guest.get("/places/bugis/lottery").status, 404);
}

#[test]
fn a_places_number_and_link_can_be_tapped_and_are_never_script() {
    let app = TestApp::start();
    two_places(&app);
    let ana = app.sign_in("ana");
    let edit = |phone, link| {
        ana.post(
            "/admin/places/orchard",
            &[("name", "Orchard"), ("phone", phone), ("link", link)],
        )
        .status
    };
    assert_eq!(
        [
            edit("call us", ""),
            edit("", "javascript://%0Aalert(1)"),
            edit("", "javascript:alert(1)")
        ],
        [422; 3]
    );
    assert_eq!(edit("＋65 6123-4567", "example.com/book"), 303);
    let page = app.guest().visit("/diners/orchard");
    assert_eq!(
        page.values(".about a.button", "href"),
        ["https://example.com/book", "tel:+6561234567"]
    );
    assert!(!page.says("No wins"));
}

#[test]
fn a_diner_who_becomes_a_place_keeps_fans_and_lotteries_and_loses_every_way_in() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.load("lantern mei", "mei lantern");
    let (admin, lantern) = (app.admin(), app.sign_in("lantern"));
    lantern.act(
        "/settings/email",
        &[("email", "shop@example.com"), ("password", PASSWORD)],
    );
    lantern.act(&inbox.next().path, &[]);
    admin.act("/admin/diners/lantern/role", &[("role", "admin")]);
    let lottery = lantern.publish(&[1], &[]);
    lantern.enter(&lottery);
    let link = admin
        .press("/admin/diners/lantern", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");

    admin.act("/admin/diners/lantern/make-place", &[]);
    let page = app.guest().visit("/diners/lantern");
    assert!(page.count("fans") == 1 && page.says("Supper"));
    assert_eq!(admin.visit(&lottery).count("entrants"), 0);
    assert_eq!(lantern.get("/settings").status, 303);
    assert_eq!(app.guest().get(&link).status, 403);
    assert_eq!(
        app.guest()
            .post("/signin", &[("handle", "lantern"), ("password", PASSWORD)])
            .status,
        422
    );
    assert_eq!(
        app.count("diners WHERE id = 1 AND role = 0 AND email IS NULL AND password_hash IS NULL"),
        1
    );

    assert_eq!(
        admin.post("/admin/diners/lantern/reset-link", &[]).status,
        409
    );
    assert_eq!(
        admin
            .post("/admin/diners/lantern/role", &[("role", "staff")])
            .status,
        409
    );
    assert!(
        app.fail(&["diner", "password", "lantern"])
            .contains("a place")
    );
    assert!(!app.run(&["diner", "links"]).contains("lantern"));
    assert_eq!(admin.post("/admin/diners/chef/make-place", &[]).status, 409);
}

#[test]
fn a_manager_appoints_staff_but_no_manager_and_hosts_only_at_their_place() {
    let app = TestApp::start();
    let admin = two_places(&app);
    let ana = app.sign_in("ana");
    let appoint = |handle, role| {
        ana.post(
            "/admin/places/orchard/team",
            &[("handle", handle), ("role", role)],
        )
        .status
    };
    assert_eq!(
        [
            appoint("cy", "staff"),
            appoint("di", "manager"),
            appoint("ana", "none"),
            appoint("jingan", "staff"),
            appoint("nobody", "staff")
        ],
        [303, 403, 403, 409, 422]
    );
    assert_eq!(
        ["jingan", "ana", "chef"].map(|host| ana.draft(&[1], &[("host", host)]).status),
        [403; 3]
    );

    let lottery = ana.publish(&[1], &[]);
    admin.publish(&[1], &[("title", "Elsewhere"), ("host", "jingan")]);
    assert!(app.guest().visit("/diners/orchard").says("Supper"));
    for path in [
        "/admin/lotteries",
        "/admin/lotteries?place=jingan",
        "/admin/lotteries/compare",
        "/admin/places",
    ] {
        let page = ana.visit(path);
        assert!(!page.says("Elsewhere") && !page.says("jingan"), "{path}");
    }
    assert_eq!(ana.get("/admin/lotteries/99").status, 403);
    assert!(
        admin
            .visit("/admin/audit")
            .texts("[data-list] li")
            .iter()
            .any(|line| line.contains("Published") && line.contains("@ana"))
    );

    admin.appoint("orchard", "ana", "none");
    assert_eq!(ana.get(&format!("/admin{lottery}")).status, 403);
}

#[test]
fn a_places_staff_hand_over_only_its_prizes_and_never_their_own() {
    let app = TestApp::start();
    let admin = two_places(&app);
    let [ana, ben, cy, di] = ["ana", "ben", "cy", "di"].map(|handle| app.sign_in(handle));
    ana.appoint("orchard", "cy", "staff");
    let lottery = ana.publish(&[2], &[]);
    [&cy, &di].iter().for_each(|diner| diner.enter(&lottery));
    ["close", "draw"]
        .iter()
        .for_each(|step| ana.step(&lottery, step, &[]));
    let [cys, dis] = [&cy, &di].map(|winner| winner.visit(&lottery).texts(".claim-code").remove(0));
    let redeem = |staff: &Visitor, code: &str| staff.post("/redeem", &[("code", code)]).status;

    assert_eq!(
        [redeem(&ben, &dis), redeem(&cy, &cys), redeem(&di, &dis)],
        [403; 3]
    );
    assert!(!ben.get(&format!("/redeem?code={dis}")).says("Dish 0"));
    assert_eq!(cy.get(&format!("/admin{lottery}")).status, 403);
    assert_eq!([redeem(&cy, &dis), redeem(&admin, &cys)], [303; 2]);
    assert_eq!(app.count("awards WHERE claimed_at IS NOT NULL"), 2);
}

#[test]
fn every_fan_is_told_once_that_a_places_lottery_is_open_and_unread_notices_go_at_its_close() {
    let app = TestApp::start();
    two_places(&app);
    let fans = numbered("fan", 2100);
    app.load(
        &fans.join(" "),
        &format!("cy orchard, {} orchard", fans.join(" orchard, ")),
    );
    let ana = app.sign_in("ana");
    ana.publish(&[1], &[("title", "Quiet one"), ("unlisted", "on")]);
    ana.publish(&[1], &[]);
    wait_for("the jobs", || app.count("jobs") == 0);
    assert_eq!(app.count("notifications"), 2101);
    assert_eq!(
        app.count("(SELECT DISTINCT diner_id FROM notifications) told"),
        2101
    );
    let news = app.sign_in("cy").visit("/notifications");
    assert!(news.says("Supper") && !news.says("Quiet one"));

    app.sign_in("fan1")
        .act("/notifications/read", &[("through", "9999")]);
    ana.tap("/diners/fan2", "follow");
    ana.step("/lotteries/2", "close", &[]);
    wait_for("the jobs", || app.count("jobs") == 0);
    // Two have been read, and one is other news.
    assert_eq!(app.count("notifications"), 3);
}

#[test]
fn a_newcomer_is_offered_places_apart_from_people() {
    let app = TestApp::start();
    two_places(&app);
    let mei = app.diner("mei");
    let page = mei.visit("/suggestions");
    assert_eq!(
        page.texts("#places-to-follow small"),
        ["@orchard", "@jingan"]
    );
    assert!(
        page.diners().contains(&"ana".to_owned()) && !page.diners().contains(&"orchard".to_owned())
    );
    mei.act("/diners/orchard/follow", &[]);
    assert_eq!(
        mei.visit("/suggestions").texts("#places-to-follow small"),
        ["@jingan"]
    );
}

#[test]
fn a_places_photo_can_be_removed() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.act("/admin/places", &[("handle", "kiosk"), ("name", "Kiosk")]);
    admin.upload_with(
        "/admin/places/kiosk",
        &[("csrf", &admin.csrf()), ("name", "Kiosk")],
        &visitor::one_pixel(),
    );
    admin.act("/admin/places/kiosk", &[("name", "Kiosk")]);
    assert_eq!(app.count("pictures"), 1);
    admin.act(
        "/admin/places/kiosk",
        &[("name", "Kiosk"), ("remove_photo", "on")],
    );
    assert_eq!(app.count("pictures"), 0);
}
