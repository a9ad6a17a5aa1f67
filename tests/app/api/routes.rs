//! Which key each route takes, what the description has, and how a bad request is answered.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;

use super::*;

/// By the kinds of key that they take.
const ROUTES: [(&str, &str); 4] = [
    (
        "diner",
        "GET /diners/{handle}, GET /diners/{handle}/{list}, GET /suggestions, PUT /following/{handle},
         DELETE /following/{handle}, GET /lotteries, GET /lotteries/{id}, GET /lotteries/{id}/entrants,
         PUT /lotteries/{id}/entry, DELETE /lotteries/{id}/entry",
    ),
    ("diner site", "GET /lotteries/{id}/winners"),
    (
        "place",
        "POST /visit-codes, DELETE /visit-codes/{receipt}, GET /vouchers/{code}, POST /vouchers/{code}/redemption",
    ),
    ("site", "GET /members, GET /members/{id}, GET /events"),
];

fn table() -> Vec<(&'static str, &'static str)> {
    let with_kinds = |(kinds, routes): (_, &'static str)| {
        routes.split(',').map(move |route| (kinds, route.trim()))
    };
    ROUTES.into_iter().flat_map(with_kinds).collect()
}

#[test]
fn the_description_and_the_table_hold_every_route() {
    let (resource, method) = (
        Regex::new(r#"resource\("([^"]+)"\)((?:\s*\.\w+\([\w:]+\))+)"#).unwrap(),
        Regex::new(r"\.(\w+)\(").unwrap(),
    );
    let (source, mut mounted) = (
        fs::read_to_string(in_project("src/api/mod.rs")).unwrap(),
        BTreeSet::new(),
    );
    for route in resource.captures_iter(&source) {
        let methods = method.captures_iter(&route[2]);
        mounted.extend(methods.map(|method| format!("{} {}", method[1].to_uppercase(), &route[1])));
    }
    assert!(mounted.remove("GET /openapi.json"));
    assert_eq!(
        mounted,
        table().iter().map(|(_, route)| route.to_string()).collect()
    );

    let app = TestApp::start();
    let document = app.guest().visit("/api/v1/openapi.json").json();
    assert_eq!(document["openapi"], "3.1.0");
    let mut described = BTreeSet::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            let tags = operation["tags"].as_array().unwrap().iter();
            let kinds: Vec<_> = tags.map(|tag| tag.as_str().unwrap()).collect();
            described.insert((kinds.join(" "), format!("{} {path}", method.to_uppercase())));
        }
    }
    let listed = table()
        .into_iter()
        .map(|(kinds, route)| (kinds.to_owned(), route.to_owned()));
    assert_eq!(described, listed.collect());
}

#[test]
fn each_route_admits_only_its_kind_of_key_and_no_cookie() {
    let (app, admin) = restaurants(&[]);
    admin.publish(&[1], &[]);
    let voucher = earn_voucher(&admin, "mei", &app.sign_in("mei"));
    let (rival, till) = (
        app.program("rival", "--place bund"),
        app.program("till", "--place orchard"),
    );
    till.code_for("first");
    let programs = [
        // An admin's own key is a diner's like any other.
        ("diner", app.program("app", "--diner chef")),
        ("place", till),
        ("site", app.program("list", "--site")),
    ];
    let revoked = app.program("old", "--site");
    app.run(&["key", "revoke", "old"]);

    for (kinds, route) in table() {
        let holes = [
            ("{handle}", "tom"),
            ("{list}", "fans"),
            ("{id}", "1"),
            ("{receipt}", "first"),
            ("{code}", &voucher),
        ];
        let request = holes.iter().fold(route.to_owned(), |route, (hole, value)| {
            route.replace(hole, value)
        });
        let (body, (method, path)) = (r#"{"receipt": "second"}"#, request.split_once(' ').unwrap());
        let by_cookie = admin
            .send(method, &format!("/api/v1{path}"), "application/json", b"")
            .unwrap();
        assert_eq!(
            [by_cookie.outcome(), revoked.outcome(&request, body)],
            ["401 no-key"; 2],
            "{request}"
        );
        assert_eq!(by_cookie.header("WWW-Authenticate"), "Bearer");
        let rivals_outcome = match route {
            "POST /visit-codes" => "201",
            "DELETE /visit-codes/{receipt}" => "404 not-found",
            _ if kinds == "place" => "403 other-place",
            _ => "403 wrong-kind-of-key",
        };
        assert_eq!(rival.outcome(&request, body), rivals_outcome, "{request}");
        for (kind, program) in &programs {
            let answer = program.send(&request, body, &[]);
            if kinds.contains(kind) {
                assert!(answer.status < 300, "{request}: {}", answer.body);
            } else {
                assert_eq!(
                    answer.outcome(),
                    "403 wrong-kind-of-key",
                    "{request} by {kind}"
                );
            }
            assert_eq!(
                [answer.header("Cache-Control"), answer.header("Set-Cookie")],
                ["private, no-store", ""]
            );
        }
    }
}

#[test]
fn a_bad_request_gets_a_problem_that_names_the_cause() {
    let (app, _) = restaurants(&[]);
    let (till, mei) = (
        app.program("till", "--place orchard"),
        app.program("app", "--diner mei"),
    );
    let long = |length| format!(r#"{{"receipt": "{}"}}"#, "r".repeat(length));
    for (body, outcome, words) in [
        ("", "400 malformed", "missing field `receipt`"),
        (r#"{"receipt": 17}"#, "400 malformed", "expected a string"),
        (
            r#"{"receipt": " "}"#,
            "422 invalid",
            "receipt: Fill this in.",
        ),
        (&long(101), "422 invalid", "at most 100"),
        (&long(5000), "413 too-large", "4096"),
    ] {
        let answer = till.send("POST /visit-codes", body, &[]);
        assert!(
            answer.outcome() == outcome && answer.body.contains(words),
            "{}",
            answer.body
        );
    }
    for (request, outcome) in [
        ("GET /nowhere", "404 not-found"),
        ("GET /diners/tom/enemies", "404 not-found"),
        ("GET /lotteries/x", "404 not-found"),
        ("GET /diners/tom/fans?after=x", "400 malformed"),
        ("POST /following/tom", "405 wrong-method"),
    ] {
        assert_eq!(mei.outcome(request, ""), outcome, "{request}");
    }
    let in_chinese = mei.send("PUT /following/mei", "", &[("Accept-Language", "zh-CN")]);
    assert!(in_chinese.outcome() == "409 follow-self" && in_chinese.body.contains("自己"));
}

#[test]
fn the_codes_in_the_manual_are_those_of_refusals() {
    let (manual, catalogue) = (
        fs::read_to_string(in_project("docs/api.md")).unwrap(),
        sources("locales/en"),
    );
    let rows: Vec<_> = manual
        .lines()
        .filter(|line| line.starts_with("| 403") || line.starts_with("| 409"))
        .collect();
    assert!(!rows.is_empty());
    for (_, [code]) in Regex::new("`([a-z-]+)`")
        .unwrap()
        .captures_iter(&rows.concat())
        .map(|found| found.extract())
    {
        let is_key = |start| catalogue.contains(&format!("\n{start}{code} ="));
        assert!(is_key("refused-") || is_key(""), "{code}");
    }
}

#[test]
fn a_key_draws_on_the_limits_of_its_diner_or_its_place() {
    let (app, _) = restaurants(&[("POTLUCK_RATE_LIMITS", "on")]);
    let (mei, till) = (
        app.program("app", "--diner mei"),
        app.program("till", "--place orchard"),
    );
    for (program, request) in [
        (&mei, "PUT /following/nobody"),
        (&till, "GET /vouchers/guess"),
        (&till, "POST /visit-codes"),
        (&mei, "PUT /lotteries/9/entry"),
    ] {
        let mut answers = (0..3000).map(|_| program.send(request, "", &[]));
        let refusal = answers.find(|answer| answer.status == 429).unwrap();
        assert!(refusal.outcome() == "429 too-fast" && !refusal.header("Retry-After").is_empty());
    }
    let in_browser = app.sign_in("mei");
    assert!((0..10).any(|_| in_browser.post("/lotteries/9/enter", &[]).status == 429));
}
