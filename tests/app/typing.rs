//! What someone meant to do, and what they typed, is not lost.

use crate::support::*;

const NEWCOMER: Fields = &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)];

#[test]
fn a_guests_follow_is_named_and_then_done_after_signing_up_from_the_header() {
    let app = TestApp::start();
    app.load("tom", "");
    let guest = app.guest();
    let sign_in = guest.press("/diners/tom", "Follow");
    let sign_up = guest.visit(&sign_in.values(".masthead [href^='/signup']", "href")[0]);
    assert!(
        [&sign_in, &sign_up]
            .iter()
            .all(|page| page.says("You pressed Follow on tom"))
    );

    let profile = guest.follow_redirect(&guest.submit(&sign_up.form("/signup"), NEWCOMER));
    assert_eq!(
        (profile.notice().as_str(), profile.count("fans")),
        ("Welcome to Potluck. Followed tom.", 1)
    );
}

#[test]
fn a_guests_entry_is_done_after_signing_in_or_its_refusal_is_given() {
    let app = TestApp::start();
    app.load("mei", "");
    let lottery = app
        .admin()
        .publish(&[1], &[("must_follow", "chef"), ("entry_code", "Chef's")]);
    let enter_with = |code, seconds| {
        let guest = app.guest();
        let sign_in = guest.follow_redirect(
            &guest.submit(&guest.visit(&lottery).form("/enter"), &[("code", code)]),
        );
        assert!(sign_in.says("You asked to enter “Supper”"));
        app.shift_clock(seconds);
        let page = guest.follow_redirect(&guest.submit(&sign_in.form("/signin"), NEWCOMER));
        (page.notice(), page.count("entrants"))
    };
    assert!(matches!(enter_with("wrong", 0), (notice, 0) if notice.contains("not the entry code")));
    assert!(matches!(enter_with("chef's", 601), (notice, 0) if notice.contains("was not done")));
    assert_eq!(
        enter_with("CHEF’S", 601),
        ("Signed in. You have entered. Good luck!".to_owned(), 1)
    );
    assert_eq!(app.follows(), ["1 2"]);
}

#[test]
fn a_forged_press_does_not_wait_for_a_sign_in() {
    let app = TestApp::start();
    app.load("mei tom", "");
    let guest = app.guest();
    guest.csrf();
    assert!(
        guest
            .try_post("/diners/tom/follow", &[("csrf", "guess")])
            .unwrap()
            .header("Location")
            .starts_with("/signin")
    );
    guest.act("/signin", NEWCOMER);
    assert!(app.follows().is_empty());
}

#[test]
fn a_name_and_a_picture_are_saved_together_and_a_picture_that_is_too_large_costs_no_typing() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let fields = [
        ("csrf", mei.csrf()),
        ("name", "林梅".into()),
        ("bio", "Dumplings".into()),
    ];
    let fields = fields
        .each_ref()
        .map(|(name, value)| (*name, value.as_str()));
    let refusal = mei.upload_with("/settings/profile", &fields, &vec![0; 11 << 20]);
    assert!(refusal.status == 413 && refusal.says("larger than 10 MB"));
    assert_eq!(
        (refusal.values("#name", "value"), refusal.texts("#bio")),
        (vec!["林梅".to_owned()], vec!["Dumplings".to_owned()])
    );

    mei.upload_with(
        "/settings/profile",
        &fields,
        &crate::pictures::encoded(image::ImageFormat::Png),
    );
    mei.upload_with("/settings/profile", &fields, b"");
    let profile = mei.visit("/diners/mei");
    assert!(profile.says("Dumplings") && profile.values(".profile img", "src").len() == 1);
}

#[test]
fn a_form_with_errors_survives_a_switch_of_language_and_is_not_carried_out() {
    let app = TestApp::start();
    let admin = app.admin();
    let failed = admin.draft(&[1, 2], &[("closes_at", "soon")]);

    let names = failed.values("footer form:first-of-type [type=hidden]", "name");
    let values = failed.values("footer form:first-of-type [type=hidden]", "value");
    let mut fields: Vec<_> = names
        .iter()
        .zip(&values)
        .map(|(name, value)| (name.as_str(), value.as_str()))
        .collect();
    let chinese = admin
        .try_post(&failed.values("footer form", "action")[0], &fields)
        .unwrap();
    assert_eq!(
        chinese.values("main [name=prize_name]", "value")[..2],
        ["Dish 0", "Dish 1"]
    );
    assert!(chinese.texts("#closes_at-help")[0].starts_with("请填写日期和时间"));
    assert_eq!(admin.visit("/lotteries").texts("h1"), ["抽奖"]);

    fields
        .iter_mut()
        .filter(|(name, _)| *name == "closes_at")
        .for_each(|field| field.1 = "2091-01-01T10:00");
    admin.try_post("/admin/lotteries", &fields).unwrap();
    assert_eq!(app.count("lotteries"), 0);
}

#[test]
fn no_refusal_is_a_dead_end() {
    let app = TestApp::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    let (admin, guest) = (app.admin(), app.guest());
    let ways_on = |page: Page| (page.status, page.values("main .button", "href").join(" "));
    assert_eq!(
        ways_on(guest.get("/reset/expired")),
        (403, "/reset /".to_owned())
    );

    let lottery = admin.publish(
        &[1],
        &[("entry_code", "lotus"), ("closes_at", &in_seconds(DAY))],
    );
    let wrong = admin.submit(&admin.visit(&lottery).form("/enter"), &[("code", "lotos")]);
    assert_eq!(
        (wrong.status, wrong.values("main [name=code]", "value")),
        (403, vec!["lotos".to_owned()])
    );
    assert!(
        wrong.says("not the entry code") && wrong.values("[data-live]", "data-live").is_empty()
    );

    let desk = admin.draft(&[1], &[]).header("Location").to_owned();
    app.shift_clock(3601);
    assert_eq!(
        ways_on(admin.press(&desk, "Publish")),
        (409, format!("{desk}/edit {desk} /"))
    );

    let form = guest.visit("/signin").form("/signin");
    let mut tries =
        (0..50).map(|_| guest.submit(&form, &[("handle", "chef"), ("password", "a wrong guess")]));
    let too_fast = tries.find(|page| page.status == 429).unwrap();
    assert!(too_fast.says("Try again in") && too_fast.values("#handle", "value") == ["chef"]);
}

#[test]
fn a_forms_address_and_a_trailing_slash_lead_to_the_page() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let paths = [
        "/settings/password",
        "/settings/sessions/end",
        "/diners/mei/follow",
        "/diners/mei/",
        "/diners/?q=m",
    ];
    let expected = [
        "/settings",
        "/settings",
        "/diners/mei",
        "/diners/mei",
        "/diners?q=m",
    ];
    assert_eq!(
        paths.map(|path| mei.get(path).header("Location").to_owned()),
        expected
    );
    assert_eq!(
        ["/nowhere/", "//a.invalid/", "/admin/nowhere"].map(|path| mei.get(path).status),
        [404, 404, 403]
    );
}

#[test]
fn another_unicode_form_is_the_same_handle_number_and_password() {
    let app = TestApp::start();
    let sign_in = |handle, password| {
        app.guest()
            .post("/signin", &[("handle", handle), ("password", password)])
            .status
    };
    app.guest().act(
        "/signup",
        &[
            ("handle", "ｍｅｉ"),
            ("name", "Mei"),
            ("password", "cre\u{300}me brûle\u{301}e’s"),
        ],
    );
    assert_eq!(
        ["crème brûlée’s", "crème brûlée's"].map(|password| sign_in("＠mei", password)),
        [303, 422]
    );

    let older_hash = bcrypt::hash("ｆｕｌｌ width words", 4).unwrap();
    app.run(&[
        "import",
        "diners",
        &app.file(
            "diners.csv",
            format!("handle,password_hash\ntom,{older_hash}"),
        ),
    ]);
    assert_eq!(
        ["ｆｕｌｌ width words", "full width words"].map(|password| sign_in("tom", password)),
        [303, 303]
    );

    let admin = app.admin();
    let lottery = admin.publish(
        &[],
        &[
            ("prize_name", "Tea"),
            ("prize_count", "１２"),
            ("closes_at", "2091–05–01 20：00"),
        ],
    );
    assert!(admin.visit(&lottery).says("Tea × 12"));
}

#[test]
fn a_name_can_be_neither_invisible_nor_reversing() {
    let app = TestApp::start();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    for name in ["\u{3164}", "\u{200b} \u{2800}", "\u{202e}"] {
        assert_eq!(
            mei.post("/settings/profile", &[("name", name)]).status,
            422,
            "{name:?}"
        );
    }
    mei.act("/settings/profile", &[("name", "\u{202e}Mei")]);
    let page = tom.press("/diners/mei", "Follow");
    assert!(page.notice() == "Followed Mei." && !page.body.contains('\u{202e}'));
}

#[test]
fn dates_are_in_the_sites_zone_and_zones_are_the_bundled_ones() {
    let no_zones = tempfile::tempdir().unwrap();
    std::fs::write(no_zones.path().join("UTC"), b"TZif").unwrap();
    let app = TestApp::with(&[
        ("POTLUCK_TIME_ZONE", "Asia/Shanghai"),
        ("TZDIR", no_zones.path().to_str().unwrap()),
    ]);
    let admin = app.admin();
    app.sql("UPDATE diners SET created_at = 1609452000000000");
    assert!(
        admin.visit("/diners/chef").says("Joined 1 Jan 2021")
            && admin.visit("/admin/audit").says("(Shanghai time)")
    );

    let lottery = admin.publish(
        &[1],
        &[
            ("time_zone", "Asia/Calcutta"),
            ("closes_at", "2091-05-01T20:00"),
        ],
    );
    admin.enter(&lottery);
    app.sql("UPDATE entries SET created_at = 1609452000000000");
    let sheet = admin.visit(&format!("/admin{lottery}/entrants.csv")).body;
    assert!(
        sheet
            .ends_with("1,chef,chef,2020-12-31 22:00:00,,2021-01-01 03:30:00,Asia/Calcutta,1,\r\n"),
        "{sheet}"
    );
}
