//! Receipts' codes, and vouchers.

use serde_json::json;

use super::*;
use crate::regulars::set_clock;

fn scan(diner: &Visitor, code: &str) -> Page {
    diner.post("/visit", &[("code", code)])
}

#[test]
fn a_receipt_has_one_code_for_ever_however_many_ask_at_once() {
    let (app, _) = restaurants(&[]);
    let (till, second) = (app.program("till", "--place orchard"), app.second_server());
    let tills = [&till, &Program::new(&second.origin, &till.key)];
    let ask = |number: usize| {
        tills[number % 2].send("POST /visit-codes", r#"{"receipt": "5/1 #7"}"#, &[])
    };
    let answers = at_once(8, ask);
    assert_eq!(
        answers.iter().filter(|answer| answer.status == 201).count(),
        1
    );
    assert!(
        answers
            .iter()
            .all(|answer| answer.json()["code"] == answers[0].json()["code"])
    );
    let first = answers[0].json();
    assert!(
        first["url"]
            .as_str()
            .unwrap()
            .ends_with(&format!("/visit?code={}", till.code_for("5/1 #7")))
    );
    assert_ne!(
        first["code"],
        app.program("rival", "--place bund").code_for("5/1 #7")
    );

    app.shift_clock(40 * DAY);
    wait_for("the codes to be pruned", || app.count("place_codes") == 0);
    assert_eq!((ask(0).status, ask(0).json()), (200, first));
    assert_eq!(till.outcome("DELETE /visit-codes/5%2F1%20%237", ""), "204");
    assert_eq!(ask(0).json()["is_void"], true);
}

#[test]
fn a_receipt_dates_its_visit_and_soon_expires() {
    let (app, _) = restaurants(&[]);
    let till = app.program("till", "--place orchard");
    set_clock(&app, "03-01 23:00");
    let (admin, mei) = (app.sign_in("chef"), app.sign_in("mei"));
    let [first, same_day, late] = ["1", "2", "3"].map(|receipt| till.code_for(receipt));
    set_clock(&app, "03-03 12:00");
    let rewarding = [
        ("host", "orchard"),
        ("closes_at", "2041-03-20T12:00"),
        ("most_visit_chances", "3"),
    ];
    let lottery = admin.publish(&[1], &rewarding);
    mei.enter(&lottery);

    let counted = mei.follow_redirect(&scan(&mei, &first));
    assert!(counted.says("1 Mar 2041") && !counted.says("chance"));
    assert!(scan(&mei, &same_day).says("on the day of this receipt is counted already"));
    assert!(
        mei.follow_redirect(&scan(&mei, &till.code_for("4")))
            .says("2 chances so far")
    );
    set_clock(&app, "03-03 23:01");
    assert!(scan(&app.sign_in("tom"), &late).says("has expired"));

    // Its stamp was given two days after the visit's time.
    assert_eq!(till.outcome("DELETE /visit-codes/1", ""), "204");
    let wallet = mei.visit("/wallet");
    assert_eq!(
        (
            wallet.count("stamps"),
            wallet.values("[data-voucher]", "data-voucher").len()
        ),
        (1, 0)
    );
}

#[test]
fn a_refund_voids_the_code_and_the_visit_once_and_the_log_names_the_key() {
    let (app, admin) = restaurants(&[]);
    let (till, mei) = (
        app.program("Front till", "--place orchard"),
        app.sign_in("mei"),
    );
    let [spent, unspent] = ["1", "2"].map(|receipt| till.code_for(receipt));
    assert_eq!(scan(&mei, &spent).status, 303);
    let refund = |receipt| till.outcome(&format!("DELETE /visit-codes/{receipt}"), "");
    assert_eq!(
        ["1", "1", "2", "3"].map(refund),
        ["204", "204", "204", "404 not-found"]
    );
    for code in [spent, unspent] {
        assert!(scan(&mei, &code).says("has cancelled this code"));
    }
    assert_eq!(app.count("held_cards"), 0);
    let lines = admin.visit("/admin/audit").texts("[data-list] li");
    assert!(lines[0].starts_with("Voided a visit") && lines[0].contains("By the key “Front till”"));
    assert!(lines[1].starts_with("Made a key"));
}

#[test]
fn a_voucher_is_taken_once_and_only_a_retry_gets_the_first_answer() {
    let (app, admin) = restaurants(&[]);
    app.sql("UPDATE diners SET email = 'mei@example.com' WHERE handle = 'mei'");
    let code = earn_voucher(&admin, "mei", &app.sign_in("mei"));
    let (till, path) = (
        app.program("till", "--place orchard"),
        format!("/vouchers/{code}"),
    );
    let voucher = till.get(&path);
    assert_eq!(
        json!([voucher["state"], voucher["gift"], voucher["holder"]]),
        json!(["valid", "Tea", "mei"])
    );
    assert!(!voucher.to_string().contains('@'));

    let request = format!("POST {path}/redemption");
    let redeem = |number: usize| {
        till.send(
            &request,
            "",
            &[("Idempotency-Key", &(number % 4).to_string())],
        )
    };
    let answers = at_once(8, redeem);
    let first = answers
        .iter()
        .position(|answer| answer.status == 201)
        .unwrap();
    for (number, answer) in answers.iter().enumerate() {
        if number % 4 == first {
            assert_eq!((answer.status, &answer.body), (201, &answers[first].body));
        } else {
            assert_eq!(answer.outcome(), "409 voucher-used");
        }
    }
    assert_eq!(till.get(&path)["state"], "used");
    assert_eq!(app.count("api_answers WHERE body LIKE '%mei%'"), 0);
    assert!(
        admin
            .visit(&format!("/redeem?code={code}"))
            .says("by orchard")
    );

    let reused = [("Idempotency-Key", &*first.to_string())];
    assert_eq!(
        till.send(&request, "{}", &reused).outcome(),
        "409 idempotency-key-reused"
    );
    let other_till = app.program("other", "--place orchard");
    assert_eq!(
        other_till.send(&request, "", &reused).outcome(),
        "409 voucher-used"
    );
    app.shift_clock(DAY + 60);
    wait_for("the answers to be pruned", || app.count("api_answers") == 0);
}

#[test]
fn a_prize_is_a_voucher_too_and_neither_is_taken_unless_it_is_valid() {
    let (app, admin) = restaurants(&[]);
    let (till, [mei, tom]) = (
        app.program("till", "--place orchard"),
        ["mei", "tom"].map(|handle| app.sign_in(handle)),
    );
    let lottery = admin.publish(&[1], &[("host", "orchard")]);
    mei.enter(&lottery);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[]);
    let prize = mei.visit(&lottery).texts(".claim-code").remove(0);
    let voucher = earn_voucher(&admin, "tom", &tom);
    let try_to_take = |code: &str| {
        let state = till.get(&format!("/vouchers/{code}"))["state"].clone();
        format!(
            "{} {}",
            state.as_str().unwrap(),
            till.outcome(&format!("POST /vouchers/{code}/redemption"), "")
        )
    };
    moderate(&admin, "mei", "suspend");
    assert_eq!(try_to_take(&prize), "void 409 voucher-void");
    moderate(&admin, "mei", "restore");
    assert_eq!(try_to_take(&prize), "valid 201");
    app.shift_clock(12 * DAY);
    assert_eq!(try_to_take(&voucher), "expired 409 voucher-expired");
    assert_eq!(
        till.outcome("POST /vouchers/22222-22222/redemption", ""),
        "404 not-found"
    );
}
