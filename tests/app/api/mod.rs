//! The API, its keys, and webhooks.

mod app;
mod events;
mod keys;
mod recipes;
mod routes;
mod till;
mod webhooks;

use crate::support::*;

/// `lin` manages `orchard`, whose card gives tea for two visits, and `wu` manages `bund`.
fn restaurants(settings: Fields) -> (TestApp, Visitor) {
    let app = TestApp::with(&[&[("POTLUCK_PRIVATE_TARGETS", "127.0.0.1/32")], settings].concat());
    app.load("mei tom lin wu", "");
    let admin = app.admin();
    for (place, manager) in [("orchard", "lin"), ("bund", "wu")] {
        admin.open_place(place, manager, &[("time_zone", "Asia/Shanghai")]);
    }
    let card = [
        ("stamps", "2"),
        ("reward", "Tea"),
        ("valid_days", "10"),
        ("place", "orchard"),
    ];
    admin.act("/admin/cards", &card);
    (app, admin)
}

/// Fills a card, and gives its voucher's code.
#[track_caller]
fn earn_voucher(admin: &Visitor, handle: &str, diner: &Visitor) -> String {
    let stamps = [("place", "orchard"), ("stamps", "2")];
    admin.act(&format!("/admin/diners/{handle}/stamps"), &stamps);
    diner
        .visit("/wallet")
        .values("[data-voucher]", "data-voucher")
        .remove(0)
}

#[track_caller]
fn moderate(admin: &Visitor, handle: &str, act: &str) {
    admin.act(
        &format!("/admin/diners/{handle}/{act}"),
        &[("reason", "A reason")],
    );
}
