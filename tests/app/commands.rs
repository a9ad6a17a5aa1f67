use crate::support::*;

#[test]
fn a_wrong_setting_gives_one_clear_line() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, closed) = (
        taken.local_addr().unwrap().to_string(),
        format!("mysql://me:sesame@127.0.0.1:{}/potluck", free_port()),
    );
    let cases = [
        (("POTLUCK_BIND", address.as_str()), "cannot listen on"),
        (("DATABASE_URL", "mysql:typo"), "must start with mysql://"),
        (
            ("DATABASE_URL", &closed),
            if cfg!(feature = "mysql") {
                "cannot open the database"
            } else {
                "--features mysql"
            },
        ),
        (("REDIS_URL", "sesame"), "REDIS_URL"),
        (("POTLUCK_SMTP_URL", "sesame"), "POTLUCK_SMTP_URL"),
    ];
    for (setting, cause) in cases {
        let said = TestApp::stopped(&[("POTLUCK_BIND", "127.0.0.1:0"), setting]).fail(&["serve"]);
        assert!(
            said.contains(cause) && said.lines().count() == 1 && !said.contains("sesame"),
            "{said}"
        );
    }
}

#[test]
fn with_no_redis_to_be_had_the_site_works_and_says_how_to_get_one() {
    let mut app = TestApp::stopped(&[("REDIS_URL", ""), ("PATH", "/nowhere")]);
    app.server.start();
    app.load("mei tom", "mei tom");
    assert_eq!(
        (
            app.index().as_str(),
            app.guest().visit("/diners/tom").count("fans")
        ),
        ("off", 1)
    );
    assert!(app.server.process.log().contains("can be installed"));
}

#[test]
fn the_demo_keeps_away_from_real_diners() {
    let mut app = TestApp::stopped(&[("DATABASE_URL", "")]);
    app.load("real", "");
    app.server.process.command.arg("--demo");
    app.server.start();
    assert_eq!(
        [
            app.guest().get("/diners/real").status,
            app.guest().get("/diners/mei").status
        ],
        [404, 200]
    );
    app.verify("/lotteries/1");

    assert!(
        app.fail(&[
            "serve",
            "--demo",
            "--database-url",
            "mysql://127.0.0.1:1/real"
        ])
        .contains("unset DATABASE_URL")
    );
    app.run(&[
        "diner",
        "add",
        "real",
        "--data-dir",
        app.path("other/demo").to_str().unwrap(),
    ]);
    let other = app.path("other").display().to_string();
    assert!(
        app.fail(&[
            "serve",
            "--demo",
            "--bind",
            "127.0.0.1:0",
            "--data-dir",
            &other
        ])
        .contains("real diners")
    );
}

#[test]
fn logs_carry_request_ids_and_metrics_stay_on_their_own_address() {
    let metrics = format!("127.0.0.1:{}", free_port());
    let app = TestApp::with(&[
        ("POTLUCK_LOG_FORMAT", "json"),
        ("POTLUCK_METRICS_BIND", &metrics),
        ("POTLUCK_SITE_NAME", "Supper Club"),
    ]);
    let page = app.guest().visit("/lotteries");
    assert_eq!(page.texts("title"), ["Lotteries · Supper Club"]);
    let log = app.server.process.log();
    let line: serde_json::Value = serde_json::from_str(
        log.lines()
            .find(|line| line.contains(page.header("X-Request-Id")))
            .unwrap(),
    )
    .unwrap();
    assert_eq!(line["route"], "/lotteries");

    assert_eq!(app.guest().get("/metrics").status, 404);
    let text = Visitor::new(&format!("http://{metrics}"))
        .visit("/metrics")
        .body;
    for name in [
        "requests_total{method=\"GET\",route=\"/lotteries\",status=\"200\"} 1",
        "request_seconds_bucket",
        "index_lag 0",
        "sql_fallbacks_total",
        "pool_connections",
    ] {
        assert!(text.contains(name), "{name}");
    }
}
