//! Loads the real server over loopback HTTP, and prints the tables of `docs/performance.md`. Linux only.
//!
//! `cargo bench --all-features -- [sqlite] [mysql] [PART]...` picks databases, and parts: `1` and `10` for a graph of so many
//! million follows, `notes`, `chances`, `crowds`, `growth`, `photos`, `visits`, `announcements` and `api`.
//! `gitea=PROGRAM`, and `edges=FILE [until=PERIOD]`, each run one comparison instead.

mod announcements;
mod api;
mod chances;
mod crowds;
mod gitea;
mod graph;
mod growth;
mod load;
mod notes;
mod photos;
mod recall;
mod scenes;
mod search;
#[expect(
    dead_code,
    unused_imports,
    reason = "the tests' site, of which this needs only a part"
)]
#[path = "../../tests/app/support/mod.rs"]
mod support;
mod usage;
mod visits;

use std::time::Instant;

use support::TestApp;
use support::database::{MySql, name_in};

fn main() {
    if let Some(program) = option("gitea") {
        return gitea::measure(app_on(""), &program);
    }
    if let Some(file) = option("edges") {
        return recall::measure(
            app_on(""),
            &file,
            option("until").map(|period| period.parse().unwrap()),
        );
    }
    for database in chosen(&["sqlite", "mysql"]) {
        for part in chosen(&[
            "1",
            "10",
            "search",
            "notes",
            "chances",
            "crowds",
            "growth",
            "photos",
            "visits",
            "announcements",
            "api",
        ]) {
            println!("\n## {database}, {part}\n");
            let mysql = (database == "mysql")
                .then(|| MySql::private("--innodb-buffer-pool-size=6G --innodb-log-file-size=2G"));
            let url = mysql.as_ref().map(MySql::create).unwrap_or_default();
            let app = app_on(&url);
            match part {
                "crowds" => crowds::measure(app),
                "growth" => growth::measure(app),
                "photos" => photos::measure(app),
                "visits" => visits::measure(app),
                "announcements" => announcements::measure(app),
                "api" => api::measure(app),
                "search" => search::measure(app),
                "notes" => notes::measure(app),
                "chances" => chances::measure(app),
                millions => measure(
                    app,
                    mysql.as_ref(),
                    millions.parse::<usize>().unwrap() * 100_000,
                ),
            }
        }
    }
}

fn app_on(database_url: &str) -> TestApp {
    TestApp::stopped(&[
        ("DATABASE_URL", database_url),
        ("RUST_LOG", "warn"),
        ("POTLUCK_TEST_CLOCK", ""),
    ])
}

fn option(name: &str) -> Option<String> {
    std::env::args().find_map(|word| Some(word.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
}

/// Those that the command line names, or else all.
fn chosen(all: &[&'static str]) -> Vec<&'static str> {
    let is_named = |word: &&str| std::env::args().any(|given| given == *word);
    let named: Vec<_> = all.iter().copied().filter(is_named).collect();
    if named.is_empty() {
        all.to_vec()
    } else {
        named
    }
}

fn measure(mut app: TestApp, mysql: Option<&MySql>, diners: usize) {
    let url = app.setting("DATABASE_URL").to_owned();
    let sql_bytes = |app: &TestApp| match mysql {
        Some(mysql) => {
            let size = "SELECT SUM(file_size) FROM information_schema.innodb_sys_tablespaces WHERE name LIKE";
            mysql
                .query(&format!("{size} '{}/%'", name_in(&url)))
                .trim()
                .parse()
                .unwrap()
        }
        None => app.path("data/potluck.db").metadata().unwrap().len() as usize,
    };

    let graph = graph::write(&app, diners);
    timed(&app, &["import", "diners", &graph.diners_file]);
    let before = sql_bytes(&app);
    timed(&app, &["import", "follows", &graph.follows_file]);
    timed(&app, &["index", "rebuild"]);
    let redis_bytes = app
        .redis
        .ask::<redis::InfoDict>("INFO memory")
        .get::<usize>("used_memory")
        .unwrap();
    let [in_sql, in_redis] =
        [sql_bytes(&app) - before, redis_bytes].map(|bytes| bytes / graph.follows);
    println!(
        "{} follows: {in_sql} bytes each in SQL, {in_redis} in Redis\n",
        graph.follows
    );

    let crowd = graph::sign_in(&app);
    app.server.start();
    app.settle();
    graph::wait_for_packs(&app);
    let admin = app.admin();
    (0..100).for_each(|_| drop(admin.publish(&[1, 3, 10], &[])));
    let site = load::Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };
    println!("| Work | Requests/s | p50 ms | p99 ms | CPU µs |\n|---|---|---|---|---|");
    scenes::suggestions(&site, graph::REGULARS, "");
    scenes::pages(&site, diners, "");
    println!(
        "| Peak memory: {} MB, and Redis {} MB |",
        usage::peak_megabytes(site.process),
        usage::peak_megabytes(app.redis.process.id())
    );
    scenes::writes(&app, &site);

    app.server.process.kill();
    let mut plain = app.another_server();
    plain.process.command.env("REDIS_URL", "off");
    plain.start();
    let site = load::Site {
        origin: plain.origin.clone(),
        process: plain.process.id(),
        ..site
    };
    scenes::suggestions(&site, 32, ", no Redis");
    scenes::pages(&site, diners, ", no Redis");
    drop(plain);

    app.server.start();
    let site = load::Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        ..site
    };
    scenes::long_work(&app, &site);

    let backup = app.file("backup", "");
    timed(&app, &["backup", &backup]);
    let empty = mysql.map(MySql::create).unwrap_or_default();
    timed(&app_on(&empty), &["restore", &backup]);
}

fn timed(app: &TestApp, words: &[&str]) {
    let started = Instant::now();
    let mut potluck = app.command();
    potluck.args(words).stdout(std::process::Stdio::null());
    let megabytes = usage::run_to_end(potluck);
    println!(
        "{}: {:.1} s, {megabytes} MB",
        words[..2].join(" "),
        started.elapsed().as_secs_f64()
    );
}
