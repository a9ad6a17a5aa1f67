//! Six places after a million visits, and a lottery that thanks 100,000 entrants.

use crate::graph::{self, CROWD, REGULARS};
use crate::load::{Request, Site, Until};
use crate::scenes;
use crate::support::{DAY, TestApp, Visitor, numbered, wait_for};
use crate::usage::timed;

const DINERS: usize = 100_000;
const VISITS_EACH: i64 = 10;
const PLACES: usize = 6;
const LINKS_EACH: usize = 20;

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, DINERS);
    app.run(&["import", "diners", &graph.diners_file]);
    app.run(&["import", "follows", &graph.follows_file]);
    let crowd = graph::sign_in(&app);
    app.server.start();
    let (admin, places) = (app.admin(), numbered("place", PLACES));
    let mut card = vec![("stamps", "4"), ("reward", "Tea"), ("valid_days", "30")];
    for place in &places {
        admin.open_place(place, "chef", &[]);
        for name in numbered("Link ", LINKS_EACH) {
            admin.act(&format!("/admin/places/{place}/links"), &[("name", &name)]);
        }
        card.push(("place", place));
    }
    admin.act("/admin/cards", &card);
    write_history(&app);
    app.settle();

    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };
    println!("| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    for (round, place) in places.iter().enumerate() {
        let codes = codes_of(&admin, place);
        let follow = |who| (who, Request::Post(format!("/diners/{place}/follow")));
        site.measure("Rush of 10,000 follows", Until::Requests(CROWD), &follow);
        let name = format!("Rush of 10,000 scans, for stamp {}", round + 1);
        site.measure(&name, Until::Requests(CROWD), &|who| {
            (who, Request::Scan(codes[who].clone()))
        });
    }
    assert_eq!(app.count("vouchers"), CROWD as i64);
    let wallet = |number| {
        (
            number % REGULARS,
            Request::Get("/wallet".into(), "data-voucher".into()),
        )
    };
    site.compare(
        "",
        &[
            ("Profile", &scenes::profile),
            ("Wallet, with a voucher and a card", &wallet),
        ],
    );

    println!("\n| Work | Seconds |\n|---|---|");
    timed("The report", || {
        assert!(admin.visit("/admin/insights").body.contains("Link 20"))
    });
    timed("A place's visits", || {
        drop(admin.visit("/admin/places/place1/visits"))
    });
    thank_everyone(&app, &admin, &site);
}

fn codes_of(admin: &Visitor, place: &str) -> Vec<String> {
    admin.act(
        &format!("/admin/places/{place}/codes"),
        &[("count", &CROWD.to_string())],
    );
    admin
        .visit(&format!("/admin/places/{place}/codes.csv"))
        .column("code")
}

/// Each diner came every 30 days. Every link has every figure in each of the last twelve months.
fn write_history(app: &TestApp) {
    let now = jiff::Timestamp::now();
    let first_place = app.number("SELECT MIN(diner_id) FROM places");
    for round in 1..=VISITS_EACH {
        let day = now.as_second() / DAY - 30 * round;
        app.sql(&format!(
            "INSERT INTO visits (diner_id, place_id, code, day, created_at, given_by, is_from_screen)
             SELECT id, {first_place} + id % {PLACES}, id * {VISITS_EACH} + {round}, {day}, {day} * {DAY} * 1000000 + id, 1, 1
             FROM diners WHERE id <= {DINERS}"
        ));
    }
    let today = jiff::tz::TimeZone::UTC.to_datetime(now);
    let month = i64::from(today.year()) * 12 + i64::from(today.month());
    app.sql(&format!(
        "INSERT INTO monthly_tallies (month, place_id, source, figure, total)
         SELECT {month} - months.id, place_id, 100 + named_links.id, figures.id - 1, 700
         FROM named_links, diners AS months, diners AS figures WHERE months.id <= 12 AND figures.id <= 8"
    ));
}

fn thank_everyone(app: &TestApp, admin: &Visitor, site: &Site) {
    let lottery = admin.publish(
        &[1],
        &[
            ("host", "place1"),
            ("thanks", "A tart"),
            ("most_visit_chances", "3"),
        ],
    );
    app.sql(&format!(
        "UPDATE diners SET email = CONCAT(handle, '@example.com') WHERE id <= {DINERS} + 1"
    ));
    app.sql(&format!(
        "INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at)
         SELECT 1, id, 0, 0, id FROM diners WHERE id <= {DINERS} + 1"
    ));
    app.sql("UPDATE lotteries SET published_at = 0");
    app.run(&["index", "rebuild"]);
    app.settle();
    println!(
        "\n| Long work | Seconds | Slowest page meanwhile, ms | Slowest follow meanwhile, ms |\n|---|---|---|---|"
    );
    scenes::meanwhile(site, "Close, with chances for ten months of visits", || {
        admin.step(&lottery, "close", &[])
    });
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    scenes::meanwhile(site, "Give 100,000 thank-yous", || {
        admin.step(&lottery, "reveal", &[("prize", "0")]);
        wait_for("the thank-yous", || {
            app.count("jobs WHERE kind = 'thank_entrants'") == 0
        });
    });
    assert_eq!(app.count("vouchers WHERE lottery_id = 1"), DINERS as i64);
}
