//! Deliveries, verified with the Standard Webhooks project's own library.

use serde_json::Value;

use super::*;
use crate::stale_forms::assert_goes_stale;
use crate::support::receiver::{Call, HANG};

fn rename(diner: &Visitor) {
    diner.act("/settings/profile", &[("name", "Another name")]);
}

fn kinds(calls: &[Call]) -> Vec<Value> {
    calls
        .iter()
        .map(|call| call.event()["type"].clone())
        .collect()
}

#[track_caller]
fn wait_until_idle(app: &TestApp) {
    wait_for("the couriers", || {
        app.count("webhooks WHERE busy_until > 0") == 0
    });
}

#[test]
fn two_servers_deliver_each_chosen_event_once_signed_and_as_the_log_has_it() {
    let (app, admin) = restaurants(&[]);
    let (second, [every, picky]) = (app.second_server(), [204, 200].map(Receiver::open));
    let (path, secret) = every.register(&admin, &[]);
    let (_, other_secret) = picky.register(&admin, &[("kind", "member.erased")]);
    assert!(!admin.visit(&path).body.contains(&secret));
    app.load(&numbered("guest", 130).join(" "), "");
    moderate(&admin.at(&second.origin), "mei", "erase");

    assert_eq!(kinds(&picky.wait_for(1)), ["member.erased"]);
    every.wait_for(131);
    wait_until_idle(&app);
    let calls = every.calls();
    assert!(
        calls
            .iter()
            .all(|call| call.is_signed_with(&secret) && !call.is_signed_with(&other_secret))
    );
    let logged = app.program("list", "--site").items("/events");
    assert_eq!(
        calls.iter().map(Call::event).collect::<Vec<_>>(),
        logged[logged.len() - 131..]
    );
    assert!(admin.visit(&path).says("Delivered"));
}

#[test]
fn a_failure_is_tried_again_under_the_same_id_through_a_crash_and_a_redirect_is_one() {
    let (mut app, admin) = restaurants(&[]);
    let receiver = Receiver::open(307);
    let (path, secret) = receiver.register(&admin, &[]);
    rename(&app.sign_in("mei"));
    wait_for("the failure", || admin.visit(&path).says("HTTP 307"));
    receiver.answer(HANG);
    app.shift_clock(60);
    let so_far = receiver.wait_for(receiver.calls().len() + 1).len();
    app.server.process.kill();
    receiver.answer(204);
    app.shift_clock(120);
    app.server.start();
    wait_for("the delivery", || admin.visit(&path).says("Delivered"));

    admin.press(&path, "Send again");
    let calls = receiver.wait_for(so_far + 2);
    let is_the_same = |call: &Call| {
        call.headers["webhook-id"] == calls[0].headers["webhook-id"] && call.body == calls[0].body
    };
    assert!(
        calls
            .iter()
            .all(|call| is_the_same(call) && call.is_signed_with(&secret))
    );
}

#[test]
fn a_receiver_that_hangs_holds_up_no_other() {
    let (app, admin) = restaurants(&[]);
    let [stuck, quick] = [HANG, 204].map(Receiver::open);
    for receiver in [&stuck, &quick] {
        receiver.register(&admin, &[]);
    }
    // Taking turns with the stuck one, these would outlast the wait.
    app.load(&numbered("guest", 40).join(" "), "");
    quick.wait_for(40);
    assert!(stuck.wait_for(1).len() < 20);
}

#[test]
fn a_receiver_that_stays_dead_is_turned_off_the_admins_are_told_and_it_can_catch_up() {
    let inbox = Inbox::open();
    let (app, admin) = restaurants(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    app.sql("UPDATE diners SET email = 'chef@example.com' WHERE handle = 'chef'");
    let (receiver, mei) = (Receiver::open(500), app.sign_in("mei"));
    let (path, _) = receiver.register(&admin, &[]);
    rename(&mei);
    let attempts = || app.number("SELECT COALESCE(MAX(attempts), 0) FROM webhook_deliveries");
    wait_for("the first attempt", || attempts() > 0);
    for hours in [1, 24, 48, 71, 73] {
        assert!(!admin.visit(&path).says("was turned off"));
        let before = attempts();
        app.shift_clock(hours * 3600);
        wait_for("another attempt", || attempts() > before);
    }
    assert!(
        inbox
            .next_to("chef@")
            .subject
            .contains("127.0.0.1 was turned off")
    );
    assert!(
        admin
            .visit("/notifications")
            .says("A webhook was turned off")
    );
    assert!(
        admin.visit("/admin").says("stopped sending: 1") && admin.visit(&path).says("Given up")
    );
    assert_eq!(admin.post(&format!("{path}/test"), &[]).status, 409);

    rename(&mei);
    receiver.answer(204);
    admin.press(&path, "Turn on");
    wait_for("both events", || {
        app.count("webhook_deliveries WHERE is_delivered") == 2
    });
    receiver.answer(410);
    rename(&mei);
    wait_for("it to be turned off", || {
        admin.visit(&path).says("was turned off")
    });
}

#[test]
fn an_event_that_is_always_refused_is_given_up_alone() {
    let (app, admin) = restaurants(&[]);
    let (receiver, mei) = (Receiver::open(500), app.sign_in("mei"));
    let (path, _) = receiver.register(&admin, &[]);
    rename(&mei);
    wait_for("the failure", || admin.visit(&path).says("HTTP 500"));
    app.sql("UPDATE webhook_deliveries SET attempts = 9, due_at = queued_at + 3600000000");
    receiver.answer(204);
    rename(&mei);
    wait_for("the later event", || admin.visit(&path).says("Delivered"));
    receiver.answer(500);
    app.shift_clock(4 * DAY);
    wait_for("the first to be given up", || {
        admin.visit(&path).says("Given up")
    });
    assert!(admin.visit(&path).says("Send a test"));
}

#[test]
fn a_backlog_neither_puts_off_the_verdict_nor_holds_up_a_newer_event() {
    let (app, admin) = restaurants(&[]);
    let [dead, fussy] = [503, 400].map(Receiver::open);
    let [(of_dead, _), _] = [&dead, &fussy].map(|receiver| receiver.register(&admin, &[]));
    app.load(&numbered("guest", 150).join(" "), "");
    fussy.wait_for(150);
    dead.wait_for(5);
    fussy.answer(503);
    app.shift_clock(4 * DAY);
    wait_for("the verdict", || {
        admin.visit(&of_dead).says("was turned off")
    });

    wait_for("the other", || app.count("webhooks WHERE state = 0") == 0);
    app.sql("UPDATE webhooks SET state = 1, failures = 0, rests_until = 0; UPDATE webhook_deliveries SET due_at = 9");
    wait_until_idle(&app);
    moderate(&admin, "mei", "erase");
    fussy.answer(204);
    let earlier = fussy.calls().len();
    app.sql("UPDATE webhooks SET state = 0 WHERE id = 2");
    assert_eq!(
        fussy.wait_for(earlier + 1)[earlier].event()["type"],
        "member.erased"
    );
}

#[test]
fn a_former_secret_signs_too_for_a_day() {
    let (app, admin) = restaurants(&[]);
    let receiver = Receiver::open(204);
    let (path, former) = receiver.register(&admin, &[]);
    let new = admin
        .press(&path, "Yes, change it")
        .texts("#secret")
        .remove(0);
    admin.press(&path, "Send a test");
    wait_for("the test", || admin.visit(&path).says("Delivered"));
    app.shift_clock(DAY + 1);
    admin.press(&path, "Send a test");
    let calls = receiver.wait_for(2);
    assert_eq!(kinds(&calls), ["webhook.test"; 2]);
    let signed: Vec<_> = calls
        .iter()
        .map(|call| [&former, &new].map(|secret| call.is_signed_with(secret)))
        .collect();
    assert_eq!(signed, [[true, true], [false, true]]);

    assert_goes_stale(&admin, &path, "/secret", &[], || admin.tap(&path, "secret"));
    assert_goes_stale(&admin, &path, &path, &[], || {
        drop(admin.act(&path, &[("kind", "lottery.drawn")]))
    });
}

#[test]
fn a_webhook_stops_with_its_makers_role_and_catches_up_once_adopted() {
    let (app, admin) = restaurants(&[]);
    admin.act("/admin/diners/tom/role", &[("role", "admin")]);
    let [toms, witness] = [204, 204].map(Receiver::open);
    let (path, _) = toms.register(&app.sign_in("tom"), &[]);
    witness.register(&admin, &[]);
    admin.act("/admin/diners/tom/role", &[("role", "diner")]);
    rename(&app.sign_in("mei"));
    witness.wait_for(1);
    wait_until_idle(&app);
    assert!(toms.calls().is_empty() && admin.visit("/admin/webhooks").says("Stopped"));
    admin.press(&path, "Adopt");
    assert_eq!(kinds(&toms.wait_for(1)), ["member.changed"]);
}

#[test]
fn a_private_address_is_refused_as_it_is_typed_and_as_it_is_looked_up() {
    let app = TestApp::start();
    let (admin, receiver) = (app.admin(), Receiver::open(204));
    for url in [
        &receiver.url,
        &receiver.url.replace("http:", "https:"),
        "a hook",
        "",
    ] {
        assert!(
            admin
                .post("/admin/webhooks", &[("url", url)])
                .says("Give a public address"),
            "{url}"
        );
    }
    let by_name = receiver
        .url
        .replace("http://127.0.0.1", "https://localhost");
    let path = admin.act("/admin/webhooks", &[("url", &by_name)]);
    admin.press(&path, "Send a test");
    wait_for("the refusal", || {
        admin.visit(&path).says("not a public one")
    });
    assert!(
        admin
            .post("/admin/webhooks", &[("url", &by_name)])
            .says("already")
    );
}
