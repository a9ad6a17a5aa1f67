//! A group's quarter, planned and drawn in a browser.

use serde_json::json;
use thirtyfour::Key;

use crate::support::chromium::Chromium;
use crate::support::*;

fn screen(app: &TestApp) -> Chromium {
    let screen = Chromium::open(&app.server.origin, true);
    screen.devtools(
        "Emulation.setDeviceMetricsOverride",
        json!({"width": 1280, "height": 720, "deviceScaleFactor": 1, "mobile": false}),
    );
    screen.sign_in("ana");
    screen
}

fn winners_on(screen: &Chromium) -> serde_json::Value {
    screen.eval(
        "document.getAnimations().forEach((animation) => animation.finish());
         return [...document.querySelectorAll('[data-winner]')].map((winner) => winner.dataset.winner)",
    )
}

#[test]
fn a_quarter_is_planned_changed_and_drawn_from_two_screens() {
    let app = TestApp::start();
    app.load("ana mei tom lin", "");
    let admin = app.admin();
    for (place, zone) in [
        ("orchard", "Asia/Singapore"),
        ("changi", "Asia/Singapore"),
        ("soho", "Europe/London"),
    ] {
        admin.open_place(place, "ana", &[("time_zone", zone)]);
    }
    let plan = [
        ("host", "orchard"),
        ("time_zone", ""),
        ("closes_at", "2099-01-02T20:00"),
    ];
    let first = app.sign_in("ana").publish(&[1, 2], &plan);

    let laptop = screen(&app);
    laptop.visit(&format!("/admin{first}"));
    laptop.press("Repeat weekly", "Also at");
    laptop.fill("How many weeks", "13");
    laptop.fill("changi", " ");
    laptop.fill("soho", " ");
    laptop.press("See the dates", "3 Apr 2099, 20:00 (London time)");
    laptop.press("Publish the ticked ones", "39 more lotteries are published");

    // Each week has three, after the first: this is Orchard's of 6 February.
    laptop.visit("/admin/lotteries/14");
    laptop.press("Change this and later weeks", "Up to and including");
    laptop.fill("Prize 1", "Roast duck");
    laptop.fill(
        "Up to and including",
        &Key::Down.value().to_string().repeat(4),
    );
    laptop.press("Publish the change", "12 lotteries are changed");
    let guest = app.guest();
    let changed = (41..=52).map(|id| guest.visit(&format!("/lotteries/{id}/rules.json")).body);
    assert!(
        changed
            .into_iter()
            .all(|rules| rules.contains("Roast duck") && rules.contains("2099-02-"))
    );
    assert!(!guest.visit("/lotteries").says("Cancelled"));

    for handle in ["mei", "tom", "lin"] {
        app.sign_in(handle).enter(&first);
    }
    admin.step(&first, "close", &[]);
    let projector = screen(&app);
    for screen in [&laptop, &projector] {
        screen.visit(&format!("/admin{first}/draw"));
    }
    projector.eval(
        "const start = AudioBufferSourceNode.prototype.start;
         window.strokes = 0;
         AudioBufferSourceNode.prototype.start = function (...when) { strokes += 1; start.apply(this, when); }",
    );
    projector.press("Drum roll", "Drum roll");
    projector.eval("window.strokes = 0; document.activeElement.blur()");
    laptop.press("Draw", "Reveal: Dish 1");
    laptop.fill("of the 2 left", "1");
    laptop.begin_new_press();
    laptop.keys(" ");
    wait_for("a drum roll", || {
        projector.eval("return strokes > 40") == json!(true)
    });
    assert_eq!(winners_on(&projector).as_array().unwrap().len(), 1);
    assert_eq!(winners_on(&laptop), winners_on(&projector));

    for next in [
        "Reveal: Dish 0",
        "All winners",
        "See the proof of this draw",
    ] {
        winners_on(&projector);
        projector.begin_new_press();
        projector.keys(" ");
        laptop.sees(next);
        projector.sees(next);
    }
    winners_on(&projector);
    assert_eq!(winners_on(&laptop).as_array().unwrap().len(), 3);
    app.verify(&first);
}
