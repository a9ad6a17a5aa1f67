//! The feed, among a million notes by 90,000 diners.

use std::time::Instant;

use crate::graph::{self, REGULARS};
use crate::load::{Request, Site};
use crate::support::TestApp;

const DINERS: usize = 100_000;
/// Diners with higher ids write nothing.
const LAST_WRITER: usize = 90_001;

/// Diners who are signed in, and whose follows or fans are out of the ordinary.
const FOLLOWS_THE_BUSY: usize = 600;
const FOLLOWS_THE_SILENT: usize = 601;
const FOLLOWS_THE_PROLIFIC: usize = 602;
const HAS_A_MILLION_FANS: usize = 603;

const NEW_FOLLOW: &str =
    "INSERT INTO follows (diner_id, follow_diner_id, is_valid, is_dated, created_at, updated_at)";

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, DINERS);
    app.run(&["import", "diners", &graph.diners_file]);
    app.run(&["import", "follows", &graph.follows_file]);
    write_notes(&app);
    add_follows(&app);
    app.run(&["index", "rebuild"]);
    let crowd = graph::sign_in(&app);
    app.server.start();
    app.settle();
    graph::wait_for_packs(&app);
    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };

    let get = |diner: usize, path: &str, expected: &str| {
        (
            diner - 2,
            Request::Get(path.to_owned(), expected.to_owned()),
        )
    };
    let regular = |number: usize| 2 + number % REGULARS;
    let more = "rel=\"next\"";
    let post = |diner: usize| (diner - 2, Request::Post("/notes".to_owned()));
    println!("| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    site.compare(
        "",
        &[
            ("Fans", &|number| {
                get(
                    regular(number),
                    &format!("/diners/diner{}/fans", regular(number * 7)),
                    more,
                )
            }),
            ("Feed, first page", &|number| {
                get(regular(number), "/feed", more)
            }),
            ("Feed, deep", &|number| {
                get(regular(number), "/feed?after=0_200000", more)
            }),
            ("Home", &|number| get(regular(number), "/", more)),
            ("Profile", &|number| {
                get(
                    regular(number),
                    &format!("/diners/diner{}", regular(number * 7)),
                    more,
                )
            }),
            ("Feed, following 10,000 who write", &|_| {
                get(FOLLOWS_THE_BUSY, "/feed", more)
            }),
            ("Feed, following 10,000 who never write", &|_| {
                get(FOLLOWS_THE_SILENT, "/feed", "data-note")
            }),
            ("Feed, following 50 with 2,000 notes each", &|_| {
                get(FOLLOWS_THE_PROLIFIC, "/feed", more)
            }),
            ("A note", &|number| {
                get(regular(number), "/notes/2", "data-note")
            }),
            ("A note with 100,000 likes", &|number| {
                get(regular(number), "/notes/1", "value=\"100000\"")
            }),
        ],
    );
    site.compare(
        "",
        &[
            ("Post", &|number| post(regular(number))),
            ("Post, with a million fans", &|_| post(HAS_A_MILLION_FANS)),
        ],
    );

    println!("\n| Search | Seconds | Notes found |\n|---|---|---|");
    for words in [
        "lotus",
        "table77777",
        "%E5%B0%8F%E7%AC%BC",
        "lotus+durian",
        "zq",
    ] {
        let started = Instant::now();
        let page = app.guest().visit(&format!("/notes?q={words}"));
        println!(
            "| {words} | {:.3} | {} |",
            started.elapsed().as_secs_f64(),
            page.notes().len()
        );
    }
}

/// Each round gives every writer a note, in a scattered order. Fifty of them write one note in ten besides.
fn write_notes(app: &TestApp) {
    let reply = "Count me in. I can be there by seven, and I will bring the plum wine.";
    let body = "Six of us, two broths, three hours. The lotus root is the thing to order twice.";
    for round in 0..10 {
        let scattered = format!("2 + (id * 7919 + {round} * 104729) % {}", LAST_WRITER - 1);
        app.sql(&format!(
            "INSERT INTO notes (author_id, audience, created_at, body, photos)
             SELECT CASE WHEN id % 10 = 0 THEN 20000 + (id - id % 10) % 490 / 10 + {round} % 2 ELSE {scattered} END,
                    0, 0, '{body}', '[]'
             FROM diners WHERE id <= {DINERS} ORDER BY id"
        ));
    }
    app.sql(&format!(
        "INSERT INTO likes SELECT 1, id, 1, id FROM diners WHERE id <= {DINERS}"
    ));
    // Every other note has three replies.
    for writer in 0..3 {
        app.sql(&format!(
            "INSERT INTO replies (note_id, writer_id, body, audience, created_at)
             SELECT id, 2 + (id + {writer} * 31) % {REGULARS}, '{reply}', 0, 0 FROM notes WHERE id % 2 = 0"
        ));
    }
    app.sql("UPDATE notes SET repliers = 2, reply_count = 3 WHERE id % 2 = 0");
    app.sql("INSERT INTO note_words SELECT id, CONCAT(LOWER(body), ' table', id) FROM notes WHERE id > 1");
    app.sql("INSERT INTO note_words VALUES (1, '|小|笼|包|')");
    for liker in 0..5 {
        app.sql(&format!(
            "INSERT INTO likes SELECT id, 2 + (id + {liker} * 97) % {REGULARS}, 1, id FROM notes
             WHERE id > 1 AND author_id < 2 + {REGULARS}"
        ));
    }
}

fn add_follows(app: &TestApp) {
    let followed = [
        (FOLLOWS_THE_BUSY, 30_001, 40_000),
        (FOLLOWS_THE_SILENT, LAST_WRITER + 1, DINERS + 1),
        (FOLLOWS_THE_PROLIFIC, 20_000, 20_049),
    ];
    for (fan, first, last) in followed {
        app.sql(&format!("DELETE FROM follows WHERE diner_id = {fan}"));
        app.sql(&format!("{NEW_FOLLOW} SELECT {fan}, id, 1, 0, 0, 0 FROM diners WHERE id BETWEEN {first} AND {last}"));
    }
    for round in 1..=10 {
        let id = format!("id + {round} * 200000");
        app.sql(&format!(
            "INSERT INTO diners (id, handle, handle_key, name, name_key, bio, created_at)
             SELECT {id}, {id}, {id}, '', '', '', 0 FROM diners WHERE id <= {DINERS}"
        ));
    }
    app.sql(&format!(
        "{NEW_FOLLOW} SELECT id, {HAS_A_MILLION_FANS}, 1, 0, 0, 0 FROM diners WHERE id > 200000"
    ));
}
