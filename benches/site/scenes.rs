//! The work that is measured.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::graph::{CROWD, REGULARS};
use crate::load::{Request, Site, Until};
use crate::support::TestApp;

const A_WHILE: Until = Until::Seconds(3);

fn get(number: usize, path: impl Into<String>, expected: impl Into<String>) -> (usize, Request) {
    (
        number % REGULARS,
        Request::Get(path.into(), expected.into()),
    )
}

pub fn regular(number: usize) -> String {
    format!("diner{}", 2 + number * 7 / 3 % REGULARS)
}

pub fn profile(number: usize) -> (usize, Request) {
    get(
        number,
        format!("/diners/{}", regular(number)),
        r#"data-count="following" value="5"#,
    )
}

pub fn list(number: usize, list: &str) -> (usize, Request) {
    get(
        number,
        format!("/diners/{}/{list}", regular(number)),
        if list == "fans" {
            "rel=\"next\""
        } else {
            "data-list"
        },
    )
}

/// Each regular follows one diner, then unfollows them, so that every request changes a row.
fn toggle(number: usize) -> (usize, Request) {
    let (round, who) = (number / REGULARS, number % REGULARS);
    (
        who,
        Request::Post(format!(
            "/diners/diner{}/{}",
            20_000 + round / 2 * REGULARS % 50_000 + who,
            ["follow", "unfollow"][round % 2]
        )),
    )
}

/// Ranking is slow without Redis, so fewer diners then take part.
pub fn suggestions(site: &Site, diners: usize, note: &str) {
    let page = |number| get(number % diners, "/suggestions", "data-diner");
    site.measure(
        &format!("Suggestions, cold{note}"),
        Until::Requests(diners),
        &page,
    );
    site.measure(&format!("Suggestions, cached{note}"), A_WHILE, &page);
    site.measure(
        &format!("Home, with 100 open lotteries{note}"),
        A_WHILE,
        &|number| get(number % diners, "/", "/lotteries/"),
    );
}

pub fn pages(site: &Site, fans: usize, note: &str) {
    let (count, newest) = (
        format!("data-count=\"fans\" value=\"{fans}\""),
        format!("\"diner{}\"", fans + 1),
    );
    site.compare(
        note,
        &[
            ("Fixed body", &|number| get(number, "/healthz", "ok")),
            ("Profile", &profile),
            ("Star's profile", &|number| {
                get(number, "/diners/diner1", &count)
            }),
            ("Fans", &|number| list(number, "fans")),
            ("Star's fans, first page", &|number| {
                get(number, "/diners/diner1/fans", &newest)
            }),
            ("Star's fans, last page", &|number| {
                get(number, "/diners/diner1/fans?before=0_0", "\"diner2\"")
            }),
            ("Known fans", &|number| list(number, "known-fans")),
        ],
    );
}

pub fn writes(app: &TestApp, site: &Site) {
    site.measure("Mix, 90% reads", A_WHILE, &|number| match number % 10 {
        0 => toggle(number / 10),
        1..6 => profile(number),
        6..9 => list(number, "fans"),
        _ => list(number, "common"),
    });
    site.measure("Follow and unfollow", A_WHILE, &toggle);
    let afresh = |number| toggle(number + 100 * REGULARS);
    println!(
        "| Follow and unfollow, 64 connections {}",
        site.load_over(64, A_WHILE, &afresh)
    );
    let lottery = "/lotteries/1";
    site.measure("Rush of 10,000 entries", Until::Requests(CROWD), &|who| {
        (who, Request::Post(format!("{lottery}/enter")))
    });
    assert_eq!(app.guest().visit(lottery).count("entrants"), CROWD);
    let note = app.sign_in("chef").write("Lunch", &[]);
    site.measure("Rush of 10,000 likes", Until::Requests(CROWD), &|who| {
        (who, Request::Post(format!("{note}/like")))
    });
    assert_eq!(app.guest().visit(&note).count("likes"), CROWD);
}

/// Everyone enters the lottery of the rush, which is then drawn.
pub fn long_work(app: &TestApp, site: &Site) {
    app.sql(&format!(
        "INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at)
         SELECT 1, id, 0, 0, id FROM diners WHERE id >= {} AND role = 0",
        2 + CROWD
    ));
    app.run(&["index", "rebuild"]);
    app.settle();
    let admin = app.sign_in("chef");
    println!(
        "\n| Long work | Seconds | Slowest page meanwhile, ms | Slowest follow meanwhile, ms |\n|---|---|---|---|"
    );
    meanwhile(site, "The admins' overview", || drop(admin.visit("/admin")));
    meanwhile(site, "Close, everyone entered", || {
        admin.step("/lotteries/1", "close", &[])
    });
    meanwhile(site, "Draw three prizes", || {
        admin.step("/lotteries/1", "draw", &[])
    });
    meanwhile(site, "Suspend the star", || {
        drop(admin.act("/admin/diners/diner1/suspend", &[("reason", "Benchmark")]))
    });
    app.verify("/lotteries/1");
}

pub fn meanwhile(site: &Site, name: &str, work: impl FnOnce()) {
    let is_over = AtomicBool::new(false);
    let slowest = |request: fn(usize) -> (usize, Request)| {
        let (agent, numbers) = (
            site.agent(),
            (0..).take_while(|number| *number == 0 || !is_over.load(Ordering::Relaxed)),
        );
        let times = numbers
            .map(request)
            .map(|(who, request)| site.send(&agent, who, &request).unwrap());
        times
            .inspect(|_| thread::sleep(Duration::from_millis(10)))
            .max()
            .unwrap()
            .as_millis()
    };
    thread::scope(|scope| {
        let [pages, follows] = [|number| list(number, "fans"), toggle]
            .map(|request| scope.spawn(move || slowest(request)));
        let started = Instant::now();
        // The two would otherwise go on for ever after a failure.
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        let seconds = started.elapsed().as_secs_f64();
        is_over.store(true, Ordering::Relaxed);
        outcome.unwrap();
        println!(
            "| {name} | {seconds:.2} | {} | {} |",
            pages.join().unwrap(),
            follows.join().unwrap()
        );
    });
}
