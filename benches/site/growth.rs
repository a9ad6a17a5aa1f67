//! Six places with 100,000 fans each, after eight weeks of lotteries. Each large case is beside a small one.

use std::time::{Duration, Instant};

use crate::graph::{self, REGULARS};
use crate::load::{Request, Site};
use crate::support::{DAY, TestApp, Visitor, numbered, wait_for};
use crate::usage::timed;

const DINERS: usize = 100_000;
const PLACES: usize = 6;
const WEEKS: usize = 8;
const ENTRANTS: usize = 20_000;
const LIKES_MANY: usize = 700;
const LIKES_FEW: usize = 701;

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, DINERS);
    app.run(&["import", "diners", &graph.diners_file]);
    app.run(&["import", "follows", &graph.follows_file]);
    let invited = format!("handle\n{}", numbered("invited", DINERS).join("\n"));
    app.run(&[
        "import",
        "diners",
        "--invited",
        &app.file("invited.csv", invited),
    ]);
    let crowd = graph::sign_in(&app);
    app.server.start();
    let admin = app.admin();
    run_lotteries(&app, &admin);
    write_notes(&app);
    let [plain, with_codes] =
        ["", "3"].map(|most| admin.publish(&[1], &[("most_visit_codes", most)]));
    app.run(&["index", "rebuild"]);
    app.settle();

    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };
    let get = |number: usize, path: &str, expected: &str| {
        (
            number % REGULARS,
            Request::Get(path.to_owned(), expected.to_owned()),
        )
    };
    let search = |words: usize| format!("/places?q={}", "place+".repeat(words));
    let (long_search, vast_search) = (search(1300), search(10_000));
    println!("| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    site.compare(
        "",
        &[
            ("A place with 50 notes about it", &|number| {
                get(number, "/diners/place2", "data-note")
            }),
            ("A place with 50,000", &|number| {
                get(number, "/diners/place1", "data-note")
            }),
            ("A lottery", &|number| get(number, &plain, "Supper")),
            ("One with visit codes, among 100,000 invited", &|number| {
                get(number, &with_codes, "Supper")
            }),
            ("A search for places", &|number| {
                get(number, &search(1), "place6")
            }),
            ("One of nearly 8 KB", &|number| {
                get(number, &long_search, "place6")
            }),
            ("One of 60 KB, refused", &|_| {
                (0, Request::Refused(vast_search.clone(), 414))
            }),
        ],
    );

    println!("\n| Work | Milliseconds, the median of nine |\n|---|---|");
    for (name, diner) in [("5 likes", LIKES_FEW), ("50,000 likes", LIKES_MANY)] {
        median(&format!("Suspend and restore a diner with {name}"), || {
            for step in ["suspend", "restore"] {
                admin.act(
                    &format!("/admin/diners/diner{diner}/{step}"),
                    &[("reason", "Checked")],
                );
            }
        });
    }
    median("Compare places", || {
        assert!(admin.visit("/admin/lotteries/compare").says("place6"))
    });

    let lottery = admin.publish(&[1], &[("host", "place1")]);
    let notices = || app.count("notifications WHERE kind = 7");
    wait_for("the fans to be told", || notices() == DINERS as i64);
    println!("\n| Work | Seconds |\n|---|---|");
    timed("Clear 100,000 unread notices after the close", || {
        admin.step(&lottery, "close", &[]);
        wait_for("the notices to go", || app.count("jobs") == 0);
    });
    assert_eq!(notices(), 0);
}

fn median(name: &str, work: impl Fn()) {
    let mut times: [Duration; 9] = std::array::from_fn(|_| {
        let started = Instant::now();
        work();
        started.elapsed()
    });
    times.sort();
    println!("| {name} | {:.1} |", times[4].as_secs_f64() * 1e3);
}

/// Every fan came while one of them was open, which is the most that the comparison can have to count.
fn run_lotteries(app: &TestApp, admin: &Visitor) {
    let places = numbered("place", PLACES);
    places
        .iter()
        .for_each(|place| admin.open_place(place, "chef", &[]));
    let publish = |place: &String| admin.publish(&[1, 3, 10], &[("host", place)]);
    let lotteries: Vec<_> = (0..WEEKS)
        .flat_map(|_| places.iter().map(publish))
        .collect();
    app.sql(&format!(
        "INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at, source)
         SELECT lotteries.id, diners.id, 0, 0, diners.id, diners.id % 5 FROM lotteries, diners WHERE diners.id <= {ENTRANTS}"
    ));
    for lottery in &lotteries {
        ["close", "draw"]
            .iter()
            .for_each(|step| admin.step(lottery, step, &[]));
    }
    app.sql("DELETE FROM jobs");
    let (now, week) = (jiff::Timestamp::now().as_microsecond(), 7 * DAY * 1_000_000);
    let weeks_ago = format!("(id - 1 - (id - 1) % {PLACES}) / {PLACES}");
    app.sql(&format!(
        "UPDATE lotteries SET published_at = {now} - ({weeks_ago} + 1) * {week}, closed_at = {now} - {weeks_ago} * {week} - 1000"
    ));
    let followed_at = format!(
        "{now} - diners.id * {}",
        week * WEEKS as i64 / DINERS as i64
    );
    app.sql(&format!(
        "INSERT INTO follows (diner_id, follow_diner_id, is_valid, is_dated, created_at, updated_at)
         SELECT diners.id, places.diner_id, 1, 1, {followed_at}, {followed_at} FROM diners, places WHERE diners.id <= {DINERS}"
    ));
}

fn write_notes(app: &TestApp) {
    for (place, count) in [("place1", 50_000), ("place2", 50)] {
        app.sql(&format!(
            "INSERT INTO notes (author_id, place_id, audience, created_at, body, photos)
             SELECT id, (SELECT id FROM diners WHERE handle = '{place}'), 0, 0, 'Lunch', '[]'
             FROM diners WHERE id <= {count} ORDER BY id"
        ));
    }
    app.sql(&format!(
        "INSERT INTO likes SELECT id, {LIKES_MANY}, 1, 0 FROM notes WHERE id <= 50000"
    ));
    app.sql(&format!(
        "INSERT INTO likes SELECT id, {LIKES_FEW}, 1, 0 FROM notes WHERE id <= 5"
    ));
}
