//! A room of a thousand, from signing up to watching the draw.

use std::thread;
use std::time::Duration;

use crate::load::{Request, Site};
use crate::support::{PASSWORD, TestApp, at_once, numbered};
use crate::usage::timed;

const ROOM: usize = 1000;
const WINNERS: usize = 20_000;

pub fn measure(mut app: TestApp) {
    app.server
        .process
        .command
        .env("POTLUCK_RATE_LIMITS", "on")
        .env("POTLUCK_TRUSTED_PROXIES", "127.0.0.1");
    app.server.start();
    app.settle();
    let admin = app.admin();
    println!("| Work | Seconds |\n|---|---|");
    timed("1,000 sign-ups at once", || {
        drop(at_once(ROOM, |seat| app.diner(&format!("guest{seat}"))))
    });
    println!(
        "| Peak memory: {} MB |",
        app.server.process.peak_megabytes()
    );
    sign_in_during_a_flood(&app);

    app.load(&numbered("fan", WINNERS).join(" "), "");
    let [thousand, all] = [1, WINNERS / 1000].map(|prizes| admin.publish(&vec![1000; prizes], &[]));
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at)
             SELECT lotteries.id, diners.id, 0, 0, 0 FROM lotteries, diners WHERE handle LIKE 'fan%'");
    app.run(&["index", "rebuild"]);
    [&thousand, &all]
        .iter()
        .for_each(|lottery| admin.step(lottery, "close", &[]));
    admin.step(&thousand, "draw", &[]);
    timed("Draw and reveal 20,000 winners", || {
        admin.step(&all, "draw", &[])
    });
    println!(
        "| A page with 1,000 winners: {} KB |",
        admin.visit(&thousand).bytes.len() / 1000
    );

    // Their letters and notifications would compete for the cores.
    app.sql("DELETE FROM jobs");
    thread::sleep(Duration::from_secs(7));
    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd: vec![admin.cookies()],
    };
    let get = |path: &str, expected: &str| (0, Request::Get(path.to_owned(), expected.to_owned()));
    println!("\n| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    site.compare(
        "",
        &[
            ("/readyz", &|_| get("/readyz", "index")),
            ("A poll that finds no change", &|_| {
                get(&format!("{thousand}/version"), "drawn")
            }),
            ("The page with 1,000 winners", &|_| {
                get(&thousand, "data-winner")
            }),
        ],
    );
}

fn sign_in_during_a_flood(app: &TestApp) {
    let guess = |number| {
        let mut stranger = app.guest();
        stranger
            .headers
            .push(("X-Forwarded-For", "192.0.2.1".into()));
        stranger.post(
            "/signin",
            &[
                ("handle", &format!("nobody{number}")),
                ("password", PASSWORD),
            ],
        );
    };
    thread::scope(|scope| {
        scope.spawn(|| at_once(500, guess));
        thread::sleep(Duration::from_secs(1));
        timed("A sign-in behind another address's 500 wrong ones", || {
            drop(app.sign_in("chef"))
        });
    });
}
