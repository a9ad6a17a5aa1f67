//! The site's own name, look and pages, and who may see its people.

use std::collections::BTreeSet;

use image::ImageFormat;

use crate::pictures::encoded;
use crate::support::*;

#[test]
fn what_the_admin_chooses_outranks_the_servers_settings_until_it_is_emptied() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[
        ("POTLUCK_SITE_NAME", "Old Name"),
        ("POTLUCK_SMTP_URL", &inbox.url()),
    ]);
    let (admin, guest) = (app.admin(), app.guest());
    let look = [
        ("name", "红灯笼"),
        ("headline", "Eat well"),
        ("accent", "#1B4D8C"),
        ("time_zone", "Asia/Shanghai"),
        ("language", "zh-Hans"),
    ];
    let csrf = admin.csrf();
    let fields = [&[("csrf", csrf.as_str())][..], &look].concat();
    assert_eq!(
        admin
            .upload_with("/admin/site", &fields, &encoded(ImageFormat::Png))
            .status,
        303
    );

    let landing = guest.visit("/");
    assert_eq!(
        landing.texts(".masthead .brand, h1"),
        ["红灯笼", "Eat well"]
    );
    assert_eq!(landing.values("html", "lang"), ["zh-Hans"]);
    let hero = landing.values(".hero img", "src").remove(0);
    assert!(landing.values("[property='og:image']", "content")[0].ends_with(&hero));
    assert!(
        guest
            .visit(&landing.values("[href^='/theme']", "href")[0])
            .body
            .contains("#1b4d8c")
    );
    assert!(admin.visit("/admin/audit").says("北京时间"));
    admin.act(
        "/settings/email",
        &[("email", "chef@example.com"), ("password", PASSWORD)],
    );
    assert!(inbox.next().subject.contains("红灯笼"));

    assert_eq!(
        [("accent", "red; }"), ("time_zone", "Mars")]
            .map(|field| admin.post("/admin/site", &[field]).status),
        [422; 2]
    );
    admin.act("/admin/site", &[("remove_hero", "on")]);
    assert_eq!(guest.visit("/").texts(".masthead .brand"), ["Old Name"]);
    assert_eq!(guest.get(&hero).status, 404);
}

#[test]
fn a_written_page_is_markdown_with_no_html_and_no_script_links() {
    let app = TestApp::start();
    let (admin, guest) = (app.admin(), app.guest());
    assert_eq!(guest.get("/terms").status, 404);
    let body = "# Rules\n\n**Be** <b onclick=x>kind</b>.\n\n<script>x</script>\n\n[a](JavaScript:x) [b](https://example.com) ![c](https://example.com/c.png)";
    admin.act(
        "/admin/site/pages/terms",
        &[("language", "en"), ("body", body)],
    );
    let page = guest.visit("/terms");
    assert_eq!(page.texts("article h2, article strong"), ["Rules", "Be"]);
    assert!(
        page.texts("article b, article script, article img")
            .is_empty()
            && page.says("<script>")
    );
    assert_eq!(
        page.values("article a:not(.anchor)", "href"),
        ["#", "https://example.com"]
    );
    assert_eq!(guest.visit("/").values("footer a", "href"), ["/terms"]);

    let reader = app.guest().with_cookie("language", "zh");
    assert!(reader.visit("/terms").says("Rules"));
    admin.act(
        "/admin/site/pages/terms",
        &[("language", "zh-Hans"), ("body", "请友善。")],
    );
    assert!(reader.visit("/terms").says("版本 1"));
    assert!(reader.visit("/terms").says("请友善") && guest.visit("/terms").says("Rules"));
}

#[test]
fn a_written_page_has_chinese_emphasis_line_breaks_tables_and_links_to_its_headings() {
    let app = TestApp::start();
    let body = "本店**「会员」**专享 [看](#Prizes)\n\n1 Canal St\nSoho\n\n## Prizes\n\n| A | B |\n|---|---|\n| 1 | 2 |";
    app.admin().act(
        "/admin/site/pages/contact",
        &[("language", "en"), ("body", body)],
    );
    let page = app.guest().visit("/contact");
    assert_eq!(
        page.texts("article strong, article td"),
        ["「会员」", "1", "2"]
    );
    assert_eq!(page.texts("article br").len(), 1);
    assert_eq!(
        page.texts(&page.values("article p a", "href")[0]),
        ["Prizes"]
    );
}

#[test]
fn a_written_page_can_be_previewed_and_then_saved() {
    let app = TestApp::start();
    let admin = app.admin();
    let form = admin.visit("/admin/site/pages/terms").form("/terms");
    let preview = admin.submit(&form, &[("body", "Be **kind**."), ("preview", "on")]);
    assert_eq!(preview.texts("#preview strong"), ["kind"]);
    assert_eq!(app.guest().get("/terms").status, 404);
    admin.submit(&preview.form("/terms"), &[("body", "Be **kind**.")]);
    assert!(app.guest().visit("/terms").says("Be kind."));
}

#[test]
fn signing_up_and_entering_record_the_version_that_was_accepted() {
    let app = TestApp::start();
    let admin = app.admin();
    let publish_terms = |body| {
        admin.act(
            "/admin/site/pages/terms",
            &[("language", "en"), ("body", body)],
        )
    };
    publish_terms("First");
    assert_eq!(
        app.guest().visit("/signup").values(".agreement a", "href"),
        ["/terms"]
    );
    let mei = app.diner("mei");
    publish_terms("Second");
    let lottery = admin.publish(&[1], &[("terms", "No cash.")]);
    assert_eq!(
        mei.visit(&lottery).values(".agreement a", "href"),
        ["#terms", "/terms"]
    );
    mei.enter(&lottery);

    let data: serde_json::Value =
        serde_json::from_str(&mei.visit("/settings/my-data.json").body).unwrap();
    let accepted = data["accepted"].as_array().unwrap();
    assert_eq!(
        accepted
            .iter()
            .map(|version| &version["text"])
            .collect::<Vec<_>>(),
        ["First", "Second"]
    );
    assert!(accepted[0]["at"] != accepted[1]["at"]);
}

#[test]
fn on_a_members_only_site_no_link_leads_a_guest_to_a_persons_name_or_picture() {
    let app = TestApp::start();
    app.load("secret_ana secret_ben secret_cy", "secret_ben secret_ana");
    let admin = app.admin();
    admin.open_place("orchard", "secret_ana", &[]);
    let diners = ["secret_ana", "secret_ben", "secret_cy"].map(|handle| app.sign_in(handle));
    diners[0].upload("/settings/avatar", &encoded(ImageFormat::Png));
    let avatar = diners[0]
        .visit("/settings")
        .values("img.avatar", "src")
        .remove(0);
    let lotteries = ["orchard", "secret_ana"]
        .map(|host| admin.publish(&[1], &[("host", host), ("must_follow", "secret_ana")]));
    for diner in &diners {
        diner.act("/diners/orchard/follow", &[]);
        lotteries
            .iter()
            .for_each(|lottery| drop(diner.act(&format!("{lottery}/enter"), &[("follow", "on")])));
    }
    diners[2].act("/diners/secret_ana/unfollow", &[]);
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lotteries[0], step, &[]));
    let winner = admin.visit(&lotteries[0]).winners().remove(0);
    admin.step(
        &lotteries[0],
        "replace",
        &[("prize", "0"), ("handle", &winner), ("reason", "Away")],
    );
    admin.act("/admin/site/access", &[("members_only", "on")]);

    let (guest, mut seen) = (app.guest(), BTreeSet::new());
    let mut waiting = vec!["/".to_owned(), format!("{}/left-out", lotteries[0])];
    while let Some(path) = waiting.pop() {
        if path.starts_with('/') && !path.starts_with("/sign") && seen.insert(path.clone()) {
            let page = guest.get(&path);
            assert!(
                !page.body.contains("secret_") && !page.body.contains(&avatar),
                "{path}"
            );
            waiting.extend(page.values("a", "href"));
        }
    }
    assert!(
        [
            "/diners/orchard",
            "/lotteries/2/entrants",
            "/lotteries/1/proof.json"
        ]
        .iter()
        .all(|path| seen.contains(*path))
    );
    for path in [
        "/diners/secret_ana",
        "/diners/nobody",
        "/diners/secret_ana/qr",
        "/diners/orchard/fans",
        "/diners?q=secret",
        &avatar,
    ] {
        assert!(
            guest.get(path).header("Location").starts_with("/signin"),
            "{path}"
        );
    }
    assert!(
        diners[1]
            .visit(&avatar)
            .header("Cache-Control")
            .starts_with("private")
    );
    app.verify(&lotteries[0]);
}

#[test]
fn search_engines_are_kept_from_people_unless_the_admin_allows_it() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    let robots = || app.guest().visit("/robots.txt").body;
    assert!(
        robots().contains("Allow: /diners/orchard$\n") && robots().contains("Disallow: /diners\n")
    );
    admin.act("/admin/site/access", &[("allow_indexing", "on")]);
    assert!(!robots().contains("/diners"));
    admin.act(
        "/admin/site/access",
        &[("allow_indexing", "on"), ("members_only", "on")],
    );
    assert!(robots().contains("Disallow: /diners\n"));
}

#[test]
fn a_new_sites_overview_has_first_steps_until_a_lottery_is_published() {
    let app = TestApp::start();
    let admin = app.admin();
    let counts = || {
        let overview = admin.visit("/admin");
        ["#first-steps a", "#first-steps .mark"].map(|part| overview.texts(part).len())
    };
    admin.draft(&[1], &[]);
    assert_eq!(counts(), [4, 0]);
    admin.act(
        "/admin/site/pages/terms",
        &[("language", "en"), ("body", "Be kind.")],
    );
    assert_eq!(counts(), [4, 1]);
    admin.publish(&[1], &[]);
    assert_eq!(counts(), [0, 0]);
}
