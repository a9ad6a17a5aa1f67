//! A weekly lottery at several places, and changes to its later weeks.

use crate::support::*;

/// Ana manages two places, in Singapore and London. The third, in Shanghai, is Tom's.
fn group(app: &TestApp) -> (Visitor, Visitor) {
    app.load("ana mei tom", "");
    let admin = app.admin();
    admin.open_place("orchard", "ana", &[("time_zone", "Asia/Singapore")]);
    admin.open_place("soho", "ana", &[("time_zone", "Europe/London")]);
    admin.open_place("jingan", "tom", &[("time_zone", "Asia/Shanghai")]);
    (admin, app.sign_in("ana"))
}

#[track_caller]
fn rules(app: &TestApp, lottery: &str) -> serde_json::Value {
    serde_json::from_slice(&app.guest().visit(&format!("{lottery}/rules.json")).bytes).unwrap()
}

#[test]
fn a_lottery_starts_from_its_places_zone() {
    let app = TestApp::start();
    let (admin, ana) = group(&app);
    let offered = |query: &str| {
        ana.visit(&format!("/admin/lotteries/new{query}"))
            .values("#time_zone", "value")
    };
    assert_eq!(
        [offered("?host=soho"), offered("")],
        [["Europe/London"], [""]]
    );

    // A program that knows nothing of zones leaves the place's alone.
    ana.act("/admin/places/orchard", &[("name", "Orchard")]);
    let lottery = ana.publish(
        &[1],
        &[
            ("host", "orchard"),
            ("time_zone", ""),
            ("closes_at", "2099-01-02T20:00"),
        ],
    );
    assert_eq!(rules(&app, &lottery)["closes_at"], "2099-01-02T12:00:00Z");
    assert_eq!(admin.draft(&[1], &[("time_zone", "")]).status, 422);
    assert_eq!(
        ana.post(
            "/admin/places/soho",
            &[("name", "Soho"), ("time_zone", "Mars/Olympus")]
        )
        .status,
        422
    );
}

#[test]
fn a_lottery_that_is_cancelled_before_it_opens_is_in_no_public_list() {
    let app = TestApp::start();
    let (_, ana) = group(&app);
    let lottery = ana.publish(&[1], &[("host", "orchard"), ("opens_at", &in_seconds(600))]);
    ana.step(&lottery, "cancel", &[("reason", "Holiday")]);
    app.shift_clock(601);
    wait_for("its opening time", || app.count("jobs") == 0);
    for list in ["/", "/lotteries", "/diners/orchard"] {
        assert!(!app.guest().visit(list).says("Supper"), "{list}");
    }
    assert!(app.guest().visit(&lottery).says("Holiday"));
}
