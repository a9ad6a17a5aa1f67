//! A primary, a replica and three sentinels.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::support::*;

const CLIENTS: usize = 6;

fn ask(port: u16, words: &str) -> String {
    let output = std::process::Command::new("redis-cli")
        .args(["-p", &port.to_string()])
        .args(words.split(' '))
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
fn killing_the_primary_under_load_gives_no_wrong_page_and_loses_no_write() {
    let ([first, second], ports) = (
        [(); 2].map(|()| free_port().to_string()),
        [(); 3].map(|()| free_port()),
    );
    let mut primary = Redis::start(&["--port", &first, "--repl-diskless-sync-delay", "0"]);
    let replica = Redis::start(&["--port", &second, "--replicaof", "127.0.0.1", &first]);
    wait_for("the replica", || {
        replica
            .ask::<String>("INFO replication")
            .contains("link_status:up")
    });
    let urls = ports
        .map(|port| format!("redis://127.0.0.1:{port}"))
        .join(",");
    let mut app = TestApp::stopped(&[
        ("REDIS_URL", "redis://diners"),
        ("POTLUCK_REDIS_SENTINELS", &urls),
    ]);
    let sentinels = ports.map(|port| {
        let settings = format!(
            "bind 127.0.0.1\nport {port}\nsentinel monitor diners 127.0.0.1 {first} 2\n\
             sentinel down-after-milliseconds diners 2000\nsentinel failover-timeout diners 5000\n"
        );
        Process::started(
            "redis-sentinel",
            &[&app.file(&format!("{port}.conf"), settings)],
        )
    });
    let knows_everyone = |port: &u16| ask(*port, "INFO sentinel").contains("slaves=1,sentinels=3");
    wait_for("the sentinels to meet", || ports.iter().all(knows_everyone));
    app.server.start();
    app.load(
        &[numbered("fan", CLIENTS), numbered("star", CLIENTS)]
            .concat()
            .join(" "),
        "",
    );
    app.settle();
    // The first in the list never answers again, and must not be waited for.
    sentinels[0].signal("STOP");

    let (is_over, presses) = (AtomicBool::new(false), AtomicUsize::new(0));
    let client = |number: usize| {
        let (fan, star) = (
            app.sign_in(&format!("fan{number}")),
            format!("/diners/star{number}"),
        );
        while !is_over.load(Relaxed) {
            let counts =
                ["Follow", "Unfollow"].map(|button| fan.press(&star, button).count("fans"));
            assert_eq!(counts, [1, 0]);
            presses.fetch_add(2, Relaxed);
        }
        fan.press(&star, "Follow");
    };
    let let_presses_in = || {
        let goal = presses.load(Relaxed) + 50;
        wait_for("presses", || presses.load(Relaxed) > goal);
    };
    std::thread::scope(|scope| {
        scope.spawn(|| at_once(CLIENTS, |index| client(index + 1)));
        let failover = scope.spawn(|| {
            let_presses_in();
            primary.process.kill();
            // The replica can't be asked: a promotion cuts off all its clients.
            wait_for("a new primary", || {
                ask(ports[1], "SENTINEL get-master-addr-by-name diners").contains(&second)
            });
            app.settle();
            let_presses_in();
        });
        let outcome = failover.join();
        is_over.store(true, Relaxed);
        outcome.unwrap();
    });
    app.settle();
    let fans: Vec<_> = (1..=CLIENTS)
        .flat_map(|number| replica.members(&format!("fans:{}", CLIENTS + number)))
        .collect();
    assert_eq!(fans, (1..=CLIENTS as i64).collect::<Vec<_>>());
    assert_eq!(app.follows().len(), CLIENTS);
}

#[test]
fn with_tls_the_log_says_that_sentinels_must_announce_host_names() {
    let (certificate, port) = (Certificate::naming("DNS:localhost"), free_port());
    let tls = format!(
        "--tls-port {port} --tls-cert-file {} --tls-key-file {} --tls-auth-clients no",
        certificate.file, certificate.key
    );
    let _primary = Redis::start(&tls.split(' ').collect::<Vec<_>>());
    let site_with = |announces_names: &str| {
        let sentinels_port = free_port();
        let mut app = TestApp::stopped(&[
            ("REDIS_URL", "rediss://diners"),
            (
                "POTLUCK_REDIS_SENTINELS",
                &format!("redis://127.0.0.1:{sentinels_port}"),
            ),
            ("SSL_CERT_FILE", &certificate.file),
        ]);
        let settings = format!(
            "bind 127.0.0.1\nport {sentinels_port}\nsentinel resolve-hostnames yes\n\
             sentinel announce-hostnames {announces_names}\nsentinel monitor diners localhost {port} 1\n"
        );
        let sentinel = Process::started("redis-sentinel", &[&app.file("sentinel.conf", settings)]);
        wait_for("the sentinel", || {
            ask(sentinels_port, "PING").contains("PONG")
        });
        app.server.start();
        (app, sentinel)
    };

    let (app, _sentinel) = site_with("no");
    wait_for("the cause", || {
        app.server.process.log().contains("announce-hostnames yes")
    });
    let (app, _sentinel) = site_with("yes");
    app.settle();
}
