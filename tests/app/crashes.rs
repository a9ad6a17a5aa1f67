//! Servers that die, and SQL that goes away.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::*;

const CLIENTS: usize = 32;

#[test]
fn no_acknowledged_write_is_lost_while_servers_and_redis_are_killed_in_turn() {
    let (mut app, handles) = (TestApp::start(), numbered("fan", CLIENTS));
    let mut other = app.another_server();
    other.start();
    app.load(&handles.join(" "), "");
    let lottery = app.admin().publish(&[1], &[]);
    let on_both = |diner: Visitor| {
        (
            diner.csrf(),
            [diner.at(&app.server.origin), diner.at(&other.origin)],
        )
    };
    let clients: Vec<_> = handles
        .iter()
        .map(|handle| on_both(app.sign_in(handle)))
        .collect();
    let (is_over, writes) = (AtomicBool::new(false), AtomicUsize::new(0));

    // Target 0 is the lottery. A write that got no answer may have happened or not.
    let client = |me: usize| {
        let (mut chance, mut known, (csrf, servers)) = (
            StdRng::seed_from_u64(me as u64),
            HashMap::new(),
            &clients[me],
        );
        while !is_over.load(Relaxed) {
            let (target, wanted) = (chance.random_range(0..=CLIENTS), chance.random_bool(0.6));
            let path = match target {
                0 => format!("{lottery}/{}", if wanted { "enter" } else { "withdraw" }),
                _ => format!(
                    "/diners/fan{target}/{}",
                    if wanted { "follow" } else { "unfollow" }
                ),
            };
            if servers[chance.random_range(0..2)]
                .try_post(&path, &[("csrf", csrf)])
                .is_ok_and(|page| page.status == 303)
            {
                known.insert(target, wanted);
                writes.fetch_add(1, Relaxed);
            } else {
                known.remove(&target);
            }
        }
        known
    };
    let acknowledged = thread::scope(|scope| {
        let faults = scope.spawn(|| {
            let let_writes_in = || {
                let goal = writes.load(Relaxed) + 100;
                wait_for("writes to go on", || writes.load(Relaxed) > goal);
            };
            for round in 0..3 {
                for server in [&mut app.server, &mut other] {
                    server.process.kill();
                    let_writes_in();
                    server.start();
                }
                if round == 1 {
                    app.redis.tell("SAVE");
                }
                let_writes_in();
                app.redis.process.kill();
                let_writes_in();
                app.redis.restart();
                app.settle();
            }
        });
        let running = scope.spawn(|| at_once(CLIENTS, client));
        let outcome = faults.join();
        is_over.store(true, Relaxed);
        outcome.and(running.join()).unwrap()
    });

    let (follows, entrants) = (
        app.follows(),
        app.guest().listed(&format!("{lottery}/entrants")),
    );
    for (me, known) in (1..).zip(acknowledged) {
        for (target, wanted) in known {
            let is_there = if target == 0 {
                entrants.contains(&format!("fan{me}"))
            } else {
                follows.contains(&format!("{me} {target}"))
            };
            assert_eq!(is_there, wanted, "{me} and {target}");
        }
    }
    app.settle();
    app.run(&["index", "check"]);
}

#[test]
fn sigterm_finishes_a_request_in_flight() {
    let mut app = TestApp::start();
    let address = app.server.origin.replace("http://", "");
    let mut stream = std::net::TcpStream::connect(&address).unwrap();
    let head = "POST /signin HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 6\r\nExpect: 100-continue\r\n\r\n";
    stream.write_all(head.as_bytes()).unwrap();
    stream.read_exact(&mut [0; 25]).unwrap();
    app.server.process.signal("TERM");
    wait_for("the port to close", || {
        app.guest().try_get("/healthz").is_err()
    });
    stream.write_all(b"csrf=x").unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    drop(stream);
    assert_eq!(&status, b"HTTP/1.1 403");
    assert!(app.server.process.wait().success());
}

#[test]
fn the_private_redis_ends_with_a_killed_server() {
    let mut app = TestApp::with(&[("REDIS_URL", "")]);
    app.run(&["index", "check"]);
    app.server.process.kill();
    wait_for("the private Redis to end", || {
        std::os::unix::net::UnixStream::connect(app.path("data/redis.sock")).is_err()
    });
    assert!(app.fail(&["index", "check"]).contains("there is no Redis"));
    app.server.start();
    app.settle();
}

#[test]
fn servers_that_start_together_migrate_once_and_share_everything() {
    let app = TestApp::stopped(&[]);
    let servers = at_once(3, |_| {
        let mut server = app.another_server();
        server.start();
        server
    });
    app.load("mei tom", "");
    let mei = Visitor::new(&servers[0].origin);
    mei.act("/signin", &[("handle", "mei"), ("password", PASSWORD)]);
    mei.at(&servers[1].origin).act("/diners/tom/follow", &[]);
    assert_eq!(
        mei.at(&servers[2].origin)
            .visit("/diners/tom")
            .count("fans"),
        1
    );
}

#[test]
fn a_disk_that_takes_no_more_gives_no_false_success() {
    let mut app = TestApp::stopped(&[("DATABASE_URL", "")]);
    app.load("mei tom", "");
    // With the signal ignored, a write past the limit on file size fails as it does on a full disk.
    let mut command = std::process::Command::new("sh");
    let server = &app.server.process.command;
    command
        .args(["-c", r#"trap "" XFSZ; exec "$@""#, "sh"])
        .arg(server.get_program())
        .args(server.get_args());
    command.envs(
        server
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    app.server.process = Process::new(command);
    app.server.start();
    let (mei, id) = (app.sign_in("mei"), app.server.process.id().to_string());
    let limit = |bytes: &str| {
        assert!(
            Process::started("prlimit", &["--pid", &id, &format!("--fsize={bytes}:")])
                .wait()
                .success()
        )
    };

    limit("1");
    assert_eq!(mei.post("/diners/tom/follow", &[]).status, 503);
    assert!(mei.visit("/readyz").body.contains("failing"));
    limit("unlimited");
    assert!(app.follows().is_empty());
    assert_eq!(mei.press("/diners/tom", "Follow").count("fans"), 1);
}

#[cfg(feature = "mysql")]
#[test]
fn mysql_may_drop_connections_or_go_away() {
    let mut mysql = database::MySql::private("");
    let app = TestApp::with(&[("DATABASE_URL", &mysql.create())]);
    let [mei, _] = ["mei", "tom"].map(|handle| app.diner(handle));
    for id in mysql
        .query("SELECT id FROM information_schema.processlist WHERE db LIKE 'potluck%'")
        .lines()
    {
        mysql
            .client()
            .args(["-e", &format!("KILL {id}")])
            .output()
            .unwrap();
    }
    assert_eq!(mei.press("/diners/tom", "Follow").count("fans"), 1);

    mei.csrf();
    mysql.process.kill();
    for page in [
        mei.get("/diners/tom"),
        mei.post("/diners/tom/unfollow", &[]),
    ] {
        assert!(page.status == 503 && page.says("Try again") && page.header("Retry-After") == "5");
    }
    assert_eq!(
        [mei.get("/readyz").status, mei.get("/healthz").status],
        [503, 200]
    );
    mysql.start();
    app.settle();
    assert_eq!(mei.press("/diners/tom", "Unfollow").count("fans"), 0);
}
