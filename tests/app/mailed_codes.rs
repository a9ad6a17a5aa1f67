//! Getting in with six digits, and what keeps a guesser out.

use crate::support::*;
use crate::two_step;

const CODE: &str = "/signin/mail/code";
const ACCOUNT: &str = "/signin/mail/account";

pub fn with_mail() -> (TestApp, Inbox) {
    let inbox = Inbox::open();
    (TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]), inbox)
}

/// Gives each the address `{handle}@example.com`.
fn load_with_addresses(app: &TestApp, handles: &str) {
    app.load(handles, "");
    app.sql("UPDATE diners SET email = CONCAT(handle, '@example.com')");
}

/// Gives the code.
#[track_caller]
pub fn ask(browser: &Visitor, inbox: &Inbox, address: &str, more: Fields) -> String {
    assert_eq!(
        browser.act("/signin/mail", &[&[("email", address)], more].concat()),
        CODE
    );
    inbox.code_for(address)
}

#[track_caller]
pub fn join(app: &TestApp, inbox: &Inbox, address: &str, name: &str) -> Visitor {
    let browser = app.guest();
    browser.act(
        CODE,
        &[("code", &ask(&browser, inbox, address, &[("name", name)]))],
    );
    browser
}

fn give(browser: &Visitor, code: &str) -> u16 {
    browser.post(CODE, &[("code", code)]).status
}

fn is_signed_in(browser: &Visitor) -> bool {
    browser.get("/settings").status == 200
}

#[test]
fn a_code_works_once_for_ten_minutes_and_only_in_the_browser_that_asked() {
    let (app, inbox) = with_mail();
    load_with_addresses(&app, "mei");
    let (phone, other) = (app.guest(), app.guest());
    let code = ask(&phone, &inbox, "mei@example.com", &[("next", "/lotteries")]);
    let copy = phone.twin();
    assert_eq!(give(&other, &code), 422);
    let answer = phone.post(CODE, &[("code", &format!("{} {}", &code[..3], &code[3..]))]);
    assert_eq!(answer.header("Location"), "/lotteries");
    assert_eq!(
        phone.follow_redirect(&answer).notice(),
        "You are signed in as mei (@mei)."
    );
    assert_eq!(give(&copy, &code), 422);

    let code = ask(&other, &inbox, "mei@example.com", &[]);
    app.shift_clock(601);
    assert_eq!(give(&other, &code), 422);
    assert!(other.visit(CODE).says("has run out"));
}

#[test]
fn a_code_is_stored_and_logged_nowhere() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[
        ("POTLUCK_SMTP_URL", &inbox.url()),
        ("RUST_LOG", "potluck=trace"),
    ]);
    let code = ask(&app.guest(), &inbox, "emma@example.com", &[]);
    wait_for("the job to end", || app.count("jobs") == 0);
    app.run(&["backup", &app.file("backup", "")]);
    let whole = regex::Regex::new(&format!(r"[^\w.]{code}\W")).unwrap();
    assert!(!whole.is_match(&crate::backups::text_of(&app.path("backup"))));
    assert!(!whole.is_match(&app.server.process.log()));
}

#[test]
fn a_letter_that_fails_is_shown_to_no_admin_and_given_up_with_its_code() {
    let mut inbox = Inbox::closed();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.guest()
        .act("/signin/mail", &[("email", "emma@example.com")]);
    wait_for("a failed try", || {
        app.server.process.log().contains("(mail_code) failed")
    });
    app.shift_clock(601);
    inbox.start();
    wait_for("the job to end", || {
        app.count("jobs") + app.count("mailed_codes") == 0
    });
    assert!(inbox.is_empty() && app.count("mail_failures") == 0);
}

#[test]
fn five_wrong_tries_end_a_code_and_ten_an_addresss_day_on_every_server_but_for_its_own_browser() {
    let (app, inbox) = with_mail();
    load_with_addresses(&app, "mei");
    let (own, second) = (app.sign_in("mei"), app.second_server());
    own.act("/signout", &[]);
    let late = app.guest();
    let its_code = ask(&late, &inbox, "mei+2@example.com", &[]);
    for stranger in [app.guest(), Visitor::new(&second.origin)] {
        let code = ask(&stranger, &inbox, "mei@example.com", &[]);
        assert_eq!(
            ["x", "x", "x", "x", "x", &code].map(|code| give(&stranger, code)),
            [422; 6]
        );
    }
    let refusal = late.post(CODE, &[("code", &its_code)]);
    assert!(refusal.status == 429 && refusal.says("24 hours"));
    assert_eq!(give(&own, &ask(&own, &inbox, "mei@example.com", &[])), 303);
    app.sign_in("mei").visit("/settings");
    app.shift_clock(DAY + 1);
    assert_eq!(
        give(&late, &ask(&late, &inbox, "mei@example.com", &[])),
        303
    );
}

#[test]
fn guessing_at_many_addresses_spends_the_sites_budget() {
    let (app, inbox) = with_mail();
    let guesser = app.guest();
    ask(&guesser, &inbox, "a@example.com", &[]);
    give(&guesser, "x");
    app.sql("UPDATE wrong_tries SET tries = 249 WHERE allowance = 'site'");
    ask(&guesser, &inbox, "b@example.com", &[]);
    assert_eq!(give(&guesser, "x"), 422);
    assert_eq!(
        guesser
            .post("/signin/mail", &[("email", "c@example.com")])
            .status,
        429
    );
    assert!(
        app.server
            .process
            .log()
            .contains("250 mailed codes were wrong")
    );
}

#[test]
fn letters_are_limited_by_mailbox_and_a_known_address_is_answered_like_any_other() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[
        ("POTLUCK_SMTP_URL", &inbox.url()),
        ("POTLUCK_RATE_LIMITS", "on"),
    ]);
    load_with_addresses(&app, "mei");
    let answers = ["mei", "tom"].map(|name| {
        let guest = app.guest();
        let statuses = [1, 2, 3, 4, 5, 6].map(|tag| {
            guest
                .post(
                    "/signin/mail",
                    &[(
                        "email",
                        &format!("{name}+{tag}@example.com").replace("+5", ""),
                    )],
                )
                .status
        });
        (
            statuses,
            guest.visit(CODE).texts("main").concat().replace(name, ""),
        )
    });
    assert_eq!(answers[0].0, [303, 303, 303, 303, 303, 429]);
    assert_eq!(answers[0], answers[1]);
}

#[test]
fn a_code_skips_no_second_step_suspension_or_closed_sign_ups() {
    let (app, inbox) = with_mail();
    load_with_addresses(&app, "mei tom");
    let (admin, (_, recovery)) = (app.admin(), two_step::turn_on(&app.sign_in("mei")));
    let mei = join(&app, &inbox, "mei@example.com", "");
    assert!(!is_signed_in(&mei));
    mei.act("/signin/code", &[("code", &recovery[0])]);
    assert!(is_signed_in(&mei));

    admin.act("/admin/diners/tom/suspend", &[("reason", "Spam")]);
    let (tom, emma) = (app.guest(), app.guest());
    assert_eq!(
        give(
            &tom,
            &ask(&tom, &inbox, "tom@example.com", &[("name", "Tom")])
        ),
        403
    );
    let code = ask(&emma, &inbox, "emma@example.com", &[("name", "Emma")]);
    admin.act("/admin/sign-ups", &[]);
    assert_eq!(give(&emma, &code), 403);
    emma.act("/signin/mail", &[("email", "emma@example.com")]);
    wait_for("the job to end", || app.count("jobs") == 0);
    assert!(inbox.is_empty() && app.count("diners") == 3);
}

#[test]
fn a_manager_needs_more_than_a_code_and_is_led_to_a_password() {
    let (app, inbox) = with_mail();
    join(&app, &inbox, "lin@example.com", "Lin");
    app.admin().open_place("orchard", "lin", &[]);
    let lin = join(&app, &inbox, "lin@example.com", "");
    assert!(!is_signed_in(&lin));
    lin.act(&inbox.next().path, &[("password", PASSWORD)]);
    let phone = app.guest();
    assert_eq!(
        give(&phone, &ask(&phone, &inbox, "lin@example.com", &[])),
        403
    );
    two_step::turn_on(&lin);
    let code = ask(&phone, &inbox, "lin@example.com", &[]);
    assert!(
        phone
            .act(CODE, &[("code", &code)])
            .starts_with("/signin/code")
    );
}

#[test]
fn a_family_is_asked_which_and_a_nameless_newcomer_her_name() {
    let (app, inbox) = with_mail();
    app.load("mei tom ana", "");
    app.sql("UPDATE diners SET email = 'home@example.com' WHERE id < 3");
    let tom = join(&app, &inbox, "home@example.com", "");
    assert_eq!(
        tom.visit(ACCOUNT).values("[name=account]", "value"),
        ["1", "2"]
    );
    assert_eq!(tom.post(ACCOUNT, &[("account", "3")]).status, 422);
    let answer = tom.post(ACCOUNT, &[("account", "2")]);
    assert!(tom.follow_redirect(&answer).notice().contains("@tom"));

    let (hopeful, emma) = (app.guest(), join(&app, &inbox, "e1990@example.com", ""));
    ask(&hopeful, &inbox, "home@example.com", &[]);
    assert_eq!(hopeful.post(ACCOUNT, &[("account", "1")]).status, 403);
    assert_eq!(emma.post(ACCOUNT, &[]).status, 422);
    emma.act(ACCOUNT, &[("name", "王芳")]);
    emma.visit("/diners/wang_fang");
    let change = |handle| emma.post("/settings/handle", &[("handle", handle)]).status;
    assert_eq!(["mei", "fang", "other"].map(change), [422, 303, 409]);
    assert_eq!(
        tom.post("/settings/handle", &[("handle", "thomas")]).status,
        409
    );
}

#[test]
fn with_no_password_a_fresh_code_stands_in_for_one() {
    let (app, inbox) = with_mail();
    let [emma, ben] =
        ["emma", "ben"].map(|name| join(&app, &inbox, &format!("{name}@example.com"), name));
    let fresh = |diner: &Visitor| {
        diner.act("/settings/code", &[]);
        inbox.code_for("")
    };
    let for_signing_in = ask(&emma, &inbox, "thief@example.com", &[]);
    for code in ["", &for_signing_in] {
        assert_eq!(
            emma.post("/settings/delete", &[("password", code)]).status,
            422
        );
    }
    let code = fresh(&emma);
    assert!(
        emma.post("/settings/email", &[("password", &code)])
            .says("only way to sign in")
    );
    emma.act(
        "/settings/email",
        &[("password", &code), ("email", "new@example.com")],
    );
    inbox.next_to("new@");
    assert_eq!(
        emma.post("/settings/delete", &[("password", &code)]).status,
        422
    );
    let added = emma.post(
        "/settings/password",
        &[("password", &fresh(&emma)), ("new_password", PASSWORD)],
    );
    assert!(
        emma.follow_redirect(&added)
            .notice()
            .contains("new@example.com no longer works")
    );
    app.sign_in("emma").visit("/settings");

    ben.act("/settings/delete", &[("password", &fresh(&ben))]);
    assert_eq!(app.guest().listed("/diners"), ["emma"]);
}

#[test]
fn a_diner_who_keeps_coming_stays_signed_in_and_a_manager_does_not() {
    let app = TestApp::start();
    app.load("mei lin", "");
    app.admin().open_place("orchard", "lin", &[]);
    let [mei, lin] = ["mei", "lin"].map(|handle| app.sign_in(handle));
    let on_day = |day: i64| {
        app.shift_clock(day * DAY);
        [&mei, &lin].map(is_signed_in)
    };
    assert_eq!(on_day(29), [true, true]);
    for day in [31, 120] {
        assert_eq!(on_day(day), [true, false]);
        let end = jiff::Timestamp::now().as_microsecond() + (day + 89) * DAY * 1_000_000;
        wait_for("the renewal", || {
            app.count(&format!("sessions WHERE expires_at > {end}")) == 1
        });
    }
    assert_eq!(on_day(211), [false, false]);
}

#[test]
fn the_same_form_sent_after_its_code_has_run_out_gets_a_new_one() {
    let (app, inbox) = with_mail();
    let guest = app.guest();
    let form = guest.visit("/signin").form("/signin/mail");
    for _ in 0..2 {
        guest.submit(&form, &[("email", "emma@example.com")]);
        assert_eq!(inbox.next().to, "emma@example.com");
        app.shift_clock(601);
    }
}
