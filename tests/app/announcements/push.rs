//! What is pushed, and when a subscription ends.

use serde_json::json;

use super::*;
use crate::support::push_service::fields_of;

const OPEN_TO_REPLIES: Fields = &[("replies", "everyone")];

/// Mei has turned push on, and has a note.
struct Phone {
    orchard: Orchard,
    service: PushService,
    mei: Visitor,
    note: String,
}

impl Phone {
    fn subscribed() -> Self {
        let (orchard, service) = (Orchard::with_fans("mei tom"), PushService::open());
        let mei = orchard.app.sign_in("mei");
        service.subscribe(&mei, "mei");
        Self {
            note: mei.write("Lunch", OPEN_TO_REPLIES),
            orchard,
            service,
            mei,
        }
    }

    fn reply(&self, body: &str) {
        self.orchard
            .lin
            .act(&format!("{}/replies", self.note), &[("body", body)]);
    }

    /// Takes the messages that have come, and gives their words.
    fn pushed(&self) -> Vec<String> {
        self.orchard.wait_for_jobs();
        sorted(
            self.service
                .all()
                .into_iter()
                .map(|message| message.body)
                .collect(),
        )
    }

    fn subscriptions(&self) -> i64 {
        self.orchard.app.count("push_subscriptions")
    }
}

#[test]
fn a_reply_a_fans_request_and_a_voucher_are_pushed_and_each_can_be_turned_off() {
    let phone = Phone::subscribed();
    let Phone {
        orchard,
        service,
        mei,
        ..
    } = &phone;
    let (admin, tom) = (&orchard.admin, orchard.app.sign_in("tom"));
    mei.act("/settings/fans", &[("approve", "on")]);
    admin.act(
        "/admin/cards",
        &[
            ("stamps", "2"),
            ("reward", "Tea"),
            ("valid_days", "10"),
            ("place", "orchard"),
        ],
    );
    let give_voucher = || {
        admin.act(
            "/admin/diners/mei/stamps",
            &[("place", "orchard"), ("stamps", "2")],
        )
    };

    phone.reply(&"好".repeat(300));
    let reply = service.only();
    assert!(reply.title.starts_with("lin") && reply.body == "好".repeat(300));
    assert!(reply.path.starts_with(&phone.note) || reply.path.starts_with("/replies/"));
    tom.tap("/diners/mei", "follow");
    assert_eq!(service.only().path, "/requests");
    give_voucher();
    orchard.at("03-08 12:30");
    assert_eq!(service.only().title, "Your voucher expires soon: Tea");

    mei.act("/settings/push/topics", &[("topic", "win")]);
    assert_eq!(
        mei.visit("/settings/news")
            .values("[name=topic][checked]", "value"),
        ["win"]
    );
    phone.reply("Again");
    orchard.lin.tap("/diners/mei", "follow");
    orchard.announce("Crab");
    give_voucher();
    orchard.at("03-15 13:00");
    wait_for("the reminder", || {
        mei.visit("/notifications")
            .texts("[data-list] li")
            .concat()
            .matches("Tea")
            .count()
            >= 2
    });
    assert_eq!(phone.pushed(), NOBODY);
}

#[test]
fn a_win_waits_for_the_stage() {
    let phone = Phone::subscribed();
    let admin = &phone.orchard.admin;
    let lottery = admin.publish(&[1], &[("closes_at", "2041-03-20T12:00")]);
    phone.mei.enter(&lottery);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    assert_eq!(phone.pushed(), NOBODY);

    let revealed = Timestamp::now();
    admin.step(&lottery, "reveal", &[("prize", "0")]);
    let win = phone.service.only();
    assert!(Timestamp::now().duration_since(revealed).as_secs() >= 7);
    assert!(win.title.contains("Dish 0") && win.path == lottery);
}

#[test]
fn a_subscription_ends_when_its_service_says_so_on_signing_out_and_with_the_account() {
    let phone = Phone::subscribed();
    let Phone {
        orchard,
        service,
        mei,
        ..
    } = &phone;
    for status in [404, 410] {
        service.subscribe(mei, "mei");
        service.answer(status, json!({}));
        phone.reply(&status.to_string());
        assert_eq!((phone.pushed().len(), phone.subscriptions()), (1, 0));
    }
    service.answer(201, json!({}));

    let endpoint = service.subscribe(mei, "mei").remove("endpoint").unwrap();
    orchard
        .lin
        .act("/settings/push/off", &[("endpoint", &endpoint)]);
    assert_eq!(phone.subscriptions(), 1);
    mei.act("/settings/push/off", &[("endpoint", &endpoint)]);
    assert_eq!(phone.subscriptions(), 0);

    let tablet = orchard.app.sign_in("mei");
    service.subscribe(mei, "phone");
    service.subscribe(&tablet, "tablet");
    mei.act("/signout", &[]);
    phone.reply("Still there?");
    assert_eq!(service.only().to, "tablet");
    tablet.act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(phone.subscriptions(), 0);
}

#[test]
fn a_browser_that_another_diner_subscribes_is_no_longer_the_first_ones() {
    let phone = Phone::subscribed();
    let shared = phone.service.subscribe(&phone.mei, "shared");
    phone
        .orchard
        .app
        .sign_in("tom")
        .act("/settings/push", &fields_of(&shared));
    phone.reply("For Mei");
    assert_eq!(phone.pushed(), NOBODY);
}

#[test]
fn a_busy_service_is_left_alone_for_as_long_as_it_asks_and_what_was_undone_meanwhile_is_not_sent() {
    let phone = Phone::subscribed();
    phone.service.answer(429, json!({"Retry-After": "600"}));
    phone.reply("One");
    assert_eq!(phone.pushed(), ["One"]);
    phone.service.answer(201, json!({}));
    for body in ["Two", "Rude"] {
        phone.reply(body);
    }
    phone.orchard.lin.tap("/replies/3", "delete");
    phone.orchard.at("03-01 12:09");
    assert_eq!(phone.pushed(), NOBODY);
    phone.orchard.at("03-01 12:12");
    assert_eq!(phone.pushed(), ["One", "Two"]);
}

#[test]
fn a_service_that_fails_is_tried_again_and_its_redirect_is_not_followed() {
    let phone = Phone::subscribed();
    phone.service.answer(503, json!({}));
    phone.reply("One");
    phone.service.only();
    wait_for("the failure", || {
        phone
            .orchard
            .app
            .server
            .process
            .log()
            .contains("answered 503")
    });
    phone.service.answer(
        307,
        json!({"Location": format!("{}/push/mei", phone.service.origin)}),
    );
    phone.orchard.at("03-01 12:05");
    assert_eq!(phone.pushed(), ["One"]);
}

#[test]
fn a_service_that_never_answers_holds_up_no_other() {
    let (phone, silent) = (Phone::subscribed(), PushService::open());
    silent.answer(0, json!({}));
    let tom = phone.orchard.app.sign_in("tom");
    silent.subscribe(&tom, "tom");
    phone.orchard.lin.act(
        &format!("{}/replies", tom.write("Tea", OPEN_TO_REPLIES)),
        &[("body", "For Tom")],
    );
    silent.only();
    phone.reply("For Mei");
    assert_eq!(phone.service.only().body, "For Mei");
    wait_for("the pause", || phone.orchard.app.count("push_pauses") == 1);
}

#[test]
fn a_private_address_is_reached_only_if_its_network_is_named() {
    let mut phone = Phone::subscribed();
    let subscription = phone.service.subscription(&phone.mei, "again");
    phone
        .orchard
        .app
        .restart_with(&[("POTLUCK_PRIVATE_TARGETS", "")]);
    let origin = phone.orchard.app.server.origin.clone();
    (phone.mei, phone.orchard.lin) = (phone.mei.at(&origin), phone.orchard.lin.at(&origin));
    let subscribe = |field: &str, value: &str| {
        let mut changed = subscription.clone();
        changed.insert(field.to_owned(), value.to_owned());
        phone
            .mei
            .post("/settings/push", &fields_of(&changed))
            .status
    };
    let by_https = subscription["endpoint"].replace("http:", "https:");
    let by_name = by_https.replace("127.0.0.1", "localhost");
    let refusals = || {
        phone
            .orchard
            .app
            .server
            .process
            .log()
            .matches("not a public one")
            .count()
    };

    phone.reply("To the subscription that was let in before");
    wait_for("the refusal", || refusals() == 1);
    for endpoint in [&subscription["endpoint"], &by_https, "", "no address"] {
        assert_eq!(subscribe("endpoint", endpoint), 422, "{endpoint}");
    }
    assert_eq!(subscribe("endpoint", &by_name), 303);
    phone.reply("To a name that leads here");
    wait_for("the refusal", || refusals() == 2);
    assert!(phone.service.all().is_empty());
}

#[test]
fn keys_that_are_no_keys_are_refused() {
    let phone = Phone::subscribed();
    for (field, value) in [
        ("p256dh", ""),
        ("p256dh", &*"B".repeat(87)),
        ("auth", "AAAA"),
        ("auth", "梅"),
    ] {
        let mut subscription = phone.service.subscription(&phone.mei, "broken");
        subscription.insert(field.to_owned(), value.to_owned());
        assert_eq!(
            phone
                .mei
                .post("/settings/push", &fields_of(&subscription))
                .status,
            422,
            "{field}"
        );
    }
}

#[test]
fn a_restored_site_pushes_to_the_same_browsers_with_the_same_key() {
    let mut phone = Phone::subscribed();
    let new = TestApp::stopped(&[("POTLUCK_PRIVATE_TARGETS", "127.0.0.1/32")]);
    let backup = new.file("backup", "");
    phone.orchard.app.run(&["backup", &backup]);
    phone.orchard.app = new;
    phone.orchard.at("03-01 13:00");
    phone.orchard.app.run(&["restore", &backup]);
    phone.orchard.app.server.start();
    phone.orchard.lin = phone.orchard.app.sign_in("lin");
    phone.reply("After the flood");
    assert_eq!(phone.service.only().body, "After the flood");
}

#[test]
fn a_subscription_outlasts_a_new_password_but_not_another_sign_in_or_an_organisers_thirty_days() {
    let phone = Phone::subscribed();
    let Phone {
        orchard,
        service,
        mei,
        ..
    } = &phone;
    mei.act(
        "/settings/password",
        &[
            ("password", PASSWORD),
            ("new_password", "a brand new password"),
        ],
    );
    phone.reply("One");
    assert_eq!(phone.pushed(), ["One"]);
    mei.act("/signin", &[("handle", "tom"), ("password", PASSWORD)]);
    assert_eq!(phone.subscriptions(), 0);

    service.subscribe(&orchard.lin, "lin");
    let note = orchard.lin.write("Supper", OPEN_TO_REPLIES);
    orchard.at("04-02 12:00");
    mei.act(&format!("{note}/replies"), &[("body", "Two")]);
    assert_eq!(phone.pushed(), NOBODY);
}
