use crate::support::*;

#[test]
fn a_refused_sign_up_keeps_what_was_typed_and_names_the_field() {
    let app = TestApp::start();
    app.diner("Mei");
    for (handle, password, field) in [
        ("mEI", PASSWORD, "handle"),
        ("Admin", PASSWORD, "handle"),
        ("123", PASSWORD, "handle"),
        ("tom", "too short", "password"),
    ] {
        let page = app.guest().post(
            "/signup",
            &[("handle", handle), ("name", "汤姆"), ("password", password)],
        );
        assert_eq!(
            (page.status, page.values("[aria-invalid]", "name")),
            (422, vec![field.to_owned()])
        );
        assert_eq!(
            page.values("#name, #handle, #password", "value"),
            ["汤姆", handle]
        );
    }
}

#[test]
fn signing_in_returns_only_to_this_site() {
    let app = TestApp::start();
    app.diner("mei");
    let lands = |next| {
        app.guest().act(
            "/signin",
            &[("handle", "MEI"), ("password", PASSWORD), ("next", next)],
        )
    };
    assert_eq!(lands("/lotteries/1?code=x"), "/lotteries/1?code=x");
    assert_eq!(
        [
            "//a.invalid",
            "https://a.invalid",
            "/\\a.invalid",
            "/\t/a.invalid",
            "/a\r\nX: y"
        ]
        .map(lands),
        ["/"; 5]
    );
    assert_eq!(
        app.guest()
            .post(
                "/signin",
                &[("handle", "mei"), ("password", "not the password")]
            )
            .status,
        422
    );
}

#[test]
fn the_server_can_end_any_session() {
    let app = TestApp::start();
    let is_in = |diner: &Visitor| diner.get("/settings").status == 200;
    let (here, phone) = (app.diner("mei"), app.sign_in("mei"));
    let copied = phone.at(&app.server.origin);
    phone.act("/signout", &[]);
    assert!(!is_in(&copied));

    let laptop = app.sign_in("mei");
    here.press("/settings", "End");
    assert!(!is_in(&laptop) && is_in(&here));

    let tablet = app.sign_in("mei");
    assert_eq!(
        here.post(
            "/settings/password",
            &[("password", "wrong"), ("new_password", PASSWORD)]
        )
        .status,
        422
    );
    here.act(
        "/settings/password",
        &[
            ("password", PASSWORD),
            ("new_password", "a new long password"),
        ],
    );
    assert!(!is_in(&tablet) && is_in(&here));
    app.run(&["diner", "password", "mei"]);
    assert!(!is_in(&here));
}

#[test]
fn the_first_admins_link_works_once() {
    let app = TestApp::start();
    let log = app.server.process.log();
    let link = &log[log.find("/setup/").unwrap()..][..39];
    let founder = app.guest();
    assert_eq!(
        founder.act(
            link,
            &[("handle", "rosa"), ("name", "Rosa"), ("password", PASSWORD)]
        ),
        "/admin"
    );
    founder.visit("/admin");
    assert_eq!(app.guest().get(link).status, 403);
}

#[test]
fn an_admins_reset_link_works_once() {
    let app = TestApp::start();
    let (admin, old) = (app.admin(), app.diner("mei"));
    let link = admin
        .press("/admin/diners/mei", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");
    let mei = app.guest();
    mei.act(&link, &[("password", "another long password")]);
    assert_eq!(
        [mei.get("/settings"), old.get("/settings"), mei.get(&link)].map(|page| page.status),
        [200, 303, 403]
    );
}

#[test]
fn a_diner_can_take_their_data_and_leave() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom, tom mei");
    let mei = app.sign_in("mei");
    mei.act(
        "/settings/profile",
        &[("name", "林梅"), ("bio", "Dumplings")],
    );
    let data: serde_json::Value =
        serde_json::from_str(&mei.visit("/settings/my-data.json").body).unwrap();
    assert_eq!(
        [
            &data["name"],
            &data["bio"],
            &data["fans"][0],
            &data["following"][0]
        ],
        ["林梅", "Dumplings", "tom", "tom"]
    );

    assert_eq!(
        mei.post("/settings/delete", &[("password", "wrong")])
            .status,
        422
    );
    mei.act("/settings/delete", &[("password", PASSWORD)]);
    let tom = mei.visit("/diners/tom");
    assert_eq!(
        (
            mei.get("/diners/mei").status,
            tom.count("fans"),
            tom.count("following")
        ),
        (404, 0, 0)
    );
    assert!(app.follows().is_empty() && mei.listed("/diners?q=%E6%A2%85").is_empty());
    wait_for("her rows to be swept", || {
        app.redis.members("follow:2").is_empty()
    });
    app.run(&["index", "check"]);

    app.diner("mei").act("/diners/tom/follow", &[]);
    assert_eq!(app.follows(), ["3 2"], "an id is never reused");
}

/// Every column that refers to a diner, as "table.column".
fn references_to_diners() -> Vec<(String, String)> {
    use diesel::prelude::*;
    use diesel::sql_types::Text;
    let app = TestApp::stopped(&[("DATABASE_URL", "")]);
    app.load("mei", "");
    let query = r#"tables.name, keys."from" FROM sqlite_schema tables, pragma_foreign_key_list(tables.name) keys
                   WHERE keys."table" = 'diners' ORDER BY 1, 2"#;
    diesel::select(diesel::dsl::sql::<(Text, Text)>(query))
        .load(&mut database::sqlite(app.path("data")))
        .unwrap()
}

#[test]
fn the_download_has_all_that_a_diner_left_and_deleting_leaves_only_the_draws_and_the_logs() {
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &Inbox::closed().url())]);
    app.load("mei tom ana", "mei tom");
    let [mei, tom, ana] = ["mei", "tom", "ana"].map(|handle| app.sign_in(handle));
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("host", "mei")]);
    mei.enter(&lottery);
    mei.act(
        &format!("{lottery}/mail"),
        &[
            ("wants_mail", "on"),
            ("email", "mei@example.com"),
            ("password", PASSWORD),
        ],
    );
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    admin.act("/admin/diners/mei/role", &[("role", "staff")]);
    mei.upload(
        "/settings/avatar",
        &crate::pictures::encoded(image::ImageFormat::Png),
    );
    let (hers, _) = mei.write_with_photo(&[("body", "Dumplings")]);
    let toms = tom.write("Noodles", &[]);
    for (diner, note) in [(&mei, &toms), (&tom, &hers)] {
        diner.tap(note, "like");
        diner.act(&format!("{note}/report"), &[("reason", "Too good")]);
    }
    admin.act(
        &format!("/admin{}/remove", mei.write("Watches", &[])),
        &[("reason", "Spam")],
    );
    for (diner, path) in [
        (&tom, "mei/follow"),
        (&mei, "chef/follow"),
        (&mei, "ana/block"),
        (&ana, "mei/block"),
        (&mei, "ana/dismiss"),
        (&ana, "mei/dismiss"),
    ] {
        diner.act(&format!("/diners/{path}"), &[]);
    }
    mei.act("/notifications/read", &[("through", "1")]);

    let data: serde_json::Value =
        serde_json::from_str(&mei.visit("/settings/my-data.json").body).unwrap();
    let expected = [
        ("/language", "en"),
        ("/unconfirmed_email", "mei@example.com"),
        ("/entries/0/mail_if_i_win", "yes"),
        ("/blocked/0", "ana"),
        ("/dismissed/0", "ana"),
        ("/wins/0/prize", "Dish 0"),
        ("/hosted/0/title", "Supper"),
        ("/notes/0/body", "Dumplings"),
        ("/open_reports/0/reason", "Too good"),
        ("/removed_by_admins/0/reason", "Spam"),
        ("/acts_by_admins/0/act", "audit-made-staff"),
    ];
    assert_eq!(
        expected.map(|(place, _)| (place, data.pointer(place).unwrap().as_str().unwrap())),
        expected
    );
    assert_eq!(data["notifications"][1]["event"]["won"], 1);
    assert_eq!(data["likes"][0]["note"], 2);
    for picture in [
        &data["avatar_picture"],
        &data["notes"][0]["photos"][0]["picture"],
    ] {
        assert!(
            picture
                .as_str()
                .unwrap()
                .starts_with("data:image/jpeg;base64,/9j/")
        );
    }

    mei.act("/settings/delete", &[("password", PASSWORD)]);
    wait_for("the sweep", || {
        app.count("jobs WHERE kind = 'sweep_diner'") == 0
    });
    let mut left = references_to_diners();
    left.retain(|(table, column)| app.count(&format!("{table} WHERE {column} = 1")) > 0);
    let left: Vec<_> = left.iter().map(|(table, _)| table.as_str()).collect();
    assert_eq!(
        (
            left,
            ["pictures", "picture_files", "likes"].map(|table| app.count(table))
        ),
        (
            vec!["audit_log", "awards", "entries", "events", "lotteries"],
            [0; 3]
        )
    );
}

#[test]
fn the_language_comes_from_the_browser_until_it_is_switched() {
    let app = TestApp::start();
    let mut guest = app.guest();
    guest
        .headers
        .push(("Accept-Language", "fr, zh-CN;q=0.9, en;q=0.5".into()));
    assert_eq!(guest.visit("/lotteries").texts("h1"), ["抽奖"]);
    assert_eq!(
        guest.act("/language", &[("language", "en"), ("next", "/lotteries")]),
        "/lotteries"
    );
    assert_eq!(guest.visit("/lotteries").texts("h1"), ["Lotteries"]);
}
