//! Finding one among a million diners.

use std::time::Instant;

use crate::graph;
use crate::load::{Request, Site, Until};
use crate::support::TestApp;

const DINERS: usize = 1_000_000;

pub fn measure(mut app: TestApp) {
    let graph = graph::write(&app, DINERS);
    app.run(&["import", "diners", &graph.diners_file]);
    let crowd = graph::sign_in(&app);
    app.server.start();
    let started = Instant::now();
    app.settle();
    graph::wait_for_packs(&app);
    println!("Ready after {:.0?}\n", started.elapsed());
    let site = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };

    println!("| Search | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    for (name, query, expected) in [
        ("A handle", "diner99999", "diner99999"),
        ("The start of a name", "meitom", "meitom"),
        ("Part of a name", "omwenk", "omwenk"),
        ("No match", "zzz", "Nobody"),
        ("No match, of common letters", "enemy", "Nobody"),
    ] {
        site.measure(name, Until::Seconds(4), &|number| {
            let request = Request::Get(format!("/diners?q={query}"), expected.to_owned());
            (number % graph::REGULARS, request)
        });
    }
}
