//! Two-step sign-in, with `oathtool` for the app.

use std::process::Command;

use crate::support::*;

const PAGE: &str = "/settings/two-step";
pub const CODES: &str = "#recovery-codes code";

/// What an app shows this many seconds from now.
pub fn code(key: &str, ahead: i64) -> String {
    let time = format!("--now=@{}", jiff::Timestamp::now().as_second() + ahead);
    let shown = Command::new("oathtool")
        .args(["--totp", "--base32", &time, key])
        .output()
        .expect("run scripts/test");
    String::from_utf8(shown.stdout).unwrap().trim().to_owned()
}

/// Gives the key, and the recovery codes.
pub fn turn_on(diner: &Visitor) -> (String, Vec<String>) {
    let key = diner.visit(PAGE).texts("#key").remove(0);
    let answer = diner.post(PAGE, &[("code", &code(&key, 0)), ("password", PASSWORD)]);
    (key, diner.follow_redirect(&answer).texts(CODES))
}

/// The status of the second step, after the right password.
fn answer_to(app: &TestApp, code: &str) -> u16 {
    let browser = app.sign_in("mei");
    assert_eq!(browser.get("/settings").status, 303);
    let status = browser.post("/signin/code", &[("code", code)]).status;
    assert_eq!(browser.get("/settings").status == 200, status == 303);
    status
}

#[test]
fn a_code_is_asked_for_and_works_once_as_does_a_recovery_code() {
    let app = TestApp::start();
    let (mei, elsewhere) = (app.diner("mei"), app.sign_in("mei"));
    let (key, recovery) = turn_on(&mei);
    assert_eq!(recovery.len(), 10);
    assert_eq!(elsewhere.get("/settings").status, 303);

    app.shift_clock(300);
    let (fresh, stale) = (code(&key, 300), code(&key, 150));
    let tries = [
        "",
        &stale,
        &fresh,
        &fresh,
        &recovery[0].to_uppercase(),
        &recovery[0],
    ];
    assert_eq!(
        tries.map(|code| answer_to(&app, code)),
        [422, 422, 303, 422, 303, 422]
    );
    assert!(mei.visit(PAGE).says("Unused recovery codes: 9"));
    assert!(!mei.visit("/settings/my-data.json").body.contains(&key));
}

#[test]
fn a_password_reset_does_not_skip_the_code() {
    let app = TestApp::start();
    let (_, recovery) = turn_on(&app.diner("mei"));
    let link = app
        .admin()
        .press("/admin/diners/mei", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");
    let browser = app.guest();
    assert!(
        browser
            .act(&link, &[("password", "a brand new password")])
            .starts_with("/signin/code")
    );
    assert_eq!(browser.get("/settings").status, 303);
    browser.act("/signin/code", &[("code", &recovery[0])]);
    browser.visit("/settings");
}

#[test]
fn a_half_finished_sign_in_ends_after_ten_minutes_or_with_the_password() {
    let app = TestApp::start();
    let (_, recovery) = turn_on(&app.diner("mei"));
    let finish = |browser: &Visitor| {
        browser
            .post("/signin/code", &[("code", &recovery[0])])
            .status
    };
    let before_change = app.sign_in("mei");
    app.run(&["diner", "password", "mei"]);
    assert_eq!([finish(&before_change), finish(&app.guest())], [403; 2]);
    let slow = app.sign_in("mei");
    app.shift_clock(601);
    assert_eq!(finish(&slow), 403);
}

#[test]
fn guesses_are_limited_across_browsers_and_a_command_lets_the_locked_out_back_in() {
    let app = TestApp::start();
    let (_, recovery) = turn_on(&app.diner("mei"));
    assert_eq!([(); 5].map(|()| answer_to(&app, "000000x")), [422; 5]);
    assert_eq!(answer_to(&app, &recovery[0]), 429);
    app.shift_clock(31);
    assert_eq!(answer_to(&app, &recovery[0]), 303);

    app.run(&["diner", "two-step-off", "mei"]);
    app.sign_in("mei").visit("/settings");
    assert!(app.admin().visit("/admin/audit").says("off by command"));
}

#[test]
fn the_site_can_require_it_of_admins_and_managers() {
    let app = TestApp::start();
    app.load("lin mei", "");
    let (admin, lin) = (app.admin(), app.sign_in("lin"));
    admin.open_place("orchard", "lin", &[]);
    let require = || {
        admin
            .post("/admin/site/two-step", &[("required", "on")])
            .status
    };
    assert_eq!(require(), 403, "it would lock the admin out");
    turn_on(&admin);
    assert_eq!(require(), 303);

    let powers = || {
        [
            lin.get("/admin/places/orchard").status,
            lin.post("/notes", &[("body", "Soup"), ("as", "orchard")])
                .status,
        ]
    };
    assert!(
        lin.get("/admin/places/orchard")
            .says("first set up two-step")
    );
    assert!(powers().iter().all(|status| *status >= 400));
    turn_on(&lin);
    assert_eq!(powers(), [200, 303]);
    app.sign_in("mei").visit("/settings");
}

#[test]
fn new_recovery_codes_outlast_a_reload_for_a_while_and_can_be_saved() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let (_, codes) = turn_on(&mei);
    let file = format!("{PAGE}/recovery-codes.txt");
    assert_eq!(mei.visit(PAGE).texts(CODES), codes);
    assert!(mei.visit(&file).body.contains(&codes.join("\n")));
    app.shift_clock(901);
    assert!(mei.visit(PAGE).texts(CODES).is_empty() && mei.get(&file).status == 404);
}
