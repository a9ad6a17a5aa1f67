//! Three languages: who gets which, search in either script, and printing in two.

use crate::stale_forms::assert_goes_stale;
use crate::support::*;

fn asking_for(app: &TestApp, languages: &str) -> Visitor {
    let mut guest = app.guest();
    guest.headers.push(("Accept-Language", languages.into()));
    guest
}

fn language_of(visitor: &Visitor) -> String {
    visitor.visit("/lotteries").values("html", "lang").remove(0)
}

fn sign_in(visitor: Visitor, handle: &str) -> Visitor {
    visitor.act("/signin", &[("handle", handle), ("password", PASSWORD)]);
    visitor
}

#[test]
fn hong_kong_reads_its_own_words_dates_and_time() {
    let app = TestApp::start();
    let closing = [
        ("closes_at", "2091-05-01T20:00"),
        ("time_zone", "Asia/Hong_Kong"),
    ];
    let lottery = app.admin().publish(&[1], &closing);
    let page = asking_for(&app, "zh-HK,zh;q=0.9").visit(&lottery);
    assert!(
        page.says("登入") && page.says("2091年5月1日 晚上8:00（香港時間）截止"),
        "{:?}",
        page.texts("header")
    );
    assert_eq!(page.texts("footer button"), ["English", "简体中文"]);
    let in_english = app.guest().visit(&lottery);
    assert!(in_english.says("20:00 (Hong Kong time)") && !in_english.says("Asia/"));
    assert_eq!(
        in_english.texts("details:not([open]).fair-draw > summary"),
        ["Fair draw: check it"]
    );
    assert_eq!(
        in_english.texts(".digests"),
        in_english.texts(".fair-draw .digests")
    );
}

#[test]
fn a_site_offers_the_languages_that_its_admins_choose_and_gives_the_nearest() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let (admin, mei) = (app.admin(), app.diner("mei"));
    mei.act("/language", &[("language", "zh-Hans")]);
    let served = || {
        ["zh-CN", "zh-TW", "fr,en;q=0.5", "fr"].map(|asked| language_of(&asking_for(&app, asked)))
    };

    admin.act("/admin/site/languages", &[("language", "zh-Hant")]);
    assert_eq!(served(), ["zh-Hant", "zh-Hant", "en", "en"]);
    assert_eq!(language_of(&mei), "zh-Hant");
    assert_eq!(app.guest().visit("/").texts("footer button"), ["繁體中文"]);
    app.sql("UPDATE diners SET email = 'mei@example.com' WHERE handle = 'mei'");
    admin.tap("/admin/diners/mei", "mail-data");
    assert!(inbox.next_to("mei@").subject.contains("個人資料"));

    assert_goes_stale(&admin, "/admin/site", "/languages", &[], || {
        admin.act("/admin/site/languages", &[("language", "zh-Hans")]);
    });
    assert_eq!(served(), ["en"; 4]);
    assert!(app.guest().visit("/").texts("footer button").is_empty());
}

#[test]
fn a_diners_choice_follows_her_to_other_devices_and_to_her_mail() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.load("mei tom", "");
    let phone = app.guest();
    phone.act("/language", &[("language", "zh-Hant")]);
    let (phone, laptop) = (
        sign_in(phone, "mei"),
        sign_in(asking_for(&app, "en"), "mei"),
    );
    assert_eq!(language_of(&laptop), "zh-Hant");
    laptop.act("/language", &[("language", "zh-Hans")]);
    assert_eq!(language_of(&phone), "zh-Hans");
    // Someone who has chosen nothing gets what each browser asks for.
    assert_eq!(
        language_of(&sign_in(asking_for(&app, "zh-HK"), "tom")),
        "zh-Hant"
    );
    assert_eq!(language_of(&app.sign_in("tom")), "en");

    phone.act(
        "/settings/email",
        &[("email", "mei@example.com"), ("password", PASSWORD)],
    );
    app.guest().act(&inbox.next_to("mei@").path, &[]);
    app.admin().tap("/admin/diners/mei", "mail-data");
    assert!(inbox.next_to("mei@").subject.contains("数据"));
    for (form, word) in [("/reset", "密码"), ("/signin/mail", "验证码")] {
        app.guest().act(form, &[("email", "mei@example.com")]);
        assert!(inbox.next_to("mei@").subject.contains(word), "{form}");
    }
    assert_eq!(language_of(&app.sign_in("mei")), "zh-Hans");
}

#[test]
fn a_written_page_falls_back_to_the_other_chinese_first() {
    let app = TestApp::start();
    let (admin, reader) = (app.admin(), asking_for(&app, "zh-HK"));
    for (language, body) in [
        ("en", "Be kind"),
        ("zh-Hans", "请友善"),
        ("zh-Hant", "請友善"),
    ] {
        admin.act(
            "/admin/site/pages/terms",
            &[("language", language), ("body", body)],
        );
        assert_eq!(
            reader
                .visit("/terms")
                .texts(&format!("article [lang={language}]")),
            [body]
        );
    }
}

#[test]
fn a_search_finds_people_places_notes_and_guests_in_either_script() {
    let app = TestApp::start();
    let admin = app.admin();
    for (handle, name) in [("chan", "陳美玲"), ("chen", "陈小龙")] {
        let diner = app.diner(handle);
        diner.act("/settings/profile", &[("name", name)]);
    }
    admin.act(
        "/admin/places",
        &[("handle", "noodles"), ("name", "麥記麵家")],
    );
    let note = admin.write("雲吞麪真好吃", &[]);
    let banquet = admin.publish(&[1], &[("entrants", "guests")]);
    admin.step(
        &banquet,
        "guests",
        &[("list", "嘉賓姓名,枱號,抽獎機會\n黃國強,3,2")],
    );
    for step in ["close", "draw"] {
        admin.step(&banquet, step, &[]);
    }
    let find = |path: &str, typed: &str| {
        admin.visit(&format!(
            "{path}={}",
            url::form_urlencoded::byte_serialize(typed.as_bytes()).collect::<String>()
        ))
    };
    for typed in ["陳", "陈"] {
        assert_eq!(sorted(find("/diners?q", typed).diners()), ["chan", "chen"]);
    }
    assert_eq!(find("/diners?q", "小龍").diners(), ["chen"]);
    assert!(find("/places?q", "麦记面").says("麥記麵家"));
    for typed in ["云吞面", "雲吞麵"] {
        assert_eq!(find("/notes?q", typed).notes(), [note.as_str()]);
    }
    let at_the_till = find("/redeem?guest", "黄国强");
    assert!(at_the_till.says("黃國強") && at_the_till.says("Table 3"));
}

#[test]
fn search_keys_that_were_stored_before_are_brought_up_to_date_while_the_site_serves() {
    let app = TestApp::start();
    let chan = app.diner("chan");
    chan.act("/settings/profile", &[("name", "陳美玲")]);
    let note = chan.write("雲吞", &[]);
    app.sql("UPDATE diners SET name_key = name; DELETE FROM note_words; INSERT INTO note_words VALUES (1, '|雲|吞|')");
    let found = || {
        (
            chan.visit("/diners?q=%E9%99%88").diners(),
            chan.visit("/notes?q=%E4%BA%91").notes(),
        )
    };
    assert_eq!(found(), (vec![], vec![]));
    app.sql(include_str!(
        "../../migrations/mysql/0066_one_script/up.sql"
    ));
    wait_for("the new keys", || {
        found() == (vec!["chan".to_owned()], vec![note.clone()])
    });
}

#[test]
fn a_list_of_members_with_hong_kongs_headers_is_read() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.act("/admin/site", &[("language", "zh-Hant")]);
    let sheet = "會員名稱,電郵地址,會員號碼,手提電話,語言,同意接收優惠\n陳美玲,mei@example.com,A7,91234567,中文,已訂閱\n";
    app.run(&["import", "diners", &app.file("members.csv", sheet)]);
    let exported = admin.visit("/admin/members.csv");
    let cells = [
        "name",
        "email",
        "member_number",
        "phone",
        "language",
        "offers",
    ]
    .map(|column| exported.column(column).remove(1));
    assert_eq!(
        cells,
        [
            "陳美玲",
            "mei@example.com",
            "A7",
            "91234567",
            "zh-Hant",
            "yes"
        ]
    );
}

#[test]
fn a_table_card_and_a_poster_carry_two_languages_and_a_line_as_text() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    let lottery = admin.publish(&[1], &[("min_account_days", "7")]);
    let extras = "also=zh-Hant&line=%3Cb%3ETea%20is%20on%20us";
    let card = admin.visit(&format!("/admin/places/orchard/card?{extras}"));
    assert_eq!(
        card.texts(".poster .lead"),
        ["Scan for this week's draw", "掃描參加本週抽獎"]
    );
    let poster = admin.visit(&format!("/admin{lottery}/poster?{extras}"));
    for (language, rule) in [("en", "at least 7 days old"), ("zh-Hant", "註冊滿 7 天")] {
        assert!(
            poster
                .texts(&format!(".poster [lang={language}]"))
                .concat()
                .contains(rule),
            "{language}"
        );
    }
    for page in [card, poster] {
        assert_eq!(page.texts(".own-line"), ["<b>Tea is on us"]);
    }
}
