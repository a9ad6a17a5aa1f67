use crate::support::*;

fn limited(more: Fields) -> TestApp {
    TestApp::with(&[&[("POTLUCK_RATE_LIMITS", "on")], more].concat())
}

fn behind_proxy(app: &TestApp, address: &str) -> Visitor {
    let mut guest = app.guest();
    guest.headers.push(("X-Forwarded-For", address.into()));
    guest
}

/// Repeats a request until it is refused.
#[track_caller]
fn exhaust(request: impl Fn() -> Page) {
    let refusal = (0..2000).map(|_| request()).find(|page| page.status == 429).unwrap();
    assert!(refusal.header("Retry-After").parse::<u32>().unwrap() > 0 && refusal.says("Try again in"));
}

fn guess(guest: &Visitor, password: &str) -> Page {
    guest.post("/signin", &[("handle", "mei"), ("password", password)])
}

#[test]
fn three_hundred_guests_on_one_wifi_all_sign_up_and_enter() {
    let app = limited(&[]);
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("must_follow", "chef")]);
    at_once(100, |table| {
        for seat in 0..3 {
            assert!(
                app.diner(&format!("guest{table}_{seat}"))
                    .press(&lottery, "Follow chef and enter")
                    .says("Good luck")
            );
        }
    });
    assert_eq!(admin.visit(&lottery).count("entrants"), 300);
}

#[test]
fn a_stranger_guessing_is_stopped_and_locks_nobody_out() {
    let app = limited(&[("POTLUCK_TRUSTED_PROXIES", "127.0.0.1")]);
    app.diner("mei");
    let stranger = behind_proxy(&app, "192.0.2.1");
    exhaust(|| guess(&stranger, "a wrong guess"));
    assert_eq!(guess(&behind_proxy(&app, "192.0.2.77, 192.0.2.1"), PASSWORD).status, 429);
    assert_eq!(guess(&behind_proxy(&app, "192.0.2.2"), PASSWORD).status, 303);
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
    let app = limited(&[]);
    let stranger = behind_proxy(&app, "192.0.2.1");
    exhaust(|| guess(&stranger, "a wrong guess"));
    assert_eq!(guess(&behind_proxy(&app, "192.0.2.2"), PASSWORD).status, 429);
}

#[test]
fn each_kind_of_act_has_a_limit_and_it_falls_on_one_account() {
    let app = limited(&[]);
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    exhaust(|| mei.post("/diners/tom/follow", &[]));
    exhaust(|| mei.post("/lotteries/1/enter", &[]));
    exhaust(|| mei.upload("/settings/avatar", b"no picture"));
    exhaust(|| mei.get("/diners?q=tom"));
    exhaust(|| mei.post("/reset", &[]));
    exhaust(|| mei.post("/signup", &[]));
    tom.act("/diners/mei/follow", &[]);
}

#[test]
fn a_huge_form_is_refused() {
    let app = TestApp::start();
    let page = app.diner("mei").post("/settings/profile", &[("bio", &"x".repeat(66_000))]);
    assert!(page.status == 413 && page.says("64 KB"));
}

#[test]
fn no_secret_reaches_the_log() {
    let app = TestApp::with(&[("RUST_LOG", "trace")]);
    let admin = app.admin();
    let link = admin.press("/admin/diners/chef", "Make a reset link").texts("#reset-link")[0]
        .replace(&app.server.origin, "");
    let (csrf, lottery) = (admin.csrf(), admin.publish(&[1], &[]));
    admin.visit(&format!("{lottery}?code=opensesame"));
    ["close", "draw"].iter().for_each(|step| admin.step(&lottery, step, &[]));
    admin.act(&link, &[("password", PASSWORD)]);
    let (log, proof) = (app.server.process.log(), app.verify(&lottery));
    assert!(log.contains("/reset/{token}"));
    for secret in
        [PASSWORD, &link, &csrf, "opensesame", "$argon2", proof["chance"]["secret"].as_str().unwrap()]
    {
        assert!(!log.contains(secret), "{secret}");
    }
}
