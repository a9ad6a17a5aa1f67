//! Whatever befalls Redis, pages stay right, writes go on, and the index heals.

use crate::support::*;

/// Ana already follows Tom.
fn site(app: &TestApp) -> Visitor {
    app.load("mei tom ana", "ana tom");
    app.settle();
    app.sign_in("mei")
}

#[track_caller]
fn a_follow_shows(mei: &Visitor) {
    assert_eq!(mei.visit("/diners/tom").count("fans"), 1);
    let page = mei.press("/diners/tom", "Follow");
    assert!(page.count("fans") == 2 && page.says("Unfollow"));
}

#[track_caller]
fn heals(app: &TestApp) {
    app.settle();
    assert_eq!(app.redis.members("fans:2"), [1, 3]);
    app.run(&["index", "check"]);
}

#[test]
fn stopped_and_the_log_says_so_once() {
    let mut app = TestApp::start();
    let (mei, earlier) = (site(&app), app.server.process.log().len());
    app.redis.process.kill();
    a_follow_shows(&mei);
    assert_eq!(app.index(), "behind");
    app.redis.restart();
    heals(&app);
    let log = app.server.process.log();
    assert_eq!(
        ["fell behind", "is back"].map(|words| log[earlier..].matches(words).count()),
        [1, 1]
    );
}

#[test]
fn frozen() {
    let app = TestApp::start();
    let mei = site(&app);
    app.redis.process.signal("STOP");
    a_follow_shows(&mei);
    app.redis.process.signal("CONT");
    heals(&app);
}

#[test]
fn emptied() {
    let app = TestApp::start();
    let mei = site(&app);
    app.redis.tell("FLUSHALL");
    a_follow_shows(&mei);
    heals(&app);
}

#[test]
fn full_or_evicting() {
    for (policy, state) in [("noeviction", "behind"), ("allkeys-lru", "off")] {
        let app = TestApp::start();
        let mei = site(&app);
        app.redis
            .tell(&format!("CONFIG SET maxmemory-policy {policy} maxmemory 1"));
        a_follow_shows(&mei);
        wait_for(state, || app.index() == state);
        app.redis.tell("CONFIG SET maxmemory 0");
        heals(&app);
    }
}

#[test]
fn back_from_an_old_snapshot() {
    let mut app = TestApp::start();
    let mei = site(&app);
    app.redis.tell("SAVE");
    a_follow_shows(&mei);
    app.redis.restart();
    assert_eq!(mei.visit("/diners/tom").count("fans"), 2);
    heals(&app);
}

#[test]
fn replaced_by_a_lagging_replica() {
    let port = free_port().to_string();
    let mut primary = Redis::start(&["--port", &port, "--repl-diskless-sync-delay", "0"]);
    let replica = Redis::start(&["--replicaof", "127.0.0.1", &port]);
    let app = TestApp::with(&[("REDIS_URL", &format!("redis://127.0.0.1:{port}"))]);
    let mei = site(&app);
    wait_for("the replica", || {
        replica
            .ask::<String>("INFO replication")
            .contains("link_status:up")
            && replica.members("fans:2") == [3]
    });
    replica.tell("REPLICAOF NO ONE");
    a_follow_shows(&mei);

    primary.process.kill();
    replica.tell(&format!("CONFIG SET port {port}"));
    assert_eq!(mei.visit("/diners/tom").count("fans"), 2);
    app.settle();
    assert_eq!(replica.members("fans:2"), [1, 3]);
}

#[test]
fn ahead_of_a_database_that_went_back_in_time() {
    let app = TestApp::start();
    let mei = site(&app);
    a_follow_shows(&mei);
    app.sql("BEGIN; DELETE FROM follows WHERE diner_id = 1; DELETE FROM change_log WHERE changes LIKE '%follow:1 2%'; COMMIT");
    a_follow_shows(&mei);
    heals(&app);
}

#[test]
fn holding_another_programs_keys() {
    let mut app = TestApp::stopped(&[]);
    app.redis.tell("SADD fans:2 77");
    app.server.start();
    app.load("mei tom ana", "ana tom");
    wait_for("the index to be off", || app.index() == "off");
    a_follow_shows(&app.sign_in("mei"));
    assert!(
        app.server.process.log().contains("POTLUCK_REDIS_PREFIX")
            && app
                .fail(&["index", "rebuild"])
                .contains("POTLUCK_REDIS_PREFIX")
    );

    app.server.process.kill();
    app.server
        .process
        .command
        .env("POTLUCK_REDIS_PREFIX", "ours:");
    app.server.start();
    app.settle();
    assert_eq!(
        [
            app.redis.members("fans:2"),
            app.redis.members("ours:fans:2")
        ],
        [vec![77], vec![1, 3]]
    );
}

#[test]
fn damaged_by_hand() {
    let app = TestApp::start();
    a_follow_shows(&site(&app));
    app.redis.tell("SREM fans:2 3");
    app.redis.tell("SADD follow:9 1");
    let complaint = app.fail(&["index", "check"]);
    assert!(
        complaint.contains("fans:2 lacks 3") && complaint.contains("follow:9 should not hold 1")
    );
    app.run(&["index", "rebuild"]);
    heals(&app);
}

#[test]
fn behind_a_password_and_tls() {
    let certificate = Certificate::new();
    let port = free_port().to_string();
    let tls = [
        "--tls-port",
        &port,
        "--tls-cert-file",
        &certificate.file,
        "--tls-key-file",
        &certificate.key,
        "--tls-auth-clients",
        "no",
    ];
    let _redis = Redis::start(&[&tls[..], &["--requirepass", "sesame"]].concat());

    let app = TestApp::with(&[
        ("REDIS_URL", &format!("rediss://:sesame@127.0.0.1:{port}")),
        ("SSL_CERT_FILE", &certificate.file),
    ]);
    a_follow_shows(&site(&app));
    app.run(&["index", "check"]);
    assert!(!app.server.process.log().contains("sesame"));
}

#[test]
fn a_rebuild_holds_every_visible_fan_of_a_set_larger_than_a_batch() {
    let app = TestApp::start();
    let fans: Vec<_> = (10..11_010).map(|id| format!("{id} 2")).collect();
    app.load(
        "mei star tom",
        &format!("tom mei, mei star, mei tom, star tom, {}", fans.join(", ")),
    );
    app.admin()
        .act("/admin/diners/mei/suspend", &[("reason", "Spam")]);
    app.run(&["index", "rebuild"]);
    assert_eq!(
        [1, 2, 3].map(|id| app.redis.ask::<usize>(&format!("SCARD fans:{id}"))),
        [1, 11_000, 1]
    );
}

#[test]
fn a_rebuilder_that_dies_midway_is_never_believed_and_another_takes_over() {
    let mut app = TestApp::stopped(&[]);
    app.load(
        "mei star",
        &(10..30_010)
            .map(|id| format!("{id} 2"))
            .collect::<Vec<_>>()
            .join(", "),
    );
    let mut rebuilder = Process::new(app.command());
    rebuilder.command.args(["index", "rebuild"]);
    let mark = |app: &TestApp| {
        app.redis
            .ask::<Option<String>>("GET potluck:position")
            .unwrap_or_default()
    };
    wait_for("a rebuild to be cut short", || {
        app.redis.tell("FLUSHALL");
        rebuilder.start();
        wait_for("the first sets", || app.redis.ask::<usize>("DBSIZE") > 10);
        rebuilder.kill();
        mark(&app).starts_with("rebuilding") && app.redis.ask::<usize>("SCARD fans:2") < 30_000
    });

    app.server.start();
    assert_eq!(app.guest().visit("/diners/star").count("fans"), 30_000);
    app.settle();
    assert_eq!(app.redis.ask::<usize>("SCARD fans:2"), 30_000);
}

#[test]
fn full_and_the_log_says_so_once() {
    let app = TestApp::start();
    let (mei, earlier) = (site(&app), app.server.process.log().len());
    app.redis.tell("CONFIG SET maxmemory 1");
    mei.tap("/diners/tom", "follow");
    let mut refusals = std::collections::HashSet::new();
    wait_for("the keeper to have tried again", || {
        assert_eq!(mei.visit("/diners/tom").count("fans"), 2);
        refusals.insert(app.redis.ask::<String>("INFO errorstats"));
        refusals.len() >= 3
    });
    let log = app.server.process.log();
    assert_eq!(
        ["fell behind", "is back"].map(|words| log[earlier..].matches(words).count()),
        [1, 0]
    );
}

#[test]
fn behind_an_acl_that_denies_dangerous_commands() {
    let mut app = TestApp::stopped(&[]);
    app.redis.tell("ACL SETUSER default +@all -@dangerous");
    app.server.start();
    a_follow_shows(&site(&app));
    heals(&app);
    assert_eq!(app.server.process.log().matches("denies INFO").count(), 1);
}

#[test]
fn the_private_one_starts_in_a_locale_that_is_not_installed() {
    let app = TestApp::with(&[
        ("REDIS_URL", ""),
        ("LANG", "xx_XX.UTF-8"),
        ("LC_ALL", "xx_XX.UTF-8"),
    ]);
    a_follow_shows(&site(&app));
}

#[test]
fn a_rebuild_that_takes_hours_keeps_the_change_log() {
    let app = TestApp::with(&[("RUST_LOG", "potluck=debug")]);
    a_follow_shows(&site(&app));
    let rows = app.count("change_log");
    app.redis.tell("SET potluck:position rebuilding:elsewhere");
    app.shift_clock(7200);
    wait_for("a round of pruning", || {
        app.server.process.log().contains("kept for a rebuild")
    });
    assert_eq!(app.count("change_log"), rows);
    app.redis.tell("DEL potluck:position");
    wait_for("the log to be pruned", || app.count("change_log") == 1);
}
