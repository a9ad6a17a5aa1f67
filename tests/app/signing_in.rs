//! Getting in with what one remembers.

use crate::support::*;

const OTHER_PASSWORD: &str = "another long password";

fn try_sign_in(app: &TestApp, login: &str, password: &str) -> Page {
    app.guest()
        .post("/signin", &[("handle", login), ("password", password)])
}

#[test]
fn a_confirmed_address_signs_in_and_every_failure_reads_the_same() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let mei = app.guest();
    mei.act(
        "/signup",
        &[
            ("name", "Mei"),
            ("handle", "mei"),
            ("password", PASSWORD),
            ("email", "mei@example.com"),
        ],
    );
    let unconfirmed = try_sign_in(&app, "mei@example.com", PASSWORD).texts(".problem");
    mei.press(&inbox.next().path, "This is my address");
    app.sign_in(" Mei@Example.com ").visit("/settings");
    for login in [
        "mei",
        "mei@example.com",
        "nobody",
        "nobody@example.com",
        "?",
    ] {
        let page = try_sign_in(&app, login, OTHER_PASSWORD);
        assert_eq!(
            (page.status, &page.texts(".problem")),
            (422, &unconfirmed),
            "{login}"
        );
    }
}

#[test]
fn a_shared_address_opens_the_account_whose_password_fits_and_asks_if_several_do() {
    let app = TestApp::start();
    app.load("mei tom ana", "");
    let change = [("password", PASSWORD), ("new_password", OTHER_PASSWORD)];
    app.sign_in("tom").act("/settings/password", &change);
    app.sql("UPDATE diners SET email = 'ana@intranet'  WHERE id = 3");
    app.sign_in("ana@intranet");
    app.sql("UPDATE diners SET email = 'home@example.com'");
    let tom = app.guest();
    tom.act(
        "/signin",
        &[("handle", "home@example.com"), ("password", OTHER_PASSWORD)],
    );
    assert_eq!(tom.visit("/settings").values("#name", "value"), ["tom"]);
    assert!(try_sign_in(&app, "home@example.com", PASSWORD).says("Give your username instead"));
}

#[test]
fn guesses_by_handle_and_by_address_share_one_allowance() {
    let app = TestApp::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    app.load("mei", "");
    app.sql("UPDATE diners SET email = 'mei@example.com'");
    wait_for("the limit", || {
        try_sign_in(&app, "mei", OTHER_PASSWORD).status == 429
    });
    // One more try may have come free meanwhile.
    assert!((0..2).any(|_| try_sign_in(&app, "mei@example.com", OTHER_PASSWORD).status == 429));
}

#[test]
fn sign_up_suggests_a_free_handle_and_explains_a_refused_phone_number() {
    let app = TestApp::start();
    let suggested = || {
        app.guest()
            .visit("/signup/handle?q=%E7%8E%8B%E8%8A%B3")
            .body
    };
    assert_eq!(suggested(), "wang_fang");
    app.diner("wang_fang");
    let next = suggested();
    assert!(next.starts_with("wang_fang"));
    app.diner(&next);
    let page = app.guest().post(
        "/signup",
        &[
            ("name", "Tom"),
            ("handle", "138 0013 8000"),
            ("password", PASSWORD),
        ],
    );
    assert!(page.says("can't be a phone number") && page.says("tom is free"));
}
