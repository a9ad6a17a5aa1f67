//! The report, against an example that is worked out by hand.

use super::*;

/// Joined, agreed, entered, visits, diners who visited, came back, vouchers given, and used.
fn figures(reader: &Visitor, query: &str) -> Vec<i64> {
    let values = reader
        .visit(&format!("/admin/insights?{query}"))
        .values("[data-figure]", "value");
    values.iter().map(|value| value.parse().unwrap()).collect()
}

/// Kim joins by orchard's link on 1 March, agrees to offers, enters, and visits on 1 March, 20 March and 2 April.
/// Her second visit fills a card, and she uses its reward at once.
/// Mei enters, and visits orchard on 1 March and 2 April, which is too late to count as coming back, and fills a card.
/// Tom visits bund on 1 March, and again on 20 March, but that visit is voided.
#[test]
fn the_report_agrees_with_a_worked_example_and_outlives_an_account() {
    let inbox = Inbox::open();
    let mut group = Group::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let [lin, mei, tom] = group.people(["lin", "mei", "tom"]);
    group.card(2, &["orchard"]);
    let lottery = group.lottery(&[]);
    let link = lin.act(
        "/admin/places/orchard/links",
        &[("name", "=Xiaohongshu March")],
    );
    assert_eq!(
        lin.visit(&link).values("[name=name]", "value"),
        ["=Xiaohongshu March"]
    );
    let url = lin.visit(&link).texts("#link").remove(0);
    assert_eq!(
        read_qr_code(&lin.visit(&format!("{link}/qr.png")).bytes),
        url
    );

    let kim = group.app.guest();
    let landing = kim
        .get(&url.replace(&kim.origin, ""))
        .header("Location")
        .to_owned();
    kim.press(&landing, "Enter");
    kim.act(
        "/signup",
        &[("handle", "kim"), ("name", "Kim"), ("password", PASSWORD)],
    );
    group.give_address("kim", "kim@example.com");
    kim.act("/settings/offers", &[("offers", "on")]);
    mei.enter(&lottery);
    for (diner, place) in [(&kim, "orchard"), (&mei, "orchard"), (&tom, "bund")] {
        group.eat(diner, place);
    }
    group.draw(&lottery);
    group.at("03-20 12:00");
    group.eat(&kim, "orchard");
    group.eat(&tom, "bund");
    group.void_latest_visit("bund");
    assert_eq!(hand_over(&lin, &vouchers(&kim)[0]), CONFIRMED);
    group.give_address("lin", "lin@example.com");
    lin.act("/admin/insights/letter", &[("monthly_letter", "on")]);

    group.at("04-02 18:00");
    group.admin = group.app.sign_in("chef");
    group.eat(&kim, "orchard");
    group.eat(&mei, "orchard");
    kim.act("/settings/delete", &[("password", PASSWORD)]);
    wait_for("the erasure", || group.app.count("visits") == 4);

    let [lin, wu] = group.people(["lin", "wu"]);
    assert_eq!(figures(&lin, "month=2041-03"), [1, 1, 2, 3, 2, 1, 1, 1]);
    assert_eq!(figures(&lin, "month=2041-04"), [0, 0, 0, 2, 2, 0, 1, 0]);
    assert_eq!(figures(&wu, ""), [0, 0, 0, 1, 1, 0, 0, 0]);
    assert_eq!(figures(&group.admin, ""), [1, 1, 2, 6, 5, 1, 2, 1]);
    assert_eq!(wu.get("/admin/insights.csv?place=orchard").status, 403);
    assert!(!wu.visit("/admin/insights").says("Xiaohongshu"));

    let sheet = lin.visit("/admin/insights.csv").body;
    assert!(
        sheet.contains("2041-03,orchard,'=Xiaohongshu March,1,1,1,2,1,1,1,1"),
        "{sheet}"
    );
    let letter = inbox.next_to("lin@");
    assert!(
        letter.subject.ends_with("Mar 2041") && letter.body.contains("- Visits: 3"),
        "{}",
        letter.body
    );
    assert!(!letter.body.contains("bund"));
}
