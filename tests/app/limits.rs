use std::cell::Cell;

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
    let refusal = (0..2000)
        .map(|_| request())
        .find(|page| page.status == 429)
        .unwrap();
    assert!(
        refusal.header("Retry-After").parse::<u32>().unwrap() > 0 && refusal.says("Try again in")
    );
}

fn guess(guest: &Visitor, password: &str) -> Page {
    guest.post("/signin", &[("handle", "mei"), ("password", password)])
}

#[test]
fn a_crowd_past_the_allowance_is_given_turns_and_an_admin_can_make_room() {
    let app = limited(&[]);
    let (admin, guest) = (app.admin(), app.guest());
    let answers: Vec<_> = (0..1700).map(|_| guest.post("/signup", &[])).collect();
    assert!(answers[..1500].iter().all(|page| page.status == 422));
    let waits: Vec<u64> = answers
        .iter()
        .filter_map(|page| page.header("Retry-After").parse().ok())
        .collect();
    assert!(
        waits.is_sorted() && waits[waits.len() - 1] > waits.len() as u64 / 2,
        "{waits:?}"
    );
    admin.act("/admin/site/access", &[("room", "large")]);
    assert!((0..1600).all(|_| guest.post("/signup", &[]).status == 422));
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
    assert!(app.server.process.peak_megabytes() < 200);
}

#[test]
fn a_stranger_guessing_is_stopped_and_locks_nobody_out() {
    let app = limited(&[("POTLUCK_TRUSTED_PROXIES", "127.0.0.1")]);
    app.diner("mei");
    let stranger = behind_proxy(&app, "192.0.2.1");
    exhaust(|| guess(&stranger, "a wrong guess"));
    assert_eq!(
        guess(&behind_proxy(&app, "192.0.2.77, 192.0.2.1"), PASSWORD).status,
        429
    );
    assert_eq!(
        guess(&behind_proxy(&app, "192.0.2.2"), PASSWORD).status,
        303
    );
}

#[test]
fn a_forwarded_address_is_believed_only_from_a_named_proxy() {
    let app = limited(&[]);
    let stranger = behind_proxy(&app, "192.0.2.1");
    exhaust(|| guess(&stranger, "a wrong guess"));
    assert_eq!(
        guess(&behind_proxy(&app, "192.0.2.2"), PASSWORD).status,
        429
    );
}

#[test]
fn each_kind_of_act_has_a_limit_and_it_falls_on_one_account() {
    let app = limited(&[]);
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    exhaust(|| mei.post("/diners/tom/follow", &[]));
    exhaust(|| mei.post("/lotteries/1/enter", &[]));
    exhaust(|| mei.post("/notes/1/like", &[]));
    let replies = format!("{}/replies", mei.write("Lunch", &[]));
    exhaust(|| mei.post(&replies, &[("body", "Me")]));
    exhaust(|| mei.get("/signup/handle?q=Mei"));
    exhaust(|| mei.upload("/settings/avatar", b"no picture"));
    exhaust(|| mei.get("/diners?q=tom"));
    exhaust(|| tom.get("/places?q=tea"));
    exhaust(|| mei.post("/reset", &[]));
    exhaust(|| mei.post("/signup", &[]));
    exhaust(|| mei.post("/settings/privacy", &[]));
    tom.act("/diners/mei/follow", &[]);

    let admin = app.admin();
    exhaust(|| admin.get("/search?q=tea"));
    exhaust(|| admin.get("/redeem?code=guess"));
}

#[test]
fn signing_in_is_limited_by_address_and_by_account_as_well_as_by_the_pair() {
    let app = limited(&[("POTLUCK_TRUSTED_PROXIES", "127.0.0.1")]);
    app.load("mei tom", "");
    let (known_browser, tries) = (app.sign_in("mei"), Cell::new(0));
    known_browser.act("/signout", &[]);
    let fresh_number = || tries.replace(tries.get() + 1);

    exhaust(|| {
        guess(
            &behind_proxy(&app, &format!("2001:db8:{:x}::1", fresh_number())),
            "a wrong guess",
        )
    });
    assert_eq!(guess(&known_browser, PASSWORD).status, 303);

    let one_address = behind_proxy(&app, "192.0.2.9");
    // A try that another limit refuses still counts against the address, and costs no hash.
    at_once(4, |_| {
        (0..450).for_each(|_| drop(guess(&one_address, "a wrong guess")))
    });
    exhaust(|| {
        one_address.post(
            "/signin",
            &[("handle", &format!("nobody{}", fresh_number()))],
        )
    });
    app.sign_in("tom");
}

#[test]
fn mail_is_limited_by_recipient_whoever_asks_for_it() {
    let inbox = Inbox::open();
    let app = limited(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let fields = [("email", "victim@example.com"), ("password", PASSWORD)];
    let statuses = numbered("fan", 4)
        .into_iter()
        .map(|handle| app.diner(&handle).post("/settings/email", &fields).status);
    assert_eq!(
        statuses.into_iter().collect::<Vec<_>>(),
        [303, 303, 303, 429]
    );
    let (relative, named) = (app.guest(), [("handle", "niece"), ("name", "Niece")]);
    let joined = relative.post("/signup", &[&fields[..], &named].concat());
    assert!(
        relative
            .follow_redirect(&joined)
            .notice()
            .contains("Add it in Settings later")
    );
    let refusal = app.guest().post("/reset", &fields);
    assert!(refusal.status == 429 && refusal.says("20 minutes") && !refusal.says("on its way"));
}

#[test]
fn a_huge_form_is_refused() {
    let app = TestApp::start();
    let page = app
        .diner("mei")
        .post("/settings/profile", &[("bio", &"x".repeat(66_000))]);
    assert!(page.status == 413 && page.says("64 KB"));
}

#[test]
fn a_huge_url_is_refused_and_a_long_search_is_cut_short() {
    let app = TestApp::start();
    let search = |words| {
        app.guest()
            .get(&format!("/places?q={}", "a+".repeat(words)))
    };
    assert_eq!(search(30_000).status, 414);
    assert_eq!(search(3000).values("[name=q]", "value")[0].len(), 254);
}

#[test]
fn no_secret_reaches_the_log() {
    let app = TestApp::with(&[("RUST_LOG", "trace")]);
    let admin = app.admin();
    let link = admin
        .press("/admin/diners/chef", "Make a reset link")
        .texts("#reset-link")[0]
        .replace(&app.server.origin, "");
    let (csrf, lottery) = (admin.csrf(), admin.publish(&[1], &[]));
    admin.visit(&format!("{lottery}?code=opensesame"));
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    admin.act(&link, &[("password", PASSWORD)]);
    let (log, proof) = (app.server.process.log(), app.verify(&lottery));
    assert!(log.contains("/reset/{token}"));
    for secret in [
        PASSWORD,
        &link,
        &csrf,
        "opensesame",
        "$argon2",
        proof["chance"]["secret"].as_str().unwrap(),
    ] {
        assert!(!log.contains(secret), "{secret}");
    }
}
