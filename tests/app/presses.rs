//! Double taps and lost answers: one effect, and the first press's answer.

use std::collections::BTreeSet;

use crate::support::*;
use crate::two_step;

const NEW_PASSWORD: &str = "a brand new password";

struct Site {
    app: TestApp,
    pressed: BTreeSet<&'static str>,
}

impl Site {
    /// All that is stored, once the jobs that are due have run. Stored answers and the change log expire, so they are left out.
    fn contents(&self) -> String {
        let soon = jiff::Timestamp::now().as_microsecond() + 30_000_000;
        wait_for("the webhooks", || {
            self.app
                .count("webhook_deliveries WHERE due_at IS NOT NULL")
                + self.app.count("webhooks WHERE busy_until > 0")
                == 0
        });
        wait_for("the jobs", || {
            self.app
                .count(&format!("jobs WHERE due_at < {soon} OR attempts > 0"))
                == 0
        });
        self.app.contents_outside(&["answers", "change_log"])
    }

    #[track_caller]
    fn press_twice(&mut self, visitor: &Visitor, page: &str, action: &str, typed: Fields) -> Page {
        self.submit_twice(visitor, &visitor.visit(page).form(action), typed)
    }

    /// Presses once, then again with the old cookie, and again with the new one. Gives the page that it leads to.
    #[track_caller]
    fn submit_twice(&mut self, visitor: &Visitor, form: &Form, typed: Fields) -> Page {
        let (twin, action) = (visitor.twin(), &form.action);
        let answer = |visitor: &Visitor| {
            let reply = visitor.submit(form, typed);
            let page = visitor.follow_redirect(&reply);
            let shown = [
                page.texts("#notice, #reset-link, #recovery-codes, #secret, .in, .warning"),
                page.values("[action='/signout']", "action"),
            ];
            ((reply.header("Location").to_owned(), shown), page)
        };
        let ((first, page), stored) = (answer(visitor), self.contents());
        assert_eq!(answer(&twin).0, first, "{action}, with the old cookie");
        assert_eq!(answer(visitor).0, first, "{action}, with the new cookie");
        assert_eq!(self.contents(), stored, "{action}");

        self.note_pressed(action);
        page
    }

    /// For a post that is answered with a page or a file. Gives both answers.
    #[track_caller]
    fn post_twice(&mut self, visitor: &Visitor, action: &str) -> [Page; 2] {
        let answers = [(); 2].map(|()| visitor.post(action, &[]));
        assert!(answers.iter().all(|page| page.status == 200), "{action}");
        self.note_pressed(action);
        answers
    }

    fn note_pressed(&mut self, action: &str) {
        let steps: Vec<&str> = action.split('/').collect();
        let fits = |pattern: &&str| {
            let wanted: Vec<&str> = pattern.split('/').collect();
            let mut pairs = wanted.iter().zip(&steps);
            wanted.len() == steps.len() && pairs.all(|(wanted, step)| [*step, "*"].contains(wanted))
        };
        self.pressed
            .extend(posted_routes().into_iter().filter(fits));
    }
}

fn posted_routes() -> BTreeSet<&'static str> {
    crate::routes::table()
        .into_iter()
        .filter(|(_, method, _)| *method == "post")
        .map(|(.., path)| path)
        .collect()
}

#[test]
fn every_form_can_be_pressed_twice() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[
        ("POTLUCK_SMTP_URL", &inbox.url()),
        ("POTLUCK_PRIVATE_TARGETS", "127.0.0.1/32"),
    ]);
    let (admin, mei, log) = (app.guest(), app.guest(), app.server.process.log());
    let mut site = Site {
        app,
        pressed: BTreeSet::new(),
    };
    let setup = &log[log.find("/setup/").unwrap()..][..39];
    site.press_twice(
        &admin,
        setup,
        setup,
        &[("handle", "chef"), ("name", "Rosa"), ("password", PASSWORD)],
    );
    site.press_twice(
        &mei,
        "/signup",
        "/signup",
        &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)],
    );
    site.app.load("tom ana", "tom mei");

    press_the_buttons_on_diners(&mut site, &mei);
    press_the_forms_of_an_account(&mut site, &mei, &inbox);
    press_the_forms_of_a_lottery(&mut site, &admin, &mei);
    press_the_forms_of_a_banquet(&mut site, &admin);
    press_the_forms_of_a_till(&mut site, &admin, &mei);
    press_the_forms_of_a_place_and_of_the_site(&mut site, &admin);
    press_the_forms_of_regulars(&mut site, &admin, &mei);
    press_the_forms_of_a_note(&mut site, &admin, &mei);
    press_the_forms_of_the_members_desk(&mut site, &admin);
    press_the_forms_of_a_mailed_code(&mut site, &admin, &inbox);
    site.press_twice(
        &admin,
        "/admin/mail",
        "/test",
        &[("email", "chef@example.com")],
    );
    site.app.sql(
        r#"INSERT INTO mail_failures VALUES (9000, 1, 'Hello', 'Quota', 9000000000000000, 'mail_link',
           '{"topic":"Invitation","diner":1,"address":"chef@example.com","language":"en"}')"#,
    );
    site.press_twice(&admin, "/admin/mail", "/resend", &[]);
    press_the_forms_of_an_announcement(&mut site, &admin, &mei, &inbox);
    press_the_forms_of_keys_and_webhooks(&mut site, &admin);
    press_the_forms_of_two_steps(&mut site, &admin, &mei);
    site.press_twice(
        &admin,
        "/admin/site",
        "/languages",
        &[("language", "zh-Hans")],
    );
    site.press_twice(&admin, "/admin/site", "/sign-ups", &[]);
    site.press_twice(&admin, "/admin/diners/tom", "/role", &[("role", "staff")]);
    site.press_twice(&admin, "/admin/diners/tom", "/reset-link", &[]);
    site.press_twice(
        &admin,
        "/admin/diners/tom",
        "/suspend",
        &[("reason", "Spam")],
    );
    site.press_twice(
        &admin,
        "/admin/diners/tom",
        "/restore",
        &[("reason", "Appeal")],
    );
    site.press_twice(&mei, "/settings", "/delete", &[("password", PASSWORD)]);
    site.press_twice(&mei, "/", "/language", &[]);

    assert_eq!(site.pressed, posted_routes());
    let before = site.contents();
    admin.act("/admin/diners/tom/role", &[("role", "diner")]);
    assert_ne!(site.contents(), before);
    // A backup ends with a trial restore, and by now every feature has stored something.
    site.app.run(&["backup", &site.app.file("backup", "")]);
}

fn press_the_buttons_on_diners(site: &mut Site, mei: &Visitor) {
    assert_eq!(
        site.press_twice(mei, "/diners/tom", "/tom/follow", &[])
            .notice(),
        "Followed tom."
    );
    for button in ["/unfollow", "/remove-fan", "/block", "/unblock"] {
        site.press_twice(mei, "/diners/tom", button, &[]);
    }
    site.press_twice(mei, "/suggestions", "/dismiss", &[]);
    site.press_twice(mei, "/requests", "/settings/fans", &[]);
    for (fan, button) in [("tom", "/approve"), ("ana", "/decline")] {
        site.app.sign_in(fan).tap("/diners/mei", "follow");
        site.press_twice(mei, "/requests", button, &[]);
    }
    site.press_twice(mei, "/requests", "/settings/fans", &[]);
    let unread: String = (0..25).map(
        |_| "INSERT INTO notifications (diner_id, kind, actor_id, created_at) VALUES (2, 0, 1, 0);",
    ).collect();
    site.app.sql(&unread);
    site.press_twice(mei, "/notifications", "/read", &[]);
}

fn press_the_forms_of_an_account(site: &mut Site, mei: &Visitor, inbox: &Inbox) {
    site.press_twice(
        mei,
        "/settings",
        "/profile",
        &[("name", "林梅"), ("photo", "")],
    );
    // No page has this form: Settings sends a picture with the profile.
    let avatar = Form {
        action: "/settings/avatar".to_owned(),
        ..mei.visit("/settings").form("/avatar/remove")
    };
    site.submit_twice(mei, &avatar, &[("photo", "")]);
    site.press_twice(mei, "/settings", "/avatar/remove", &[]);
    site.press_twice(mei, "/settings", "/privacy", &[("never_suggest", "on")]);
    site.app.sign_in("mei");
    site.press_twice(mei, "/settings", "/sessions/end", &[]);
    site.press_twice(
        mei,
        "/settings",
        "/email",
        &[("email", "mei@example.com"), ("password", PASSWORD)],
    );
    let link = inbox.next().path;
    site.press_twice(mei, &link, &link, &[]);
    site.press_twice(
        mei,
        "/settings",
        "/password",
        &[("password", PASSWORD), ("new_password", NEW_PASSWORD)],
    );
    site.press_twice(mei, "/", "/signout", &[]);
    site.press_twice(
        mei,
        "/signin",
        "/signin",
        &[("handle", "mei"), ("password", NEW_PASSWORD)],
    );
    site.press_twice(mei, "/reset", "/reset", &[("email", "mei@example.com")]);
    let link = inbox.next().path;
    site.press_twice(mei, &link, &link, &[("password", PASSWORD)]);
    assert!(inbox.is_empty());
}

fn press_the_forms_of_a_place_and_of_the_site(site: &mut Site, admin: &Visitor) {
    let place = "/admin/places/orchard";
    site.press_twice(
        admin,
        "/admin/places",
        "/admin/places",
        &[("handle", "orchard"), ("name", "Orchard")],
    );
    site.press_twice(
        admin,
        place,
        place,
        &[("name", "The Orchard"), ("photo", "")],
    );
    site.press_twice(
        admin,
        place,
        "/team",
        &[("handle", "tom"), ("role", "staff")],
    );
    site.press_twice(admin, "/admin/diners/ana", "/make-place", &[]);
    site.press_twice(
        admin,
        "/admin/site",
        "/admin/site",
        &[("name", "Lantern"), ("photo", "")],
    );
    site.press_twice(admin, "/admin/site", "/access", &[("allow_indexing", "on")]);
    for page in ["terms", "privacy", "contact"] {
        let editor = format!("/admin/site/pages/{page}");
        site.press_twice(admin, &editor, &editor, &[("body", "Be kind.")]);
    }
}

fn press_the_forms_of_regulars(site: &mut Site, admin: &Visitor, mei: &Visitor) {
    let [codes, visits, links] =
        ["codes", "visits", "links"].map(|page| format!("/admin/places/orchard/{page}"));
    let card = |stamps| {
        [
            ("stamps", stamps),
            ("reward", "Tea"),
            ("valid_days", "10"),
            ("place", "orchard"),
        ]
    };
    site.press_twice(admin, "/admin/cards", "/cards", &card("3"));
    site.press_twice(admin, "/admin/cards/1", "/cards/1", &card("2"));
    site.press_twice(admin, &codes, "/codes", &[("count", "2")]);
    let code = admin
        .visit(&format!("{codes}.csv"))
        .column("code")
        .remove(0);
    site.press_twice(mei, &format!("/visit?code={code}"), "/visit", &[]);
    site.press_twice(
        admin,
        "/admin/diners/mei",
        "/stamps",
        &[("place", "orchard"), ("stamps", "2")],
    );
    let voucher = mei
        .visit("/wallet")
        .values("[data-voucher]", "data-voucher")
        .remove(0);
    site.press_twice(admin, &format!("/redeem?code={voucher}"), "/redeem", &[]);
    for list in [&visits, &codes] {
        site.press_twice(admin, list, "/void", &[]);
    }
    site.press_twice(admin, "/admin/cards/1", "/end", &[]);
    let link = site.press_twice(admin, &links, "/links", &[("name", "Flyer")]);
    site.submit_twice(admin, &link.form("/links/1"), &[("name", "Poster")]);
    site.press_twice(
        admin,
        "/admin/insights",
        "/letter",
        &[("monthly_letter", "on")],
    );
}

fn press_the_forms_of_the_members_desk(site: &mut Site, admin: &Visitor) {
    let (desk, sheet) = (
        "/admin/members",
        [(
            "file",
            "handle,email\nwei,wei@example.com\nfang,fang@example.com",
        )],
    );
    site.press_twice(admin, desk, desk, &sheet);
    site.press_twice(admin, "/admin/members/sheets/1", "/discard", &[]);
    let preview = site.press_twice(admin, desk, desk, &sheet);
    site.submit_twice(admin, &preview.form("/import"), &[]);
    site.press_twice(admin, "/admin/diners/fang", "/uninvite", &[]);
    let downloads = site.post_twice(admin, "/admin/members/links");
    let [link, later] = downloads.map(|sheet| sheet.column("link")[0].replace(&admin.origin, ""));
    site.app.guest().visit(&later);
    site.press_twice(admin, desk, "/mail", &[("per_hour", "60")]);
    site.press_twice(admin, desk, "/stop-mail", &[]);
    let chosen = [("name", "Wei"), ("handle", "wei"), ("password", PASSWORD)];
    site.press_twice(&site.app.guest(), &link, &link, &chosen);
}

fn press_the_forms_of_a_mailed_code(site: &mut Site, admin: &Visitor, inbox: &Inbox) {
    let emma = site.app.guest();
    let page = site.press_twice(&emma, "/signin", "/mail", &[("email", "emma@example.com")]);
    let page = site.submit_twice(
        &emma,
        &page.form("/code"),
        &[("code", &inbox.code_for("emma@"))],
    );
    site.submit_twice(&emma, &page.form("/account"), &[("name", "Emma")]);
    site.press_twice(&emma, "/settings", "/handle", &[("handle", "em")]);
    site.press_twice(&emma, "/settings/news", "/offers", &[]);
    site.press_twice(&emma, "/settings", "/code", &[]);
    site.press_twice(
        admin,
        "/admin/members/letter",
        "/letter",
        &[("lines", "Do come.")],
    );
    for button in ["/stop-offers", "/mail-data", "/erase"] {
        site.press_twice(admin, "/admin/diners/em", button, &[("reason", "Phoned")]);
    }
}

fn press_the_forms_of_an_announcement(
    site: &mut Site,
    admin: &Visitor,
    mei: &Visitor,
    inbox: &Inbox,
) {
    site.app
        .sql("UPDATE diners SET email = 'rosa@example.com' WHERE handle = 'chef'");
    site.press_twice(admin, "/admin/mail", "/pace", &[("per_hour", "300")]);
    let desk = format!("{}/announce", admin.write("Crab", &[("as", "orchard")]));
    site.press_twice(admin, &desk, "/trial-letter", &[]);
    let unsubscribed = site.post_twice(&site.app.guest(), &inbox.next_to("rosa@").one_click());
    assert_eq!(unsubscribed[0].texts("main"), unsubscribed[1].texts("main"));
    site.press_twice(admin, &desk, "/announce", &[("at", &in_seconds(DAY))]);
    site.press_twice(admin, &desk, "/call-off", &[]);

    let (news, service) = ("/settings/news", PushService::open());
    mei.tap("/diners/orchard", "follow");
    for button in ["/mute", "/unmute"] {
        site.press_twice(mei, news, button, &[]);
    }
    site.press_twice(mei, news, "/topics", &[("topic", "win")]);
    let subscription = service.subscription(mei, "mei");
    for button in ["/push", "/push/off"] {
        site.press_twice(mei, news, button, &push_service::fields_of(&subscription));
    }
}

fn press_the_forms_of_keys_and_webhooks(site: &mut Site, admin: &Visitor) {
    for page in [
        "/settings/keys",
        "/admin/places/orchard/keys",
        "/admin/keys",
    ] {
        site.press_twice(
            admin,
            page,
            page,
            &[("name", "Till"), ("password", PASSWORD)],
        );
    }
    site.app
        .sql("UPDATE api_keys SET maker_id = 2 WHERE maker_id IS NOT NULL");
    for button in ["/adopt", "/revoke"] {
        site.press_twice(admin, "/admin/keys", button, &[]);
    }
    let (all, one, receiver) = ("/admin/webhooks", "/admin/webhooks/1", Receiver::open(204));
    site.press_twice(admin, all, all, &[("url", &receiver.url)]);
    for button in [
        one, "/test", "/resend", "/secret", "/pause", "/resume", "/delete",
    ] {
        site.press_twice(admin, one, button, &[]);
    }
    assert_eq!(receiver.calls().len(), 2);
}

fn press_the_forms_of_two_steps(site: &mut Site, admin: &Visitor, mei: &Visitor) {
    let page = "/settings/two-step";
    let code = two_step::code(&mei.visit(page).texts("#key")[0], 0);
    let codes = site
        .press_twice(mei, page, page, &[("code", &code), ("password", PASSWORD)])
        .texts(two_step::CODES);
    let codes = site
        .press_twice(
            mei,
            page,
            "/codes",
            &[("code", &codes[0]), ("password", PASSWORD)],
        )
        .texts(two_step::CODES);
    let phone = site.app.guest();
    site.press_twice(
        &phone,
        "/signin",
        "/signin",
        &[("handle", "mei"), ("password", PASSWORD)],
    );
    site.press_twice(&phone, "/signin/code", "/code", &[("code", &codes[0])]);
    let off = Form {
        action: format!("{page}/off"),
        ..mei.visit(page).form("/codes")
    };
    site.submit_twice(mei, &off, &[("code", &codes[1]), ("password", PASSWORD)]);
    site.press_twice(admin, "/admin/site", "/two-step", &[]);
}

fn press_the_forms_of_a_note(site: &mut Site, admin: &Visitor, mei: &Visitor) {
    let note = "/notes/1";
    site.press_twice(
        mei,
        "/notes/new",
        "/notes",
        &[("body", "Soup"), ("photo", "")],
    );
    site.press_twice(
        mei,
        "/notes/1/edit",
        "/edit",
        &[("body", "Good soup"), ("place", "orchard")],
    );
    site.press_twice(mei, "/settings/news", "/letter", &[("weekly_letter", "on")]);
    site.app.sql("UPDATE weekly_letters SET token = 'known'");
    let unsubscribed = site.post_twice(&site.app.guest(), "/unsubscribe/known");
    assert_eq!(unsubscribed[0].texts("main"), unsubscribed[1].texts("main"));
    for button in [
        "/like",
        "/unlike",
        "/save",
        "/unsave",
        "/take-off",
        "/put-back",
    ] {
        site.press_twice(admin, note, button, &[]);
    }
    for body in ["Thanks", "Rude"] {
        site.press_twice(mei, note, "/replies", &[("body", body)]);
    }
    site.press_twice(mei, note, "/replies/1/delete", &[]);
    site.press_twice(admin, "/replies/2/report", "/report", &[("reason", "Rude")]);
    site.press_twice(admin, "/admin/reports", "/remove", &[("reason", "Rude")]);
    site.press_twice(admin, "/notes/1/report", "/report", &[("reason", "Cold")]);
    site.press_twice(admin, "/admin/reports", "/remove", &[("reason", "Cold")]);
    let places_note = admin.write("New menu", &[("as", "orchard")]);
    for button in ["/pin", "/unpin", "/delete"] {
        site.press_twice(admin, &places_note, button, &[]);
    }
    mei.upload_with(
        "/settings/profile",
        &[("csrf", &mei.csrf()), ("name", "Mei"), ("bio", "Rude")],
        &crate::notes::png(1, 1),
    );
    site.press_twice(
        admin,
        "/diners/mei/report",
        "/report",
        &[("reason", "Rude")],
    );
    for button in ["/remove-bio", "/remove-picture", "/dismiss"] {
        site.press_twice(admin, "/admin/reports", button, &[("reason", "Rude")]);
    }
}

fn press_the_forms_of_a_lottery(site: &mut Site, admin: &Visitor, mei: &Visitor) {
    let closes_at = in_seconds(DAY);
    let plan = [
        ("title", "Supper"),
        ("closes_at", &closes_at),
        ("time_zone", "UTC"),
        ("prize_name", "Tea"),
    ];
    let (desk, stage, lottery) = (
        "/admin/lotteries/1",
        "/admin/lotteries/1/draw",
        "/lotteries/1",
    );
    site.press_twice(admin, "/admin/lotteries/new", "/lotteries", &plan);
    site.press_twice(admin, &format!("{desk}/edit"), "/edit", &plan);
    site.press_twice(admin, desk, "/photo", &[("photo", "")]);
    let bare = site.press_twice(admin, desk, "/photo/remove", &[]);
    assert!(bare.values(".cover img", "src").is_empty());
    site.press_twice(admin, desk, "/copy", &[]);
    site.press_twice(admin, "/admin/lotteries/2", "/discard", &[]);
    site.press_twice(admin, desk, "/publish", &[]);
    let dates = format!("{desk}/repeat?weeks=3");
    let ticks = admin.visit(&dates).values("[name=date]", "value");
    let ticks: Vec<_> = ticks.iter().map(|date| ("date", date.as_str())).collect();
    site.press_twice(admin, &dates, "/repeat", &ticks);
    let next_week = || {
        admin
            .visit(desk)
            .values(".stack > p > a[href^='/admin/lotteries/']", "href")
            .remove(0)
    };
    site.press_twice(
        admin,
        &format!("{}/revise", next_week()),
        "/revise",
        &[("prize_name", "Duck")],
    );
    for step in ["/skip", "/end-series"] {
        site.press_twice(admin, &next_week(), step, &[]);
    }
    for button in ["/enter", "/mail", "/withdraw", "/enter"] {
        site.press_twice(mei, lottery, button, &[]);
    }
    let tom = site.app.sign_in("tom");
    tom.enter(lottery);
    site.press_twice(admin, stage, "/rehearse", &[]);
    site.press_twice(admin, stage, "/close", &[]);
    site.press_twice(admin, stage, "/draw", &[("reveal", "later")]);
    site.press_twice(admin, stage, "/reveal", &[]);
    site.press_twice(admin, desk, "/replace", &[("reason", "Gone home")]);
    let code = [mei, &tom]
        .map(|diner| diner.visit(lottery).texts(".claim-code").concat())
        .concat();
    assert!(
        site.press_twice(admin, &format!("/redeem?code={code}"), "/redeem", &[])
            .says("✓ Confirmed")
    );
    let unfinished = format!("/admin{}", admin.publish(&[1], &[]));
    site.press_twice(admin, &unfinished, "/cancel", &[("reason", "Flood")]);
}

fn press_the_forms_of_a_banquet(site: &mut Site, admin: &Visitor) {
    let lottery = admin.publish(&[2], &[("entrants", "guests")]);
    let [guests, scenery, stage] =
        ["guests", "scenery", "draw"].map(|page| format!("/admin{lottery}/{page}"));
    let preview = admin.submit(
        &admin.visit(&guests).form("/guests"),
        &[("list", "name\nAna\nBen\nCy")],
    );
    site.submit_twice(admin, &preview.form("/guests"), &[]);
    site.press_twice(admin, &scenery, "/scenery", &[("slot", "0"), ("photo", "")]);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    site.press_twice(admin, &stage, "/reveal", &[("count", "1")]);
    site.press_twice(admin, &stage, "/reveal", &[]);
    site.press_twice(admin, &stage, "/show-everyone", &[]);
    site.press_twice(admin, &guests, "/erase", &[]);
}

fn press_the_forms_of_a_till(site: &mut Site, admin: &Visitor, mei: &Visitor) {
    let lottery = admin.publish(&[1], &[("most_visit_codes", "3")]);
    let [codes, review] = ["codes", "review"].map(|page| format!("/admin{lottery}/{page}"));
    site.press_twice(admin, &codes, "/codes", &[("count", "2")]);
    for code in admin.visit(&format!("{codes}.csv")).column("code") {
        site.press_twice(mei, &lottery, "/enter", &[("code", &code)]);
    }
    let strike = [("handle", "mei"), ("reason", "Staff")];
    site.press_twice(admin, &review, "/strike", &strike);

    admin.act("/admin/places", &[("handle", "kiosk"), ("name", "Kiosk")]);
    admin.publish(&[1], &[("host", "kiosk")]);
    admin.act("/admin/diners/kiosk/suspend", &[("reason", "Flood")]);
    site.press_twice(
        admin,
        "/admin/lotteries?place=kiosk",
        "/cancel-lotteries",
        &[("reason", "Flood")],
    );
}

#[test]
fn presses_that_race_through_two_servers_sign_up_once() {
    let app = TestApp::start();
    let (other, guest) = (app.second_server(), app.guest());
    let form = guest.visit("/signup").form("/signup");
    let landed = at_once(6, |n| {
        let twin = guest.at([&app.server.origin, &other.origin][n % 2]);
        let page = twin.follow_redirect(&twin.submit(
            &form,
            &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)],
        ));
        page.notice()
    });
    assert_eq!(landed, ["Welcome to Potluck."; 6]);
    assert_eq!(["diners", "sessions"].map(|table| app.count(table)), [1, 1]);
}

#[test]
fn a_refusal_does_not_spend_the_token_and_a_script_that_sends_none_is_never_taken_for_a_repeat() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("entry_code", "lotus")]);
    let form = admin.visit(&lottery).form("/enter");
    assert_eq!(
        ["wrong", "lotus"].map(|code| admin.submit(&form, &[("code", code)]).status),
        [403, 303]
    );
    let copies = [(); 2].map(|()| admin.act(&format!("/admin{lottery}/copy"), &[]));
    assert_eq!(copies, ["/admin/lotteries/2", "/admin/lotteries/3"]);
}

#[test]
fn a_repeat_signs_in_only_with_the_same_cookie_and_password_for_a_minute_while_the_session_stands()
{
    let app = TestApp::start();
    let sign_up = |handle: &'static str| {
        let guest = app.guest();
        let (form, before) = (guest.visit("/signup").form("/signup"), guest.twin());
        let is_let_in = move |visitor: &Visitor, password: &str| {
            visitor.submit(
                &form,
                &[("handle", handle), ("name", handle), ("password", password)],
            );
            visitor.get("/settings").status == 200
        };
        assert!(is_let_in(&guest, PASSWORD) && is_let_in(&before.twin(), PASSWORD));
        (guest, before, is_let_in)
    };

    let (mei, before, is_let_in) = sign_up("mei");
    assert!(
        !is_let_in(&app.guest(), PASSWORD) && !is_let_in(&before.twin(), "another long password")
    );
    mei.act("/signout", &[]);
    assert!(!is_let_in(&before, PASSWORD) && !is_let_in(&mei, PASSWORD));

    let (_, before, is_let_in) = sign_up("tom");
    app.run(&["diner", "password", "tom"]);
    assert!(!is_let_in(&before, PASSWORD));

    let (_, before, is_let_in) = sign_up("ana");
    app.shift_clock(61);
    assert!(!is_let_in(&before, PASSWORD));
}

#[test]
fn a_receipt_belongs_to_one_award_and_one_filling_of_the_form() {
    let app = TestApp::start();
    let (admin, winners) = (app.admin(), ["mei", "tom"].map(|handle| app.diner(handle)));
    let lottery = admin.publish(&[2], &[]);
    winners.iter().for_each(|winner| winner.enter(&lottery));
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let [a, b] = winners.map(|winner| {
        format!(
            "/redeem?code={}",
            winner.visit(&lottery).texts(".claim-code")[0]
        )
    });
    let verdict = |path: &str| {
        admin
            .visit(path)
            .texts(".ticket .in, .ticket .warning")
            .concat()
    };
    let (confirmed, stop) = (
        "✓ Confirmed. Hand the prize over.",
        "Stop: this prize was already handed over.",
    );

    let [first_till, second_till] = [(); 2].map(|()| admin.visit(&a).form("/redeem"));
    let receipt = admin.submit(&first_till, &[]).header("Location").to_owned();
    assert_eq!([verdict(&receipt), verdict(&receipt)], [confirmed; 2]);
    assert_eq!(
        verdict(admin.submit(&second_till, &[]).header("Location")),
        stop
    );

    let lost_receipt = admin.submit(&admin.visit(&b).form("/redeem"), &[]);
    let page = admin.visit(&a);
    assert!(page.says(stop) && !page.says("Confirmed"));
    let borrowed = format!(
        "{a}&{}",
        lost_receipt.header("Location").split_once('&').unwrap().1
    );
    assert_eq!(verdict(&borrowed), stop);
}
