//! The script, on a slow and elderly phone.

use serde_json::json;

use crate::support::chromium::Chromium;
use crate::support::*;

/// Takes away what Safari 15.4 lacks, and counts requests.
const OLD_SAFARI: &str = "
    delete Element.prototype.checkVisibility;
    window.FormData = class extends FormData { constructor(form) { super(form); } };
    Object.assign(window, { posts: 0, polls: 0 });
    const realFetch = fetch;
    window.fetch = (url, options) => realFetch(url, options).finally(() => (options?.method ? posts++ : polls++));";

/// Presses the same spot, or the same key, again as soon as the answer to the first press has been shown.
/// The page's own events do it, so that no slow machine can stretch the pause between the two.
const PRESS_TWICE: &str = "
    window.pressTwice = (press) => {
        new MutationObserver((_, observer) => {
            observer.disconnect();
            setTimeout(() => { press(); window.isPressedTwice = true; });
        }).observe(document.getElementById('notice'), { childList: true });
        window.isPressedTwice = false;
        press();
    };
    window.tap = (selector) => {
        const box = document.querySelector(selector).getBoundingClientRect();
        const at = { clientX: box.x + box.width / 2, clientY: box.y + box.height / 2, detail: 1, bubbles: true, cancelable: true };
        return () => document.elementFromPoint(at.clientX, at.clientY).dispatchEvent(new MouseEvent('click', at));
    };";

fn phone(app: &TestApp, handle: &str) -> Chromium {
    let phone = Chromium::open(&app.server.origin, true);
    phone.look(360, "light");
    phone.before_each_page(OLD_SAFARI);
    phone.before_each_page(PRESS_TWICE);
    phone.sign_in(handle);
    phone
}

#[track_caller]
fn assert_posts_once(phone: &Chromium, press: &str) {
    phone.eval(&format!("posts = 0; pressTwice({press})"));
    wait_for("both presses", || {
        phone.eval("return isPressedTwice && !document.querySelector('[aria-busy]')") == true
    });
    assert_eq!(phone.eval("return posts"), 1, "{press}");
}

fn wait_for_polls(phone: &Chromium) {
    phone.eval("polls = 0");
    wait_for("two polls", || phone.eval("return polls >= 2") == true);
}

#[test]
fn a_second_press_misses_whatever_has_taken_the_buttons_place() {
    let app = TestApp::start();
    app.load("tom ana ben", "");
    let admin = app.admin();
    let phone = phone(&app, "chef");
    phone.visit("/diners/tom");
    assert_posts_once(&phone, "tap('.profile .inviting')");
    assert_eq!(
        phone.text("document.getElementById('notice').innerText"),
        "Followed tom."
    );
    phone.visit("/suggestions");
    phone.tab_to("Follow @");
    assert_posts_once(&phone, "() => document.activeElement.click()");
    assert_eq!(app.follows().len(), 2);

    let lottery = admin.publish(&[1, 1], &[]);
    ["tom", "ana"]
        .iter()
        .for_each(|handle| app.sign_in(handle).enter(&lottery));
    admin.step(&lottery, "close", &[]);
    phone.visit(&format!("/admin{lottery}/draw"));
    phone.press("Draw", "Reveal: Dish 1");
    phone.reload();
    assert_posts_once(
        &phone,
        "() => document.dispatchEvent(new KeyboardEvent('keydown', { key: ' ' }))",
    );
    assert_eq!(admin.visit(&lottery).winners().len(), 1);
}

#[test]
fn a_double_tap_on_a_slow_network_follows_once_with_or_without_javascript() {
    let app = TestApp::start();
    app.load("mei tom ana", "");
    for (has_javascript, star) in [(true, "tom"), (false, "ana")] {
        let phone = Chromium::open(&app.server.origin, has_javascript);
        phone.look(360, "light");
        phone.sign_in("mei");
        phone.visit(&format!("/diners/{star}"));
        phone.devtools("Network.enable", json!({}));
        let slow = json!({"offline": false, "latency": 1000, "downloadThroughput": -1, "uploadThroughput": -1});
        phone.devtools("Network.emulateNetworkConditions", slow);
        phone.double_tap(".profile .inviting", 80);
        phone.sees(&format!("Followed {star}."));
    }
    assert_eq!(app.follows(), ["1 2", "1 3"]);
}

#[test]
fn a_poll_leaves_an_error_and_half_typed_text_alone() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom");
    let lottery = app.admin().publish(&[1], &[("entry_code", "lotus")]);
    let phone = phone(&app, "mei");
    phone.visit(&lottery);
    phone.fill("Entry code", "lot");
    phone.press("Enter", "That is not the entry code");
    assert!(
        phone
            .take_errors()
            .iter()
            .all(|error| error.contains("403"))
    );
    phone.eval(
        "const code = document.querySelector('[name=code]'); code.focus(); code.setSelectionRange(3, 3)",
    );

    app.sign_in("tom")
        .act(&format!("{lottery}/enter"), &[("code", "lotus")]);
    phone.sees("tom entered");
    wait_for_polls(&phone);
    phone.sees("That is not the entry code");
    phone.keys("us");
    assert_eq!(phone.text("document.activeElement.value"), "lotus");
    phone.press("Enter", "You're in");
}

#[test]
fn a_switch_of_language_keeps_what_is_being_typed() {
    let app = TestApp::start();
    let lottery = app
        .admin()
        .publish(&[1], &[("closes_at", &in_seconds(3 * DAY + 3600))]);
    let phone = phone(&app, "chef");
    phone.visit("/settings");
    phone.fill("About you", "Half a thought");
    phone.press("简体中文", "个人资料");
    assert_eq!(
        phone.text("document.getElementById('bio').value + document.documentElement.lang"),
        "Half a thoughtzh-Hans"
    );
    phone.visit(&lottery);
    phone.sees("还剩3天");
}

#[test]
fn no_handle_breaks_across_lines() {
    let app = TestApp::start();
    app.load(
        "mei a_long_handle_1",
        "mei a_long_handle_1, a_long_handle_1 mei",
    );
    let phone = phone(&app, "mei");
    phone.visit("/diners/mei/fans");
    let is_whole = "const it = document.querySelector('[data-list] small');
                    return it.scrollWidth <= it.clientWidth && it.clientHeight < 2 * parseFloat(getComputedStyle(it).fontSize)";
    assert_eq!(phone.eval(is_whole), true);
}
