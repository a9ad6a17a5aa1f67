use serde_json::json;

use crate::support::chromium::Chromium;
use crate::support::*;

fn a_guest_scans_signs_up_follows_enters_wins_and_claims(has_javascript: bool) {
    let (app, fans) = (TestApp::start(), numbered("fan", 25));
    app.load(
        &format!("host ana {}", fans.join(" ")),
        &format!("host ana, {} host", fans.join(" host, ")),
    );
    let lottery = app
        .admin()
        .publish(&[1], &[("must_follow", "host"), ("entry_code", "灯笼")]);
    let [phone, laptop] = [360, 1280].map(|width| {
        let browser = Chromium::open(&app.server.origin, has_javascript);
        browser.look(width, "light");
        browser
    });

    phone.visit(&format!("{lottery}?code=%E7%81%AF%E7%AC%BC"));
    assert_eq!(
        phone
            .text("document.querySelector('.countdown').textContent")
            .is_empty(),
        !has_javascript
    );
    phone.press("Follow host and enter", "You asked to enter");
    phone.press("New here", "Pull up a chair");
    [
        ("Name", "林梅"),
        ("Username", "mei"),
        ("Password", PASSWORD),
    ]
    .iter()
    .for_each(|(label, text)| phone.fill(label, text));
    phone.press("Sign up", "You're in");

    phone.visit("/diners/host/fans");
    phone.press("Next", "Previous");
    let second_page = phone.text("location.search");
    phone.eval("window.isSamePage = true");
    phone.press("Follow @fan3", "Followed fan3");
    assert_eq!(
        (
            phone.text("location.search"),
            phone.eval("return !!window.isSamePage")
        ),
        (second_page, json!(has_javascript))
    );
    if has_javascript {
        assert_eq!(phone.focused(), "Unfollow @fan3");
    } else {
        assert_eq!(
            phone.text("document.querySelector(':target').dataset.diner"),
            "fan3"
        );
    }
    phone.visit("/suggestions");
    phone.press("Follow @ana", "Followed ana");
    assert!(
        !phone
            .text("document.querySelector('main').innerText")
            .contains("@ana")
    );

    laptop.sign_in("chef");
    laptop.visit(&format!("/admin{lottery}/draw"));
    laptop.press("Close entries now", "Yes, close");
    laptop.press("Yes, close", "Witness");
    laptop.fill("Witness", "4 6 1");
    laptop.press("Draw", "Reveal: Dish 0");
    phone.visit(&lottery);
    laptop.press("Reveal", "@mei");
    if !has_javascript {
        phone.reload();
    }
    phone.sees("Show this code");

    laptop.visit("/redeem");
    laptop.fill(
        "Claim code",
        &phone.text("document.querySelector('.claim-code').textContent"),
    );
    laptop.press("Look up", "林梅");
    laptop.press("Confirm", "Hand the prize over");
}

#[test]
fn the_whole_journey_with_javascript() {
    a_guest_scans_signs_up_follows_enters_wins_and_claims(true);
}

#[test]
fn the_whole_journey_without_javascript() {
    a_guest_scans_signs_up_follows_enters_wins_and_claims(false);
}

#[test]
fn a_three_prize_stage_draw_survives_a_reload() {
    let app = TestApp::start();
    let admin = app.admin();
    let (lottery, stage) = (
        admin.publish(&[1, 1, 1], &[]),
        Chromium::open(&app.server.origin, true),
    );
    stage.sign_in("chef");
    stage.visit(&format!("/admin{lottery}/draw"));
    numbered("fan", 5)
        .iter()
        .for_each(|handle| app.diner(handle).enter(&lottery));
    wait_for("the live count", || {
        stage.text("document.querySelector('[data-count]').value") == "5"
    });
    admin.step(&lottery, "close", &[]);
    stage.sees("Witness");
    stage.press("Draw", "Reveal: Dish 2");

    let on_stage = || stage.text("document.querySelector('[data-winner]').dataset.winner");
    let reveal = |next: &str| {
        stage.begin_new_press();
        stage.keys(" ");
        stage.sees(next);
        stage.sees("@fan");
        on_stage()
    };
    let third = reveal("Reveal: Dish 1");
    stage.reload();
    stage.sees("@fan");
    assert_eq!(
        (on_stage(), admin.visit(&lottery).winners()),
        (third.clone(), vec![third.clone()])
    );
    let (second, absent) = (reveal("Reveal: Dish 0"), reveal("All winners"));

    stage.press("Replace", "Reason");
    stage.fill("Reason", "Gone home");
    stage.press("Give it to the next", "The winner is replaced");
    assert_ne!(on_stage(), absent);
    assert_eq!(admin.visit(&lottery).winners(), [on_stage(), second, third]);
    app.verify(&lottery);
}

#[test]
fn an_empty_site_gets_a_place_whose_manager_draws_a_lottery() {
    let app = TestApp::start();
    let log = app.server.process.log();
    let (owner, phone) = (
        Chromium::open(&app.server.origin, true),
        Chromium::open(&app.server.origin, true),
    );
    phone.look(360, "light");
    let sign_up = |browser: &Chromium, path: &str, handle: &str| {
        browser.visit(path);
        for (label, text) in [
            ("Name", handle),
            ("Username", handle),
            ("Password", PASSWORD),
        ] {
            browser.fill(label, text);
        }
        browser.press("Sign up", "Welcome to");
    };
    sign_up(&owner, &log[log.find("/setup/").unwrap()..][..39], "rosa");
    owner.press("Site", "Name and look");
    owner.fill("The site's name", "Red Lantern");
    owner.press("Save", "Saved");
    sign_up(&phone, "/signup", "lin");

    owner.visit("/admin/places");
    owner.fill("Username", "orchard");
    owner.fill("Name", "Orchard Road");
    owner.press("Add", "Appoint its manager");
    owner.fill("A diner's username", "lin");
    owner.eval("document.querySelector('[value=manager]').click()");
    owner.press("Appoint", "@lin");

    phone.visit("/");
    phone.press("Manage", "no such lotteries");
    phone.visit("/admin/lotteries/new");
    phone.fill("Title", "Friday hot pot");
    phone.fill("Prize 1", "Dinner for two");
    phone.eval(&format!(
        "document.getElementById('closes_at').value = '{}'",
        &in_seconds(2 * DAY)[..16]
    ));
    phone.press("Save", "Publish");
    phone.press("Publish", "Published");

    let diner = Chromium::open(&app.server.origin, true);
    sign_up(&diner, "/signup", "mei");
    diner.visit("/places/orchard/lottery?from=card");
    diner.press("Enter", "You're in");
    phone.visit("/admin/lotteries/1/draw");
    phone.sees("Red Lantern");
    phone.press("Close entries now", "Yes, close");
    phone.press("Yes, close", "Witness");
    phone.press("Draw", "Reveal: Dinner for two");
    phone.press("Reveal", "@mei");
    app.verify("/lotteries/1");
}

#[test]
fn a_poster_with_twenty_prizes_prints_on_one_sheet() {
    let app = TestApp::start();
    let admin = app.admin();
    let name = "A long dinner for two, with wine, by the window, on any evening but a Friday or a Saturday";
    let conditions = [
        ("must_follow", "chef"),
        ("entry_code", "lotus"),
        ("min_account_days", "7"),
        ("terms", "No cash."),
    ];
    let lottery = admin.publish(
        &[],
        &[
            &[("prize_name", name); 20][..],
            &[("title", name)],
            &conditions,
        ]
        .concat(),
    );
    admin.upload(
        &format!("/admin{lottery}/photo"),
        &crate::pictures::encoded(image::ImageFormat::Png),
    );
    let browser = Chromium::open(&app.server.origin, true);
    browser.sign_in("chef");
    for extras in [
        String::new(),
        format!("also=zh-Hant&line={}", "A+line+".repeat(20)),
    ] {
        browser.visit(&format!("/admin{lottery}/poster?{extras}"));
        assert!(!browser.text("document.body.innerText").contains("left"));
        // US Letter is shorter than A4, and A4 narrower.
        for [width, height] in [[8.5, 11.0], [8.27, 11.69]] {
            assert_eq!(browser.printed_sheets(width, height), 1);
        }
    }
}

fn a_diner_posts_a_photo_likes_and_pages(has_javascript: bool) {
    let app = TestApp::start();
    app.load("mei tom", "mei tom");
    let tom = app.sign_in("tom");
    numbered("Meal ", 25)
        .iter()
        .for_each(|body| drop(tom.write(body, &[])));
    let phone = Chromium::open(&app.server.origin, has_javascript);
    phone.look(360, "light");
    phone.sign_in("mei");
    phone.press("Write a note", "Add photos");
    phone.choose_file(
        "[name=photo]",
        &app.file("lunch.png", crate::notes::png(40, 30)),
    );
    phone.fill("What did you eat", "小笼包");
    if !has_javascript {
        phone.press("Describe the photos", "Describe the photos");
    }
    phone.fill(
        if has_javascript {
            "What it shows"
        } else {
            "What photo 1 shows"
        },
        "A steamer",
    );
    phone.press("Post", "To your feed");
    phone.press("To your feed", "Good to see you");
    wait_for("the photo", || {
        phone.text("(it => it.alt + it.naturalWidth)(document.querySelector('.photos img'))")
            == "A steamer40"
    });

    phone.press("Next", "Previous");
    phone.eval("window.isSamePage = true");
    phone.press("Like", "Liked.");
    assert_eq!(
        phone.text(
            "document.querySelector('.liked').closest('.note').querySelector('.prose').innerText"
        ),
        "Meal 6"
    );
    assert_eq!(phone.eval("return !!window.isSamePage"), has_javascript);
}

#[test]
fn notes_with_javascript() {
    a_diner_posts_a_photo_likes_and_pages(true);
}

#[test]
fn notes_without_javascript() {
    a_diner_posts_a_photo_likes_and_pages(false);
}

#[test]
fn a_lost_connection_and_an_ended_session_say_so() {
    let mut app = TestApp::start();
    app.load("mei tom", "");
    let browser = Chromium::open(&app.server.origin, true);
    browser.sign_in("mei");
    browser.visit("/diners/tom");
    app.server.process.kill();
    browser.press("Follow @tom", "No connection");
    assert!(
        browser
            .take_errors()
            .iter()
            .all(|error| error.contains("ERR_CONNECTION"))
    );
    app.server.start();
    browser.press("Follow @tom", "1 fan");

    app.run(&["diner", "password", "mei"]);
    browser.press("Unfollow @tom", "You have been signed out");
    browser.press("Sign in", "Welcome back");
}

#[test]
fn every_page_passes_axe_and_fits_a_phone_in_both_themes_and_languages() {
    let app = TestApp::with(&[(
        "POTLUCK_SMTP_URL",
        &format!("smtp://127.0.0.1:{}", free_port()),
    )]);
    let (long, fans) = ("W".repeat(30), numbered("fan", 21));
    app.load(
        &format!("tom {long} {}", fans.join(" ")),
        &format!("{} tom, {long} tom, tom {long}", fans.join(" tom, ")),
    );
    let (admin, wide) = (app.admin(), app.sign_in(&long));
    wide.act(
        "/settings/profile",
        &[("name", &"W".repeat(50)), ("bio", &"W".repeat(300))],
    );
    [(&admin, "tom"), (&wide, "chef")]
        .iter()
        .for_each(|(fan, star)| drop(fan.act(&format!("/diners/{star}/follow"), &[])));
    let address = "W".repeat(200);
    admin.open_place(
        "orchard",
        &long,
        &[
            ("city", "上海"),
            ("address", &address),
            ("hours", "Daily"),
            ("phone", "+65 6123 4567"),
            ("link", "example.com"),
        ],
    );
    admin.upload_with(
        "/admin/places/orchard",
        &[
            ("csrf", &admin.csrf()),
            ("name", &"W".repeat(50)),
            ("address", &address),
            ("phone", "+65 6123 4567"),
            ("link", "example.com"),
        ],
        &crate::pictures::encoded(image::ImageFormat::Png),
    );
    admin.act(
        "/admin/site",
        &[("accent", "#ffee00"), ("headline", "Eat well")],
    );
    admin.act(
        "/admin/site/pages/terms",
        &[
            ("language", "en"),
            ("body", "# House rules\n\nBe [kind](/contact)."),
        ],
    );
    for _ in 0..3 {
        let lottery = admin.publish(
            &[1, 2],
            &[
                ("title", &"W".repeat(100)),
                ("host", "tom"),
                ("must_follow", "tom"),
            ],
        );
        [&admin, &wide]
            .iter()
            .for_each(|diner| diner.enter(&lottery));
    }
    admin.draft(&[1], &[]);
    wide.write_with_photo(&[("body", &"W".repeat(1000)), ("place", "orchard")]);
    let photo = crate::notes::png(300, 200);
    admin.upload_all(
        "/notes",
        &[("csrf", &admin.csrf()), ("body", "See www.example.com")],
        &[&photo, &photo, &photo],
    );
    wide.tap("/notes/2", "like");
    for writer in [&admin, &app.sign_in("tom")] {
        writer.act("/notes/2/replies", &[("body", &"W".repeat(300))]);
    }
    admin.tap("/notes/1", "save");
    admin.tap("/diners/orchard", "follow");
    let [announced, unannounced] =
        [(); 2].map(|()| admin.write(&"W".repeat(200), &[("as", "orchard")]));
    admin.tap(&announced, "announce");
    admin.act("/settings/fans", &[("approve", "on")]);
    app.sign_in("fan1").tap("/diners/chef", "follow");
    admin.act("/notes/1/report", &[("reason", &"W".repeat(200))]);
    admin.publish(&[1], &[("host", "orchard"), ("terms", "No cash.")]);
    [("1", "close"), ("1", "draw"), ("2", "close")]
        .iter()
        .for_each(|(id, step)| admin.step(&format!("/lotteries/{id}"), step, &[]));
    let code = admin.visit("/lotteries/1").texts(".claim-code").remove(0);
    let reset = admin
        .press("/admin/diners/tom", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");

    let card = [
        ("stamps", "30"),
        ("reward", &address[..100]),
        ("valid_days", "9"),
        ("place", "orchard"),
    ];
    admin.act("/admin/cards", &card);
    admin.act(
        "/admin/diners/chef/stamps",
        &[("stamps", "42"), ("place", "orchard")],
    );
    admin.act("/admin/places/orchard/links", &[("name", &long)]);
    admin.act("/admin/places/orchard/codes", &[("count", "2")]);
    let slips = admin
        .visit("/admin/places/orchard/codes.csv")
        .column("code");
    app.sign_in("tom").act("/visit", &[("code", &slips[0])]);
    let slip = &slips[1];

    let sheet = format!(
        "name,email\n{},{}@example.com\nTom,{address}\n",
        "W".repeat(50),
        "w".repeat(60)
    );
    let [imported, previewed] = [(); 2].map(|()| {
        crate::members::upload(&admin, &sheet)
            .header("Location")
            .to_owned()
    });
    admin.press(&imported, "Import as previewed");
    wait_for("the import", || {
        admin.visit(&imported).says("has been erased")
    });
    let invitation = crate::members::links(&admin).remove(0);
    for whose in ["--site", "--place orchard", "--diner chef"] {
        app.program(&"W".repeat(50), whose);
    }
    // The guard refuses it as it is looked up.
    let url = format!("https://localhost:{}/{}", free_port(), "w".repeat(99));
    let webhook = admin.act("/admin/webhooks", &[("url", &url)]);
    admin.tap(&webhook, "test");

    let browser = Chromium::open(&app.server.origin, true);
    // Each change of language would install the worker afresh.
    browser.before_each_page("navigator.serviceWorker.register = async () => {}");
    browser.keep_axe();
    let mut found = Vec::new();
    let mut sweep = |paths: &str| {
        for path in paths.split_whitespace() {
            for language in ["en", "zh-Hant"] {
                browser.devtools(
                    "Network.setCookie",
                    json!({"name": "language", "value": language, "url": app.server.origin}),
                );
                browser.visit(path);
                for width in [360, 1280] {
                    browser.look(width, "light");
                    let in_light = browser.violations();
                    browser.look(width, "dark");
                    for (theme, list) in
                        [("light", in_light), ("dark", browser.colour_violations())]
                    {
                        if list != "[]" {
                            found.push(format!("{path} {language} {width} {theme}: {list}"));
                        }
                    }
                }
            }
        }
        browser.devtools(
            "Network.deleteCookies",
            json!({"name": "language", "url": app.server.origin}),
        );
    };
    sweep(&format!(
        "/ /signin /signup /reset {reset} {invitation} /diners/tom /lotteries/3 /places /diners/orchard /terms /nowhere
         /visit?code={slip}"
    ));
    assert!(
        browser
            .take_errors()
            .iter()
            .all(|error| error.contains("/nowhere"))
    );
    browser.sign_in("chef");
    sweep(&format!(
        "/ /suggestions /notifications /settings /settings/blocks /diners /diners/{long} /diners/tom/fans /diners/tom/common
         /diners/tom/qr /lotteries /lotteries/mine /lotteries/1 /lotteries/3 /lotteries/1/proof /lotteries/1/entrants
         /lotteries/1/left-out /redeem?code={code} /admin /admin/audit /admin/diners /admin/diners/tom /admin/lotteries
         /admin/lotteries/new /admin/lotteries/1 /admin/lotteries/4 /admin/lotteries/1/report /admin/lotteries/3/poster
         /admin/lotteries/3/draw /admin/lotteries/2/draw /admin/lotteries/2/draw?rehearsal=true
         /admin/lotteries/1/draw?prize=0 /admin/lotteries/1/draw?prize=1
         /lotteries/5 /admin/lotteries/compare /admin/places /admin/places/orchard /admin/places/orchard/card
         /admin/site /admin/site/pages/terms /feed /notes/new /notes/1 /notes/2/edit /notes/1/report /admin/reports
         /diners/orchard/mentions /admin/mail /admin/members /admin/members/letter {imported} {previewed} /settings/two-step
         /wallet /till/orchard /admin/cards /admin/insights /admin/places/orchard/codes /admin/places/orchard/visits
         /admin/places/orchard/links/1 /notes/2 /notes/2/photos /diners/chef/photos /search?q=w /saved /requests
         {announced}/announce {unannounced}/announce /settings/news /offline
         /settings/keys /admin/keys /admin/webhooks {webhook}"
    ));
    assert_eq!(found, Vec::<String>::new());
}
