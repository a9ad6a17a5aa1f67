//! The home screen, the service worker, and the button that turns push on.

use serde_json::{Value, json};

use super::*;
use crate::notes::png;
use crate::support::chromium::Chromium;

const KEPT: &str = "return caches.keys().then(names => Promise.all(names.map(async name =>
    (await (await caches.open(name)).keys()).map(request => new URL(request.url).pathname))))";

fn with_worker(app: &TestApp, handle: &str) -> Chromium {
    let browser = Chromium::open(&app.server.origin, true);
    browser.sign_in(handle);
    wait_for("the worker", || {
        browser.eval("return !!navigator.serviceWorker.controller") == true
    });
    browser
}

fn allow_notifications(browser: &Chromium, app: &TestApp) {
    let granted = json!({"origin": app.server.origin, "permissions": ["notifications"]});
    browser.devtools("Browser.grantPermissions", granted);
}

#[test]
fn the_home_screen_gets_the_sites_own_name_and_icon() {
    let app = TestApp::start();
    let (admin, guest) = (app.admin(), app.guest());
    let name_and_icon = || {
        let manifest: Value =
            serde_json::from_str(&guest.visit("/manifest.webmanifest").body).unwrap();
        let icon = guest.visit(manifest["icons"][0]["src"].as_str().unwrap());
        let icon = image::load_from_memory(&icon.bytes).unwrap();
        assert_eq!([icon.width(), icon.height()], [512; 2]);
        (manifest["name"].clone(), icon)
    };
    let (_, usual_icon) = name_and_icon();
    admin.upload_as(
        "logo",
        "/admin/site",
        &[("csrf", &admin.csrf()), ("name", "灯笼 \"Lantern\"")],
        &[&png(300, 100)],
    );
    admin.act("/admin/site/access", &[("members_only", "on")]);
    let (name, icon) = name_and_icon();
    assert!(name == "灯笼 \"Lantern\"" && icon != usual_icon);
}

#[test]
fn offline_it_says_so_and_the_worker_keeps_no_private_page_and_no_script() {
    let mut app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let browser = with_worker(&app, "mei");
    browser.visit("/settings");
    browser.visit(&mei.write("A private lunch", &[("audience", "friends")]));
    let kept = browser.eval(KEPT);
    assert_eq!(kept.as_array().unwrap().len(), 1);
    for path in kept[0]
        .as_array()
        .unwrap()
        .iter()
        .map(|path| path.as_str().unwrap())
    {
        assert!(
            !path.ends_with(".js") && mei.visit(path).bytes == app.guest().visit(path).bytes,
            "{path}"
        );
    }

    admin.act("/admin/site", &[("name", "Lantern")]);
    // It stays on this page meanwhile: under chromedriver, a navigation that meets a change of worker can hang.
    browser.visit("/settings");
    wait_for("the next worker to replace what was kept", || {
        browser.eval("return navigator.serviceWorker.getRegistration().then(found => found.update()).then(() => 0)");
        let offline_pages = "return caches.keys().then(async names => names.length + await (await caches.match('/offline')).text())";
        browser
            .eval(offline_pages)
            .as_str()
            .is_some_and(|kept| kept.starts_with('1') && kept.contains("Lantern"))
    });
    wait_for("it to take over", || {
        browser.text("navigator.serviceWorker.controller.state") == "activated"
    });

    app.server.process.kill();
    browser.visit("/settings");
    browser.sees("No connection");
    assert_ne!(
        browser.text("getComputedStyle(document.body).margin"),
        "8px",
        "it has no styles"
    );
    app.server.start();
    browser.take_errors();
    browser.press("Try again", "Privacy");
}

#[test]
fn the_worker_shows_a_message() {
    let app = TestApp::start();
    app.diner("mei");
    let browser = with_worker(&app, "mei");
    allow_notifications(&browser, &app);
    browser.devtools("ServiceWorker.enable", json!({}));
    let message =
        json!({"title": "Orchard", "body": "<b>Crab</b>", "path": "/notes/1", "language": "en"});
    let delivery =
        json!({"origin": app.server.origin, "registrationId": "0", "data": message.to_string()});
    let shown = "return navigator.serviceWorker.ready.then(found => found.getNotifications())
        .then(all => all.map(it => [it.title, it.body, it.tag]))";
    wait_for("the notification", || {
        browser.devtools("ServiceWorker.deliverPushMessage", delivery.clone());
        // Chromium forgets a notification that is asked for while it is still being shown.
        std::thread::sleep(std::time::Duration::from_secs(1));
        browser.eval(shown) == json!([["Orchard", "<b>Crab</b>", "/notes/1"]])
    });
}

/// Chromium subscribes only through Google's service, so that one call is replaced.
#[test]
fn push_is_offered_just_after_entering_and_asked_for_only_on_a_press() {
    let (orchard, service) = (Orchard::with_fans("mei"), PushService::open());
    let lottery = orchard
        .admin
        .publish(&[1], &[("closes_at", "2041-03-20T12:00")]);
    let browser = with_worker(&orchard.app, "mei");
    allow_notifications(&browser, &orchard.app);
    let given = json!(service.subscription(&orchard.lin, "chromium"));
    browser.before_each_page(&format!(
        "{{ const {{endpoint, ...keys}} = {given}, ask = Notification.requestPermission;
         const subscription = {{endpoint, toJSON: () => ({{keys}}), unsubscribe: async () => true}};
         Notification.requestPermission = () => (sessionStorage.asked = 'yes', ask.call(Notification));
         PushManager.prototype.subscribe = async options => (sessionStorage.key = options.applicationServerKey, subscription);
         PushManager.prototype.getSubscription = async () => sessionStorage.key ? subscription : null; }}"
    ));
    orchard
        .app
        .sign_in("mei")
        .act("/settings/push/topics", &[("topic", "announcement")]);
    browser.visit(&lottery);
    assert!(
        !browser
            .text("document.body.innerText")
            .contains("Notify this device")
    );
    browser.press("Enter", "Notify this device if I win");
    assert_eq!(browser.text("sessionStorage.asked"), "");
    browser.press("Notify this device", "Notifications are on");
    assert!(
        orchard
            .lin
            .visit("/settings/push.json")
            .body
            .contains(&format!("\"{}\"", browser.text("sessionStorage.key")))
    );
    orchard.announce("Crab");
    assert_eq!(service.only().to, "chromium");

    browser.visit("/settings/news");
    browser.sees("until you sign out");
    assert_eq!(
        browser.eval("return document.querySelector('[value=win]').checked"),
        true
    );
    browser.press("Turn notifications off", "Turn notifications on");
    assert_eq!(orchard.app.count("push_subscriptions"), 0);
}
