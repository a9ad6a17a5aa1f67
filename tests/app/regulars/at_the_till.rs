//! In real browsers, with codes read from the screens as a camera would.

use super::*;
use crate::support::chromium::Chromium;

#[test]
fn from_the_tills_qr_code_to_a_full_card_and_its_handover() {
    let group = Group::open();
    let origin = &group.app.server.origin;
    group.card(2, &["orchard"]);
    let [tablet, phone] = [768, 360].map(|width| {
        let browser = Chromium::open(origin, true);
        browser.look(width, "dark");
        browser
    });
    let scan_from = |screen: &Chromium| read_qr_code(&screen.screenshot()).replace(origin, "");
    let shown = || tablet.text("document.querySelector('[data-code]').dataset.code");
    tablet.sign_in("sam");
    tablet.visit("/redeem");
    tablet.press("orchard", "Scan to count your visit");

    phone.visit(&scan_from(&tablet));
    phone.press("Count my visit", "Your visit will be counted");
    tablet.sees("This is a new code");
    phone.press("New here", "Pull up a chair");
    for (label, text) in [("Name", "Kim"), ("Username", "kim"), ("Password", PASSWORD)] {
        phone.fill(label, text);
    }
    phone.press("Sign up", "One more visit");

    let yesterdays = shown();
    group.at("03-02 19:00");
    wait_for("a fresh code", || shown() != yesterdays);
    phone.visit(&scan_from(&tablet));
    phone.press("Count my visit", "The card is full");
    phone.press("See your reward", "Show this at the till");

    tablet.visit(&scan_from(&phone));
    tablet.press("Confirm", "Hand it over");
    phone.reload();
    phone.sees("0 / 2");
    assert_eq!(
        phone.eval("return document.querySelectorAll('.qr').length"),
        0
    );
}

#[test]
fn the_tills_screen_shows_no_code_that_may_be_dead() {
    let mut group = Group::open();
    let tablet = Chromium::open(&group.app.server.origin, true);
    tablet.sign_in("sam");
    tablet.visit("/till/orchard");
    group.app.server.process.kill();
    tablet.sees("No connection");
    assert!(!tablet.text("document.body.innerText").contains("Scan"));
    group.app.server.start();
    tablet.sees("Scan to count");
    assert!(
        tablet
            .take_errors()
            .iter()
            .all(|error| error.contains("ERR_CONNECTION"))
    );
    group.app.run(&["diner", "password", "sam"]);
    tablet.sees("signed out");
}
