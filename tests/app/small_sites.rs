//! A site that uses only follows and a lottery shows nothing of the rest.

use crate::support::*;

fn shows(visitor: &Visitor, path: &str, selector: &str) -> bool {
    !visitor.visit(path).texts(selector).is_empty()
}

#[test]
fn places_and_visits_appear_with_the_first_place() {
    let app = TestApp::start();
    app.load("mei", "");
    let (guest, mei, admin) = (app.guest(), app.sign_in("mei"), app.admin());
    let link = "main a[href='/places']";
    let signs = [
        (&guest, "/", link),
        (&mei, "/", ".sections a[href='/places']"),
        (&mei, "/feed", link),
        (&mei, "/lotteries", link),
        (&mei, "/search", link),
        (
            &mei,
            "/settings/news",
            "label:not([hidden]) [value=announcement]",
        ),
        (&admin, "/admin/lotteries/new", "[name=most_visit_chances]"),
        (&admin, "/admin/insights", "[data-figure=visits]"),
        (&admin, "/admin/insights", "#by-place"),
    ];
    let assert_shown = |expected| {
        for (visitor, path, selector) in signs {
            assert_eq!(
                shows(visitor, path, selector),
                expected,
                "{path} {selector}"
            );
        }
    };
    assert_shown(false);
    admin.open_place("orchard", "mei", &[]);
    assert_shown(true);
    assert!(!shows(
        &admin,
        "/admin/insights",
        "[data-figure=vouchers_given]"
    ));
}

#[test]
fn saving_the_kinds_of_news_turns_off_none_that_is_not_shown() {
    let app = TestApp::start();
    app.load("mei", "");
    let page = app.sign_in("mei").visit("/settings/news");
    assert_eq!(
        page.values("[hidden] [name=topic][checked]", "value"),
        ["voucher", "announcement"]
    );
}

#[test]
fn a_site_without_mail_offers_nothing_that_needs_it() {
    let app = TestApp::start();
    let admin = app.admin();
    assert!(!shows(&admin, "/admin/site", "a[href='/admin/mail']"));
    assert!(!shows(&admin, "/admin/lotteries/new", "[name=needs_email]"));

    let draft = admin.draft(&[1], &[("needs_email", "on")]);
    let edit = format!("{}/edit", draft.header("Location"));
    assert!(shows(&admin, &edit, "[name=needs_email][checked]"));
}

#[test]
fn a_lottery_is_offered_for_cancelling_until_its_last_prize_is_collected() {
    let app = TestApp::start();
    app.load("mei", "");
    let (mei, admin) = (app.sign_in("mei"), app.admin());
    let lottery = admin.publish(&[1], &[]);
    let offers_to_cancel = || shows(&admin, &format!("/admin{lottery}"), "[action$='/cancel']");
    mei.enter(&lottery);
    for step in ["close", "draw"] {
        admin.step(&lottery, step, &[]);
        assert!(offers_to_cancel());
    }
    let code = mei.visit(&lottery).texts(".claim-code").remove(0);
    admin.act("/redeem", &[("code", &code)]);
    assert!(!offers_to_cancel());
}
