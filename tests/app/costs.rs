//! What a page costs, in counts: a star's must be what anyone's is.

use crate::support::*;

const FANS: usize = 6000;

fn load(app: &TestApp) -> Visitor {
    let fans: Vec<_> = (10..10 + FANS)
        .map(|id| format!("{id} 2, {id} {}", id + 1))
        .collect();
    app.load(
        "mei star tom",
        &format!(
            "mei star, mei 10, mei 11, star 10, star 12, 10 tom, {}",
            fans.join(", ")
        ),
    );
    let admin = app.admin();
    admin.publish(&[1], &[]);
    admin.publish(&[1], &[("most_visit_codes", "3")]);
    admin.open_place("orchard", "tom", &[]);
    let invited = format!("handle\n{}", numbered("invited", FANS).join("\n"));
    app.run(&[
        "import",
        "diners",
        "--invited",
        &app.file("invited.csv", invited),
    ]);
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at) SELECT 1, id, 0, 0, id FROM diners WHERE id >= 10 AND status = 0 AND handle <> 'orchard'");
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at, chances) SELECT 2, diner_id, 0, 0, 0, 2 FROM entries");
    app.sql("INSERT INTO notes (author_id, audience, created_at, body, photos) SELECT id, 0, 0, 'Lunch', '[]' FROM diners WHERE status = 0 ORDER BY id");
    app.sql("UPDATE notes SET place_id = (SELECT diner_id FROM places)");
    app.sql("INSERT INTO likes SELECT 2, id, 1, id FROM diners WHERE status = 0");
    app.run(&["index", "rebuild"]);
    app.settle();
    let mei = app.sign_in("mei");
    mei.visit("/suggestions");
    mei
}

/// Each page, with its SQL statements and Redis round trips.
const PAGES: [(&str, [usize; 2]); 14] = [
    ("/diners/orchard", [12, 4]),
    ("/diners/orchard/mentions", [7, 2]),
    ("/lotteries/2", [5, 1]),
    ("/feed", [2, 1]),
    ("/notes/2", [3, 1]),
    ("/diners/star", [6, 2]),
    ("/diners/star/fans", [4, 1]),
    ("/diners/star/fans?after=9000000000000000_3000", [4, 1]),
    ("/diners/star/following", [4, 1]),
    ("/diners/star/known-fans", [2, 2]),
    ("/lotteries/1", [5, 1]),
    ("/lotteries/1/entrants?after=3000_3000", [4, 1]),
    ("/notifications", [3, 1]),
    ("/diners?after=0_3000", [3, 1]),
];

#[test]
fn each_page_makes_a_fixed_number_of_statements_and_round_trips() {
    let metrics = format!("127.0.0.1:{}", free_port());
    let app = TestApp::with(&[("POTLUCK_METRICS_BIND", &metrics)]);
    let mei = load(&app);
    let counters = || {
        let text = Visitor::new(&format!("http://{metrics}"))
            .visit("/metrics")
            .body;
        let value = |name| {
            text.lines()
                .find_map(|line| line.strip_prefix(name))
                .unwrap()
                .parse::<usize>()
                .unwrap()
        };
        [
            "potluck_sql_statements_total ",
            "potluck_redis_round_trips_total ",
        ]
        .map(value)
    };
    // Background jobs read too, now and then, so the least of a few tries is the page's own.
    let cost = |path: &str| {
        let once = |_| (counters(), mei.visit(path), counters());
        (0..6)
            .map(once)
            .map(|(before, _, after)| [0, 1].map(|kind| after[kind] - before[kind]))
            .min()
            .unwrap()
    };
    // SQLite also begins and ends a snapshot.
    let more = if database::is_mysql() { 0 } else { 2 };
    assert_eq!(
        ["/readyz", "/lotteries/1/version"].map(cost),
        [[1 + more, 1], [2 + more, 1]]
    );
    // MySQL lists a feed's ids before it loads the notes.
    let more_for = |path| more + usize::from(path == "/feed" && database::is_mysql());
    assert_eq!(
        PAGES.map(|(path, _)| (path, cost(path))),
        PAGES.map(|(path, [sql, redis])| (path, [sql + more_for(path), redis]))
    );
}

#[test]
fn redis_is_asked_about_a_note_only_from_its_first_like() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let note = mei.write("Dinner", &[]);
    let likes_and_whether_asked = || {
        app.settle();
        app.redis.tell("CONFIG RESETSTAT");
        let likes = mei.visit("/feed").count("likes");
        let commands: String = app.redis.ask("INFO commandstats");
        (likes, commands.contains("cmdstat_scard"))
    };
    assert_eq!(likes_and_whether_asked(), (0, false));
    for (button, likes) in [("like", 1), ("unlike", 0), ("like", 1)] {
        mei.tap(&note, button);
        assert_eq!(likes_and_whether_asked(), (likes, true));
    }
}

#[test]
fn sqlite_plans_no_scan_or_sort_for_any_list() {
    let mut lists = plans_for(&PAGES.map(|(path, _)| path));
    // These merge the newest few notes of each author, which is a sort of bounded size.
    lists.retain(|(query, _)| {
        query.contains("seen.id") && !query.contains("ON author_id = account")
    });
    assert!(lists.len() >= 5);
    for (query, plan) in lists {
        // `nearest` is one page of ids.
        let is_slow = |step: &String| {
            step.starts_with("SCAN") && step != "SCAN nearest" || step.contains("TEMP B-TREE")
        };
        assert!(!plan.iter().any(is_slow), "{plan:?} for {query}");
    }
}

#[test]
fn sqlite_finds_the_places_without_reading_every_diner() {
    let mut lists = plans_for(&["/", "/places"]);
    lists.retain(|(query, _)| query.contains("places"));
    assert!(lists.len() >= 2);
    for (query, plan) in lists {
        assert!(
            !plan.iter().any(|step| step.starts_with("SCAN diners")),
            "{query}"
        );
    }
}

#[test]
fn sqlite_skips_through_no_index_for_the_overview() {
    let plans = plans_for(&["/admin"]);
    assert!(plans.iter().any(|(query, _)| query.contains("COUNT")));
    for (query, plan) in plans {
        let is_slow = |step: &String| {
            ["ANY(", "SCAN diners", "SCAN follows", "SCAN entries"]
                .iter()
                .any(|slow| step.contains(slow))
        };
        assert!(!plan.iter().any(is_slow), "{plan:?} for {query}");
    }
}

#[test]
fn sqlite_has_all_its_indexes_and_statistics_after_a_restore() {
    let [made, restored] = [(); 2].map(|()| TestApp::stopped(&[("DATABASE_URL", "")]));
    made.load("mei", "");
    made.run(&["backup", &made.file("backup", "")]);
    restored.run(&["restore", made.path("backup").to_str().unwrap()]);
    assert_eq!(made.count("sqlite_schema"), restored.count("sqlite_schema"));
    assert_eq!(
        [made.count("sqlite_stat1"), restored.count("sqlite_stat1")],
        [10, 10]
    );
}

/// Each query that these pages make, with the steps that SQLite plans for it.
fn plans_for(paths: &[&str]) -> Vec<(String, Vec<String>)> {
    use diesel::prelude::*;
    #[derive(QueryableByName)]
    struct Step {
        #[diesel(sql_type = diesel::sql_types::Text)]
        detail: String,
    }
    let app = TestApp::with(&[("DATABASE_URL", ""), ("RUST_LOG", "potluck=trace")]);
    let mei = load(&app);
    let admin = app.sign_in("chef");
    for path in paths {
        if path.starts_with("/admin") {
            &admin
        } else {
            &mei
        }
        .visit(path);
    }
    let (log, mut sql) = (app.server.process.log(), database::sqlite(app.path("data")));
    let with_plan = |query: &str| {
        let explain = diesel::sql_query(format!("EXPLAIN QUERY PLAN {}", query.replace('?', "1")));
        let steps: Vec<Step> = explain.load(&mut sql).unwrap();
        (
            query.to_owned(),
            steps.into_iter().map(|step| step.detail).collect(),
        )
    };
    let queries = log
        .lines()
        .filter_map(|line| Some(line.split_once("prepared ")?.1));
    queries
        .filter(|query| query.starts_with("SELECT"))
        .map(with_plan)
        .collect()
}

#[cfg(feature = "mysql")]
#[test]
fn mysql_reads_few_rows_for_any_page() {
    let mysql = database::MySql::private("");
    let app = TestApp::with(&[("DATABASE_URL", &mysql.create())]);
    let mei = load(&app);
    app.sql("INSERT INTO notes (author_id, audience, created_at, body, photos) SELECT 10, 0, 0, 'More', '[]' FROM diners");
    let rows_read = || {
        let status = mysql.query("SHOW GLOBAL STATUS LIKE 'Handler_read%'");
        status
            .split_whitespace()
            .filter_map(|word| word.parse::<usize>().ok())
            .sum::<usize>()
    };
    for (path, _) in PAGES {
        let once = |_| (rows_read(), mei.visit(path), rows_read());
        let least = (0..3)
            .map(once)
            .map(|(before, _, after)| after - before)
            .min()
            .unwrap();
        assert!(least < FANS / 4, "{path} read {least} rows");
    }
}

#[test]
fn hiding_a_diner_changes_no_set_of_a_note_that_they_like() {
    let app = TestApp::start();
    let (mei, admin) = (load(&app), app.sign_in("chef"));
    app.sql("INSERT INTO likes SELECT id, 3, 1, 0 FROM notes WHERE id <> 2");
    app.run(&["index", "rebuild"]);
    for (step, likes) in [("suspend", 0), ("restore", 1)] {
        admin.act(
            &format!("/admin/diners/tom/{step}"),
            &[("reason", "Why not")],
        );
        assert_eq!(mei.visit("/notes/1").count("likes"), likes);
    }
    assert_eq!(
        app.count("change_log WHERE changes LIKE '%potluck:likes%'"),
        0
    );

    app.sign_in("tom")
        .act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(mei.visit("/notes/1").count("likes"), 0);
    wait_for("the sweep", || app.count("hidden_likers") == 0);
    assert_eq!(mei.visit("/notes/1").count("likes"), 0);
    app.run(&["index", "check"]);
}

#[test]
fn sqlite_compares_places_from_indexes_alone() {
    let mut plans = plans_for(&["/admin/lotteries/compare"]);
    plans.retain(|(query, _)| query.contains("created_at BETWEEN"));
    assert_eq!(plans.len(), 1);
    assert!(plans[0].1[0].contains("COVERING INDEX"), "{plans:?}");
}

#[test]
fn a_cold_profile_is_under_sixty_kilobytes_and_its_assets_are_kept() {
    let app = TestApp::start();
    let mut mei = load(&app);
    mei.headers.push(("Accept-Encoding", "gzip".into()));
    let page = mei.visit("/diners/star");
    let assets: Vec<_> = [
        page.values("link[rel=stylesheet], link[rel=icon]", "href"),
        page.values("script", "src"),
    ]
    .concat()
    .iter()
    .map(|path| mei.visit(path))
    .collect();
    assert!(
        assets
            .iter()
            .all(|asset| asset.header("Cache-Control").contains("immutable")
                && asset.header("Content-Encoding") == "gzip")
    );
    assert!(
        assets
            .iter()
            .chain([&page])
            .map(|part| part.bytes.len())
            .sum::<usize>()
            < 60_000
    );
    mei.headers = vec![("Accept-Encoding", "br, gzip;q=0".into())];
    let script = mei.visit(&page.values("script", "src")[0]);
    assert_eq!(script.header("Content-Encoding"), "");
}
