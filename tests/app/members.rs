//! The members' desk, and invited members.

use crate::imports::import;
use crate::support::chromium::Chromium;
use crate::support::workbook::{workbook, workbook_row};
use crate::support::*;

const DESK: &str = "/admin/members";

pub fn upload(admin: &Visitor, file: impl AsRef<[u8]>) -> Page {
    admin.upload_as("file", DESK, &[("csrf", &admin.csrf())], &[file.as_ref()])
}

/// Gives the page of the finished import.
pub fn bring_in(admin: &Visitor, sheet: &str) -> Page {
    let path = upload(admin, sheet).header("Location").to_owned();
    admin.press(&path, "Import as previewed");
    wait_for("the import", || admin.visit(&path).says("has been erased"));
    admin.visit(&path)
}

pub fn links(admin: &Visitor) -> Vec<String> {
    let urls = admin.post("/admin/members/links", &[]).column("link");
    urls.iter()
        .map(|url| url.replace(&admin.origin, ""))
        .collect()
}

fn accept(app: &TestApp, link: &str, handle: &str) -> Visitor {
    let member = app.guest();
    member.act(
        link,
        &[("name", handle), ("handle", handle), ("password", PASSWORD)],
    );
    member
}

#[test]
fn a_workbook_becomes_an_invited_members_first_sign_in() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.admin().act(
        "/admin/site/pages/terms",
        &[("language", "en"), ("body", "Bring an appetite.")],
    );
    let rows = [
        workbook_row(1, &["姓名", "Contact", "入会日期"]),
        workbook_row(2, &["王芳", "fang@example.com", "day 44256"]),
        workbook_row(3, &["Tom", "no address", "day 44256"]),
    ];
    let [laptop, phone] = [(); 2].map(|()| Chromium::open(&app.server.origin, true));
    laptop.sign_in("chef");
    laptop.visit(DESK);
    laptop.choose_file("#file", &app.file("members.xlsx", workbook(&rows.concat())));
    laptop.press("Upload and preview", "2 members would be imported");
    laptop.fill("Email", "3");
    laptop.press(
        "Update the preview",
        "\"no address\" is not an email address",
    );
    laptop.press("Import as previewed", "1 member imported");
    laptop.press("On to the invitations", "One member has yet to accept");
    laptop.press("Mail the invitations", "have begun to go out");

    let letter = inbox.next();
    assert!(letter.to == "fang@example.com" && letter.body.contains("王芳"));
    phone.look(360, "light");
    phone.visit(&letter.path);
    phone.sees("Welcome, 王芳");
    phone.sees("Bring an appetite.");
    phone.fill("Password", PASSWORD);
    phone.press("Accept and join", "Welcome to Potluck");
    assert_eq!(app.guest().listed("/diners"), ["wang_fang", "chef"]);
    app.sign_in("fang@example.com").visit("/settings");
}

#[test]
fn an_invited_member_and_their_follows_are_seen_by_admins_alone_until_they_accept() {
    let app = TestApp::start();
    app.load("mei tom", "");
    let said = import(
        &app,
        "diners",
        "handle,name,email\nm8001,Wang Fang,fang@example.com\n",
        &["--invited"],
    )
    .out;
    assert!(said.contains("hidden until they accept: 1") && !said.contains("Warning"));
    assert!(import(&app, "follows", "m8001 mei\nmei m8001\ntom mei\n", &[]).succeeded);
    app.settle();
    let (admin, tom) = (app.admin(), app.sign_in("tom"));
    for path in [
        "/",
        "/diners",
        "/diners?q=wang",
        "/diners/mei",
        "/diners/mei/fans",
        "/diners/mei/following",
        "/diners/mei/friends",
        "/suggestions",
    ] {
        let page = tom.visit(path);
        assert!(
            !page.body.contains("m8001") && !page.says("Wang Fang"),
            "{path}"
        );
    }
    let counts = || ["fans", "following"].map(|name| tom.visit("/diners/mei").count(name));
    assert_eq!(counts(), [1, 0]);
    assert_eq!(
        [
            tom.get("/diners/m8001").status,
            tom.post("/diners/m8001/follow", &[]).status
        ],
        [404; 2]
    );
    for query in ["state=invited", "q=Fang%40example.com"] {
        assert_eq!(admin.listed(&format!("/admin/diners?{query}")), ["m8001"]);
    }

    let [first, second] = [(); 2].map(|()| links(&admin).remove(0));
    assert_eq!(
        app.guest().visit(&first).values("#handle", "value"),
        ["wang_fang"]
    );
    assert_eq!(
        app.guest()
            .post(
                &first,
                &[("name", "Fang"), ("handle", "mei"), ("password", PASSWORD)]
            )
            .status,
        422
    );
    assert!(tom.visit(&first).says("Someone is signed in"));
    accept(&app, &first, "fang");
    app.settle();
    assert_eq!((counts(), app.guest().get(&second).status), ([2, 1], 403));
    assert_eq!(
        admin.visit("/admin?days=7").texts("figcaption")[3..],
        ["Imported 3", "Invitations accepted 1"]
    );
    app.run(&["index", "check"]);
}

#[test]
fn suspending_and_restoring_an_invited_member_does_not_publish_them() {
    let app = TestApp::start();
    let admin = app.admin();
    bring_in(&admin, "handle\nwei\n");
    let link = links(&admin).remove(0);
    admin.act("/admin/diners/wei/suspend", &[("reason", "Left")]);
    assert_eq!(app.guest().get(&link).status, 403);
    admin.act("/admin/diners/wei/restore", &[("reason", "Back")]);
    assert_eq!(app.guest().listed("/diners"), ["chef"]);
    accept(&app, &links(&admin)[0], "wei");
}

#[test]
fn namesakes_are_kept_skipped_rows_are_explained_and_a_second_import_adds_nobody() {
    let app = TestApp::start();
    let admin = app.admin();
    let sheet = "Name,Email\n王芳,\n王芳,\n<b>Tom</b>,tom@example.com\nAna,nonsense\nTotal,\n";
    let preview = admin.follow_redirect(&upload(&admin, sheet));
    assert!(preview.says("3 members would be imported") && preview.says("<b>Tom</b>"));
    assert_eq!(
        (
            preview.texts("#skipped td:first-child"),
            app.count("diners")
        ),
        (vec!["5".into(), "6".into()], 1)
    );

    assert!(bring_in(&admin, sheet).says("3 members imported"));
    assert_eq!(
        admin.visit("/admin/members.csv").column("name"),
        ["chef", "王芳", "王芳", "<b>Tom</b>"]
    );
    accept(&app, &links(&admin)[0], "fang");
    assert!(
        admin
            .follow_redirect(&upload(&admin, sheet))
            .says("Nobody would be imported")
    );

    app.shift_clock(DAY + 3600);
    wait_for("the uploads to be erased", || {
        app.count("member_sheets") + app.count("member_imports") == 0
    });
}

#[test]
fn a_sheet_past_a_limit_or_of_another_kind_is_refused_with_the_cause() {
    let app = TestApp::start();
    let admin = app.admin();
    let cases = [
        (
            format!("name\n{}", "a\n".repeat(100_001)).into_bytes(),
            "more than 100000 rows",
        ),
        (
            encoding_rs::GBK.encode("姓名\n王芳\n").0.into_owned(),
            "not UTF-8",
        ),
        (b"PK\x03\x04 torn".to_vec(), "damaged"),
        (b"INSERT INTO t VALUES (1);".to_vec(), "SQL dump"),
    ];
    for (file, cause) in cases {
        let page = upload(&admin, file);
        assert!(
            page.status == 422 && page.says(cause),
            "{cause}: {:?}",
            page.texts(".problem")
        );
    }
    assert_eq!(app.count("member_sheets"), 0);
}

#[test]
fn invitations_go_out_at_the_chosen_pace_once_each_and_can_be_stopped() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let admin = app.admin();
    bring_in(
        &admin,
        "name,email\nA,a@example.com\nB,\nC,c@example.com\nD,d@example.com\n",
    );
    let mail = || admin.act("/admin/members/mail", &[("per_hour", "60")]);
    mail();
    assert_eq!(inbox.next().to, "a@example.com");
    wait_for("the tally", || admin.visit(DESK).says("Mailed: 1."));
    app.shift_clock(61);
    assert_eq!(inbox.next().to, "c@example.com");
    wait_for("the tally", || admin.visit(DESK).says("Mailed: 2."));
    admin.press(DESK, "Stop mailing");
    wait_for("the queue to empty", || app.count("jobs") == 0);
    mail();
    assert_eq!(inbox.next().to, "d@example.com");
    assert!(inbox.is_empty());
}

#[test]
fn the_organiser_gets_a_winners_address_only_if_the_form_said_so() {
    let app = TestApp::start();
    app.load("mei tom", "");
    app.sql("UPDATE diners SET email = CONCAT(handle, '@example.com')");
    let admin = app.admin();
    let lottery = admin.publish(&[2], &[]);
    app.sign_in("mei").press(&lottery, "Enter");
    app.sign_in("tom").enter(&lottery);
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let addresses = admin
        .visit(&format!("/admin{lottery}/winners.csv"))
        .column("email");
    assert_eq!(sorted(addresses), ["", "mei@example.com"]);
}
