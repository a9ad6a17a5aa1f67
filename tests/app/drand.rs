//! A mock relay on loopback, which serves a real beacon of the League of Entropy's drand network.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::*;

const ROUND_1000: &str = "b44679b9a59af2ec876b1a6b1ad52ea9b1615fc3982b19576350f93447cb1125e342b73a8dd2bacbe47e4b6b63ed5e39";
const ROUND_123: &str = "b75c69d0b72a5d906e854e808ba7e2accb1542ac355ae486d591aa9d43765482e26cd02df835d3546d23c4b13e0dfc92";
/// A minute before round 1000.
const CLOSE: &str = "2023-08-23T15:58:24";

fn set_clock(app: &TestApp, seconds_after_close: i64) {
    let close: jiff::Timestamp = format!("{CLOSE}Z").parse().unwrap();
    app.shift_clock(close.as_second() + seconds_after_close - jiff::Timestamp::now().as_second());
}

fn start_relay(app: &TestApp, signature: &'static str) {
    let listener = TcpListener::bind(
        app.setting("POTLUCK_DRAND_URL")
            .trim_start_matches("http://"),
    )
    .unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let request: String = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            let status = if request.contains("c84e971/public/1000 ") {
                "200 OK"
            } else {
                "404 Not Found"
            };
            let _ = write!(
                stream,
                "HTTP/1.0 {status}\r\n\r\n{{\"round\": 1000, \"signature\": \"{signature}\"}}"
            );
        }
    });
}

fn entered(app: &TestApp, auto_draw: &str) -> (Visitor, String) {
    set_clock(app, -600);
    let admin = app.admin();
    let lottery = admin.publish(
        &[1],
        &[
            ("closes_at", CLOSE),
            ("chance", "drand"),
            ("auto_draw", auto_draw),
        ],
    );
    app.diner("mei").enter(&lottery);
    (admin, lottery)
}

#[test]
fn the_draw_waits_for_its_round_and_for_the_relay() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, "on");
    assert_eq!(
        admin.post(&format!("/admin{lottery}/close"), &[]).status,
        409
    );
    for (seconds, reason) in [(2, "not public yet"), (70, "can't be reached")] {
        set_clock(&app, seconds);
        assert!(
            admin
                .post(&format!("/admin{lottery}/draw"), &[])
                .says(reason)
        );
    }
    start_relay(&app, ROUND_1000);
    wait_for("the draw", || admin.visit(&lottery).winners() == ["mei"]);
    assert_eq!(app.verify(&lottery)["chance"]["signature"], ROUND_1000);
    crate::proofs::assert_recipe_agrees(&app, &lottery);
    assert!(!admin.visit(&lottery).says("fixed after"));
}

#[test]
fn a_lying_relay_is_not_believed_and_an_admin_may_paste_the_signature() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, "");
    start_relay(&app, ROUND_123);
    set_clock(&app, 70);
    let draw = |signature| {
        admin
            .post(
                &format!("/admin{lottery}/draw"),
                &[("signature", signature)],
            )
            .status
    };
    assert_eq!(
        ["", ROUND_123, "zz", ROUND_1000].map(draw),
        [409, 422, 422, 303]
    );
    assert!(admin.visit(&lottery).says("fixed after the random number"));

    let [rules, entrants, proof] = ["rules.json", "entrants.txt", "proof.json"]
        .map(|name| admin.visit(&format!("{lottery}/{name}")).body);
    let digest = |text: &str| hex::encode(<sha2::Sha256 as sha2::Digest>::digest(text));
    app.file("entrants.txt", entrants);
    for (honest, forged, complaint) in [
        (ROUND_1000, ROUND_123, "not drand's"),
        (": 1000", ": 123", "round does not follow"),
        ("52db9b", "000000", "another drand chain"),
    ] {
        let forged_rules = rules.replace(honest, forged);
        app.file(
            "proof.json",
            proof
                .replace(honest, forged)
                .replace(&digest(&rules), &digest(&forged_rules)),
        );
        app.file("rules.json", forged_rules);
        assert!(
            app.fail(&["verify", app.path("").to_str().unwrap()])
                .contains(complaint),
            "{complaint}"
        );
    }
}
