//! MySQL as hosts run it: behind TLS, behind one address, and sometimes out of reach.

use crate::support::database::MySql;
use crate::support::relay::Relay;
use crate::support::*;

fn connect(url: &str, more: Fields) -> Ran {
    TestApp::stopped(&[&[("DATABASE_URL", url)], more].concat())
        .try_run(&["export", "follows"], b"")
}

#[test]
fn tls_is_used_however_it_is_spelled_or_else_refused() {
    let (certificate, stranger) = (Certificate::new(), Certificate::new());
    let mysql = MySql::private(&format!(
        "--ssl-cert={} --ssl-key={}",
        certificate.file, certificate.key
    ));
    mysql.query(
        "CREATE USER secure@'127.0.0.1' REQUIRE SSL; GRANT ALL ON *.* TO secure@'127.0.0.1'",
    );
    let url = mysql.create().replace("root", "secure");
    let trusting =
        |authority: &Certificate| format!("ssl-mode=VERIFY_IDENTITY&ssl-ca={}", authority.file);
    for options in [
        "ssl-mode=REQUIRED",
        "sslMode=require&charset=utf8",
        &trusting(&certificate),
    ] {
        let ran = connect(&format!("{url}?{options}"), &[("RUST_LOG", "warn")]);
        assert!(
            ran.succeeded && ran.err.contains("is ignored") == options.contains("charset"),
            "{options}: {}",
            ran.err
        );
    }
    let plain = MySql::private("");
    let refusals = [
        (format!("{url}?ssl-mode=DISABLED"), "denied"),
        (format!("{url}?{}", trusting(&stranger)), "certificate"),
        (format!("{url}?ssl_mode=required"), "certificate"),
        (format!("{url}?ssl-mode=sometimes"), "can't be honoured"),
        (format!("{url}?tls-version=TLSv1.3"), "can't be honoured"),
        (format!("{}?ssl-mode=REQUIRED", plain.create()), "TLS"),
    ];
    for (url, cause) in refusals {
        let ran = connect(&url, &[]);
        assert!(
            !ran.succeeded && ran.err.contains(cause),
            "{url}: {}",
            ran.err
        );
    }
}

#[test]
fn the_port_the_password_the_pools_size_and_autocommit_are_as_set() {
    let (mysql, password) = (MySql::private("--autocommit=0"), "p@ss/w%41 +#é");
    mysql.query(&format!(
        "CREATE USER few@'127.0.0.1' IDENTIFIED BY '{password}' WITH MAX_USER_CONNECTIONS 8; GRANT ALL ON *.* TO few@'127.0.0.1'"
    ));
    let app = TestApp::with(&[
        (
            "DATABASE_URL",
            &mysql.create().replace("root@127.0.0.1", "few@localhost"),
        ),
        ("POTLUCK_DATABASE_PASSWORD", password),
        ("POTLUCK_DATABASE_CONNECTIONS", "8"),
    ]);
    app.diner("tom");
    at_once(20, |n| {
        assert!(
            app.diner(&format!("fan{n}"))
                .press("/diners/tom", "Follow")
                .says("Unfollow")
        )
    });
    assert_eq!(app.guest().visit("/diners/tom").count("fans"), 20);
}

#[test]
fn the_lock_of_a_server_that_lost_power_comes_free() {
    let mysql = MySql::private("");
    let app = TestApp::with(&[("DATABASE_URL", &mysql.create())]);
    app.load("mei tom", "");
    let (mei, relay, mut lost) = (
        app.sign_in("mei"),
        Relay::to(app.setting("DATABASE_URL")),
        app.another_server(),
    );
    lost.process.command.env("DATABASE_URL", &relay.url);
    lost.start();
    // Its chores write every few seconds.
    relay.fall_silent_at_next_commit();
    wait_for("a commit", || relay.is_silent());
    lost.process.kill();
    wait_for("a write", || {
        mei.post("/diners/tom/follow", &[]).status == 303
    });
}

#[test]
fn a_frozen_server_needs_no_restart() {
    let mysql = MySql::private("");
    let app = TestApp::with(&[("DATABASE_URL", &mysql.create())]);
    app.load("mei tom", "");
    let mei = app.sign_in("mei");
    mysql.process.signal("STOP");
    assert_eq!(mei.get("/readyz").status, 503);
    wait_for("the watchdog", || {
        app.server.process.log().contains("fallen silent")
    });
    mysql.process.signal("CONT");
    app.settle();
    assert_eq!(mei.press("/diners/tom", "Follow").count("fans"), 1);
}

#[test]
fn a_replica_is_promoted_behind_one_address_and_pages_agree_with_what_it_has() {
    let (mut primary, replica) = (
        MySql::private("--log-bin=log --server-id=1"),
        MySql::private("--server-id=2"),
    );
    replica.query(&format!(
        "CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_PORT={}, MASTER_USER='root'; START SLAVE",
        primary.port
    ));
    let url = primary.create();
    let relay = Relay::to(&url);
    let app = TestApp::with(&[("DATABASE_URL", &relay.url)]);
    app.load("mei tom ana", "");
    let [mei, ana] = ["mei", "ana"].map(|handle| app.sign_in(handle));
    mei.press("/diners/tom", "Follow");
    let copied = format!("SELECT 'copied' FROM {}.follows", database::name_in(&url));
    wait_for("the replica", || {
        !replica
            .client()
            .args(["-e", &copied])
            .output()
            .unwrap()
            .stdout
            .is_empty()
    });
    replica.query("STOP SLAVE");
    assert_eq!(ana.press("/diners/tom", "Follow").count("fans"), 2);

    relay.lead_to(replica.port);
    primary.process.kill();
    wait_for("pages", || ana.get("/diners/tom").status == 200);
    assert_eq!(
        ana.visit("/diners/tom").count("fans"),
        1,
        "what was not copied is lost"
    );
    assert_eq!(ana.press("/diners/tom", "Follow").count("fans"), 2);
    app.settle();
    app.run(&["index", "check"]);
}

#[test]
fn a_server_starts_on_a_read_only_database_and_says_when_it_can_write_again() {
    let mysql = MySql::private("");
    mysql.query("CREATE USER plain@'127.0.0.1'; GRANT ALL ON `potluck%`.* TO plain@'127.0.0.1'");
    let mut app = TestApp::with(&[("DATABASE_URL", &mysql.create().replace("root", "plain"))]);
    app.load("mei tom", "");
    let mei = app.sign_in("mei");
    app.server.process.kill();
    mysql.query("SET GLOBAL read_only = 1");
    app.server.start();
    assert_eq!(mei.press("/diners/tom", "Follow").status, 503);
    assert!(mei.visit("/readyz").body.contains("failing"));
    mysql.query("SET GLOBAL read_only = 0");
    wait_for("writes", || mei.visit("/readyz").body.contains("working"));
}
