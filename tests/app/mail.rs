//! Mail, through a real SMTP server on loopback.

use crate::support::*;

fn site() -> (TestApp, Inbox) {
    let inbox = Inbox::open();
    (TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]), inbox)
}

#[test]
fn a_confirmed_address_gets_a_reset_link_that_works_once_and_expires() {
    let (app, inbox) = site();
    let (mei, guest) = (app.diner("mei"), app.guest());
    let set = |address| {
        mei.post(
            "/settings/email",
            &[("email", address), ("password", PASSWORD)],
        )
        .status
    };
    assert_eq!(
        ["a@example.com\r\nBcc: b@example.com", "Mei@Example.com"].map(set),
        [422, 303]
    );
    mei.press(&inbox.next().path, "This is my address");

    let ask = |address| {
        guest
            .visit(&guest.act("/reset", &[("email", address)]))
            .texts("body")
    };
    assert_eq!(ask("nobody@example.com"), ask("mei@example.com"));
    let letter = inbox.next();
    assert_eq!(letter.to, "mei@example.com");
    guest.act(&letter.path, &[("password", "a brand new password")]);
    assert_eq!(
        [guest.get("/settings"), guest.get(&letter.path)].map(|page| page.status),
        [200, 403]
    );

    ask("mei@example.com");
    let late = inbox.next();
    app.shift_clock(3601);
    assert_eq!(guest.get(&late.path).status, 403);
}

#[test]
fn a_winner_who_gave_an_address_is_told_and_then_reminded() {
    let (app, inbox) = site();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[], &[("prize_name", "火锅 <b>\"Bcc: x\"</b> 🥟")]);
    assert!(mei.press(&lottery, "Enter").says("Email me if I win"));
    let ask = |password| {
        mei.post(
            &format!("{lottery}/mail"),
            &[
                ("wants_mail", "on"),
                ("email", "mei@example.com"),
                ("password", password),
            ],
        )
        .status
    };
    assert_eq!(["a borrowed session", PASSWORD].map(ask), [422, 303]);
    mei.press(&inbox.next().path, "This is my address");

    let before_the_reveal = std::time::Instant::now();
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let news = inbox.next();
    assert!(
        before_the_reveal.elapsed().as_secs() >= 6,
        "the room must know first"
    );
    assert_eq!(
        (news.subject.as_str(), news.path),
        ("You won: 火锅 <b>\"Bcc: x\"</b> 🥟", lottery)
    );
    app.shift_clock(13 * DAY + 60);
    assert!(inbox.next().subject.starts_with("Your prize is waiting"));
}

fn set_address(diner: &Visitor, address: &str) {
    diner.act(
        "/settings/email",
        &[("email", address), ("password", PASSWORD)],
    );
}

#[test]
fn correcting_a_mistyped_address_retires_its_link_and_the_new_one_shows_as_pending() {
    let (app, inbox) = site();
    let (mei, lottery) = (app.diner("mei"), app.admin().publish(&[1], &[]));
    mei.enter(&lottery);
    set_address(&mei, "mie@example.com");
    let mistyped = inbox.next();
    set_address(&mei, "ｍｅｉ＠example。com");
    let refusal = app.guest().post(&mistyped.path, &[]);
    assert_eq!(
        (refusal.status, refusal.values("main .primary", "href")),
        (403, vec!["/settings".to_owned()])
    );

    let is_pending = || {
        ["/settings", &lottery]
            .map(|path| mei.visit(path).says("mei@example.com is not confirmed yet"))
    };
    assert_eq!(is_pending(), [true, true]);
    mei.press(&inbox.next().path, "This is my address");
    assert_eq!(is_pending(), [false, false]);
}

#[test]
fn a_mailed_reset_retires_the_last_one_and_no_other_kind_of_link() {
    let (app, inbox) = site();
    app.run(&[
        "import",
        "diners",
        &app.file("diners.csv", "handle,email\nmei,mei@example.com"),
    ]);
    let sheet = app.run(&["diner", "links"]);
    let (_, token) = sheet
        .trim_end_matches([',', '\r', '\n'])
        .rsplit_once('/')
        .unwrap();
    let invitation = format!("/reset/{token}");
    let admins = app
        .admin()
        .press("/admin/diners/mei", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");
    let [first, second] = [(); 2].map(|()| {
        app.guest().act("/reset", &[("email", "mei@example.com")]);
        inbox.next().path
    });
    assert_eq!(
        [invitation, admins, first, second].map(|link| app.guest().get(&link).status),
        [200, 200, 403, 200]
    );
}

#[test]
fn no_letter_goes_to_a_winner_who_said_no_or_whose_lottery_was_cancelled_meanwhile() {
    let mut inbox = Inbox::closed();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.load("mei tom ana", "");
    app.sql("UPDATE diners SET email = CONCAT(handle, '@example.com')");
    let admin = app.admin();
    let [cancelled, ..] =
        [("mei", Some("on")), ("tom", Some("")), ("ana", None)].map(|(handle, choice)| {
            let (diner, lottery) = (app.sign_in(handle), admin.publish(&[1], &[]));
            diner.enter(&lottery);
            choice.map(|choice| diner.act(&format!("{lottery}/mail"), &[("wants_mail", choice)]));
            ["close", "draw"]
                .iter()
                .for_each(|step| admin.step(&lottery, step, &[]));
            lottery
        });
    wait_for("Mei's letter to fail", || {
        app.server.process.log().contains("(mail_winner) failed")
    });
    admin.step(&cancelled, "cancel", &[("reason", "Flood")]);

    inbox.start();
    app.shift_clock(13 * DAY + 60);
    wait_for("every job to end", || app.count("jobs") == 0);
    assert_eq!(inbox.next().to, "ana@example.com");
    assert!(inbox.is_empty());
}
