//! The API beside the pages, and webhooks beside a receiver that hangs.

use std::time::{Duration, Instant};

use crate::graph::{self, CROWD};
use crate::load::{Request, Site, Until};
use crate::scenes;
use crate::support::receiver::HANG;
use crate::support::{PASSWORD, Receiver, TestApp, Visitor, numbered};

const DINERS: usize = 100_000;
const RUSHES: usize = 3;
const TIMED_EVENTS: usize = 50;

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, DINERS);
    app.run(&["import", "diners", &graph.diners_file]);
    app.run(&["import", "follows", &graph.follows_file]);
    let crowd = graph::sign_in(&app);
    app.restart_with(&[("POTLUCK_PRIVATE_TARGETS", "127.0.0.1/32")]);
    app.settle();
    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };
    println!("| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    let key = app.program("app", "--diner diner2").key;
    let by_api = |number| {
        let path = format!("/diners/{}/fans", scenes::regular(number));
        (
            0,
            Request::ApiList {
                key: key.clone(),
                path,
            },
        )
    };
    site.compare(
        "",
        &[
            ("Fans", &|number| scenes::list(number, "fans")),
            ("Fans, by API", &by_api),
        ],
    );

    let admin = app.admin();
    for place in numbered("place", RUSHES) {
        admin.open_place(&place, "chef", &[]);
        // Made in the browser, so that each request checks its maker's role.
        let made = admin.post(
            &format!("/admin/places/{place}/keys"),
            &[("name", "Till"), ("password", PASSWORD)],
        );
        let key = admin.follow_redirect(&made).texts("#secret").remove(0);
        let follow = |who| (who, Request::Post(format!("/diners/{place}/follow")));
        site.measure("Rush of 10,000 follows", Until::Requests(CROWD), &follow);
        let print = |number| {
            (
                0,
                Request::Receipt {
                    key: key.clone(),
                    number,
                },
            )
        };
        site.measure("Rush of 10,000 receipts", Until::Requests(CROWD), &print);
    }
    time_webhooks(&app, &admin);
}

fn time_webhooks(app: &TestApp, admin: &Visitor) {
    let [stuck, quick] = [HANG, 204].map(Receiver::open);
    for receiver in [&stuck, &quick] {
        receiver.register(admin, &[]);
    }
    let mut slowest = Duration::ZERO;
    for (earlier, name) in numbered("Chef", TIMED_EVENTS).iter().enumerate() {
        let started = Instant::now();
        admin.act("/settings/profile", &[("name", name)]);
        slowest = slowest.max(quick.wait_for(earlier + 1)[earlier].at - started);
        std::thread::sleep(Duration::from_millis(200));
    }
    assert!(!stuck.calls().is_empty());
    println!("\nThe slowest of {TIMED_EVENTS} events, beside a receiver that hangs: {slowest:.0?}");

    app.load(&numbered("guest", CROWD).join(" "), "");
    while app.count("webhook_deliveries WHERE is_delivered") < (TIMED_EVENTS + CROWD) as i64 {
        std::thread::sleep(Duration::from_millis(500));
    }
    let calls = quick.calls();
    let seconds = (calls[calls.len() - 1].at - calls[TIMED_EVENTS].at).as_secs_f64();
    println!(
        "A backlog of {CROWD} events: {:.0} a second",
        CROWD as f64 / seconds
    );
}
