//! Potluck beside Gitea, which also has profiles, a follow button and paged fans. Both are on SQLite, with one graph.

use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use diesel::Connection;
use diesel::connection::SimpleConnection;
use tempfile::TempDir;

use crate::graph;
use crate::load::{Request, Requests, Site, Until};
use crate::support::{PASSWORD, Process, TestApp, Visitor, free_port, wait_for};

const DINERS: usize = 200_000;
const ROUNDS: usize = 3;
const NOBODY: &str = "65534";

/// Diner 1 browses. Diners 1 and 2 have 200 fans and follows each, and nearly everyone follows diner 3.
fn follows() -> Vec<(usize, usize)> {
    let circle = |me: usize| {
        (1000 + me..DINERS)
            .step_by(1000)
            .flat_map(move |other| [(other, me), (me, other - me % 2)])
    };
    (1000..DINERS)
        .map(|fan| (fan, 3))
        .chain(circle(1))
        .chain(circle(2))
        .collect()
}

pub fn measure(mut app: TestApp, program: &str) {
    let edges: Vec<_> = follows()
        .iter()
        .map(|(fan, star)| format!("{fan} {star}"))
        .collect();
    let diners: String = (1..=DINERS).map(|id| format!("{id},diner{id}\n")).collect();
    app.run(&[
        "import",
        "diners",
        &app.file("diners.csv", format!("id,handle\n{diners}")),
    ]);
    app.run(&[
        "import",
        "follows",
        &app.file("follows.txt", edges.join("\n")),
    ]);
    let crowd = graph::cookies_of(&app, &[1]);
    app.server.start();
    app.settle();
    let ours = Site {
        origin: app.server.origin.clone(),
        process: app.server.process.id(),
        crowd,
    };
    let home = TempDir::new().unwrap();
    let (process, theirs, token) = start(program, home.path());
    let deep = (0..500).fold("/diners/diner3/fans".to_owned(), |path, _| {
        app.guest().visit(&path).link("next").unwrap()
    });

    println!("| Work | Potluck, per second | Gitea | Ratio |\n|---|--:|--:|--:|");
    let pages = [
        ("A profile", "/diners/diner2", "/diner2"),
        (
            "A page of fans",
            "/diners/diner1/fans",
            "/diner1?tab=followers",
        ),
        (
            "The profile of a diner with 199,000 fans",
            "/diners/diner3",
            "/diner3",
        ),
        (
            "Their fans, 10,000 in",
            &deep,
            "/diner3?tab=followers&page=667",
        ),
    ];
    let get = |path: &str| (0, Request::Get(path.to_owned(), "diner".to_owned()));
    for (name, our_path, their_path) in pages {
        compare(
            name,
            [(&ours, &|_| get(our_path)), (&theirs, &|_| get(their_path))],
        );
    }
    let toggle = |number: usize| (100 + number % 128, ["follow", "unfollow"][number / 128 % 2]);
    let our_toggle = |(star, button)| (0, Request::Post(format!("/diners/diner{star}/{button}")));
    let their_toggle = |(star, button)| {
        (
            0,
            Request::PostToPeer(format!("/diner{star}?action={button}"), token.clone()),
        )
    };
    compare(
        "Follow and unfollow",
        [
            (&ours, &|n| our_toggle(toggle(n))),
            (&theirs, &|n| their_toggle(toggle(n))),
        ],
    );
    let [potluck, redis, gitea] =
        [&app.server.process, &app.redis.process, &process].map(Process::peak_megabytes);
    println!("| Peak memory | {potluck} MB, and Redis {redis} MB | {gitea} MB | |");
}

/// Prints the round with the median ratio.
fn compare(name: &str, rivals: [(&Site, Requests); 2]) {
    let mut rounds = [(); ROUNDS]
        .map(|()| rivals.map(|(site, requests)| site.load(Until::Seconds(3), requests).rate));
    rounds.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    let [ours, theirs] = rounds[ROUNDS / 2];
    println!(
        "| {name} | {ours:.0} | {theirs:.0} | {:.0}x |",
        ours / theirs
    );
}

/// With diner 1 signed in. Also gives their CSRF token.
fn start(program: &str, home: &Path) -> (Process, Site, String) {
    let (port, database) = (free_port(), home.join("gitea.db").display().to_string());
    let settings = format!(
        "[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {port}\nOFFLINE_MODE = true\nDISABLE_SSH = true\n\
         [database]\nDB_TYPE = sqlite3\nPATH = {database}\nSQLITE_JOURNAL_MODE = WAL\n\
         [security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n[log]\nLEVEL = Error\n"
    );
    std::fs::write(home.join("app.ini"), settings).unwrap();
    let run = |words: &str| {
        assert!(
            gitea(program, home, words)
                .output()
                .unwrap()
                .status
                .success(),
            "gitea {words}"
        )
    };
    run("migrate");
    run(&format!(
        "admin user create --username diner1 --email one@example.invalid --password {PASSWORD} --must-change-password=false"
    ));
    let mut sql = diesel::SqliteConnection::establish(&database).unwrap();
    let pairs = follows()
        .iter()
        .map(|(fan, star)| format!("({fan}, {star})"))
        .collect::<Vec<_>>()
        .join(",");
    let people = format!(
        "WITH RECURSIVE ids (id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM ids WHERE id < {DINERS})
         INSERT INTO user (id, name, lower_name, email, passwd, avatar, avatar_email, type, is_active)
         SELECT id, 'diner' || id, 'diner' || id, id || '@example.invalid', '', '', '', 0, 1 FROM ids"
    );
    sql.batch_execute(&format!(
        "{people}; INSERT INTO follow (user_id, follow_id) VALUES {pairs}"
    ))
    .unwrap();

    let mut process = Process::new(gitea(program, home, "web"));
    process.start();
    let visitor = Visitor::new(&format!("http://127.0.0.1:{port}"));
    wait_for("Gitea", || visitor.try_get("/user/login").is_ok());
    // It has no index on fans, and drops or refuses one that it finds at its start.
    sql.batch_execute(
        "PRAGMA busy_timeout = 9000; CREATE INDEX by_star ON follow (follow_id, user_id); ANALYZE",
    )
    .unwrap();
    visitor
        .try_post(
            "/user/login",
            &[("user_name", "diner1"), ("password", PASSWORD)],
        )
        .unwrap();
    let token = visitor
        .visit("/user/settings")
        .values("[name=_csrf]", "value")
        .remove(0);
    let site = Site {
        origin: visitor.origin.clone(),
        process: process.id(),
        crowd: vec![visitor.cookies()],
    };
    (process, site, token)
}

/// Gitea will not run as root.
fn gitea(program: &str, home: &Path, words: &str) -> Command {
    let mut command = Command::new("setpriv");
    if Path::new("/proc/self").metadata().unwrap().uid() == 0 {
        assert!(
            Command::new("chown")
                .args(["-R", NOBODY])
                .arg(home)
                .status()
                .unwrap()
                .success()
        );
        command.args(["--clear-groups", "--reuid", NOBODY, "--regid", NOBODY]);
    }
    command
        .env_clear()
        .env("HOME", home)
        .env("PATH", "/usr/bin:/bin")
        .current_dir(home);
    command
        .arg(program)
        .arg("--work-path")
        .arg(home)
        .arg("--config")
        .arg(home.join("app.ini"))
        .args(words.split(' '));
    command
}
