//! What becomes of a suspended place's lotteries.

use crate::support::*;

/// Mei has entered a lottery that draws itself, and the place that hosts it has then been closed.
fn closed_orchard(app: &TestApp) -> (Visitor, String) {
    app.load("ana mei tom", "");
    let admin = app.admin();
    admin.open_place("orchard", "ana", &[]);
    let lottery = admin.publish(&[1], &[("host", "orchard"), ("auto_draw", "on")]);
    admin.step(&lottery, "repeat", &[("weeks", "1")]);
    app.sign_in("mei").enter(&lottery);
    let form = admin.visit("/admin/places/orchard").form("/suspend");
    let asked = admin.follow_redirect(&admin.submit(&form, &[("reason", "Flood")]));
    assert!(asked.notice() == "This place is closed." && asked.says("Cancel them all"));
    (admin, lottery)
}

#[test]
fn a_closed_places_lotteries_wait_until_it_reopens() {
    let app = TestApp::start();
    let (admin, lottery) = closed_orchard(&app);
    let tom = app.sign_in("tom");
    assert_eq!(tom.post(&format!("{lottery}/enter"), &[]).status, 409);
    let page = tom.visit(&lottery);
    assert!(page.says("On hold") && page.values("[action$='/enter']", "action").is_empty());
    assert_eq!(
        admin.post(&format!("/admin{lottery}/repeat"), &[]).status,
        409
    );

    app.shift_clock(3601);
    wait_for("the close", || {
        app.count("lotteries WHERE state = 2") == 1 && app.count("jobs") == 0
    });
    assert_eq!(app.count("draws"), 0);
    for list in ["/", "/lotteries", "/lotteries/open"] {
        assert!(!tom.visit(list).says("Supper"), "{list}");
    }

    admin.act("/admin/diners/orchard/restore", &[("reason", "Dry")]);
    wait_for("the draw", || tom.visit(&lottery).winners() == ["mei"]);
    tom.enter("/lotteries/2");
}

#[test]
fn the_admin_is_asked_what_is_to_become_of_them() {
    let app = TestApp::start();
    let (admin, lottery) = closed_orchard(&app);
    assert!(admin.visit("/admin").says("has 2 lotteries on hold"));
    let form = admin
        .visit("/admin/lotteries?place=orchard")
        .form("/cancel-lotteries");
    let after = admin.follow_redirect(&admin.submit(&form, &[("reason", "Closed for good")]));
    assert_eq!(after.notice(), "2 lotteries are cancelled.");
    assert!(app.sign_in("mei").visit(&lottery).says("Closed for good"));
    assert!(!admin.visit("/admin").says("on hold"));
}
