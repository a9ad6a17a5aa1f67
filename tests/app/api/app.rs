//! What a diner's app can do.

use serde_json::json;

use super::*;

const LISTS: [&str; 6] = [
    "fans",
    "following",
    "friends",
    "common",
    "known-fans",
    "discover",
];

#[test]
fn the_lists_are_the_pages_whoever_is_blocked_hidden_invited_or_suspended() {
    let app = TestApp::start();
    let (crowd, odd) = (numbered("fan", 25), ["foe", "shy", "asked", "banned"]);
    app.load(&format!("mei tom foe shy banned {}", crowd.join(" ")), "");
    let admin = app.admin();
    app.run(&[
        "import",
        "diners",
        &app.file("invited.csv", "handle,is_invited\nasked,1\n"),
    ]);
    let everyone = crowd.iter().map(String::as_str).chain(odd);
    let pairs = everyone.map(|other| format!("{other} tom, tom {other}, {other} shy"));
    let pairs = pairs
        .collect::<Vec<_>>()
        .join(", ")
        .replace(", shy shy", "");
    let follows = format!("{pairs}, mei fan1, mei fan2, mei shy, mei asked, mei banned, mei foe");
    app.run(&[
        "import",
        "follows",
        &app.file("follows.txt", follows.replace(", ", "\n")),
    ]);
    let (mei, lottery) = (app.sign_in("mei"), admin.publish(&[1], &[]));
    for handle in ["foe", "shy", "banned"] {
        app.sign_in(handle).enter(&lottery);
    }
    app.sign_in("shy")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    app.sign_in("foe").tap("/diners/mei", "block");
    moderate(&admin, "banned", "suspend");

    let program = app.program("app", "--diner mei");
    let mut paths = vec!["/suggestions".to_owned(), format!("{lottery}/entrants")];
    for handle in ["tom", "mei", "foe", "shy", "asked", "banned"] {
        paths.extend(LISTS.map(|list| format!("/diners/{handle}/{list}")));
    }
    for path in paths {
        let status = mei.get(&path).status;
        assert_eq!(
            program.send(&format!("GET {path}"), "", &[]).status,
            status,
            "{path}"
        );
        if status == 200 {
            assert_eq!(program.column(&path, "handle"), mei.listed(&path), "{path}");
        }
    }
    assert_eq!(program.items("/diners/tom/fans").len(), 27);
    assert_eq!(
        program.get("/diners/tom")["fans"],
        mei.visit("/diners/tom").count("fans")
    );
    let refusals = [
        "GET /diners/shy/fans",
        "GET /diners/asked",
        "PUT /following/foe",
        "PUT /following/banned",
    ];
    assert_eq!(
        refusals.map(|request| program.outcome(request, "")),
        [
            "403 profile-lists-hidden",
            "404 not-found",
            "403 blocked",
            "404 not-found"
        ]
    );
}

#[test]
fn a_follow_may_wait_for_approval_and_a_late_retry_does_not_undo_an_unfollow() {
    let (app, _) = restaurants(&[]);
    let (mei, tom) = (app.program("app", "--diner mei"), app.sign_in("tom"));
    let follow = || {
        mei.send("PUT /following/lin", "", &[("Idempotency-Key", "one")])
            .outcome()
    };
    assert_eq!(
        [follow(), mei.outcome("DELETE /following/lin", ""), follow()],
        ["204"; 3]
    );
    assert_eq!(mei.get("/diners/lin")["is_followed"], false);

    tom.press("/requests", "Approve each new fan");
    assert_eq!(
        [(); 2].map(|()| mei.outcome("PUT /following/tom", "")),
        ["202"; 2]
    );
    assert_eq!(mei.get("/diners/tom")["is_requested"], true);
    tom.tap("/diners/mei", "approve");
    assert_eq!(mei.outcome("PUT /following/tom", ""), "204");
}

#[test]
fn an_entry_meets_the_lotterys_rules_and_no_secret_is_shown() {
    let (app, admin) = restaurants(&[]);
    let lottery = admin.publish(
        &[1, 1],
        &[("entry_code", "sesame"), ("must_follow", "orchard")],
    );
    let unlisted = admin.publish(&[1], &[("unlisted", "on")]);
    let banquet = admin.banquet(&[1], "Wang Fang,1,1");
    let draft = admin
        .draft(&[1], &[])
        .header("Location")
        .replace("/admin", "");
    let (mei, entry) = (
        app.program("app", "--diner mei"),
        format!("PUT {lottery}/entry"),
    );
    let shown = mei.get(&lottery);
    assert_eq!(mei.items("/lotteries"), std::slice::from_ref(&shown));
    assert_eq!(
        json!([shown["state"], shown["needs_code"], shown["must_follow"]]),
        json!(["open", true, "orchard"])
    );
    assert!(!shown.to_string().contains("sesame") && mei.get(&unlisted)["takes_entries"] == true);
    assert_eq!(mei.outcome(&format!("GET {draft}"), ""), "404 not-found");
    assert_eq!(
        mei.items(&format!("{banquet}/entrants")),
        [json!({"number": 1, "handle": null, "name": null})]
    );

    let bodies = [
        "",
        r#"{"code": "sesame"}"#,
        r#"{"code": "sesame", "follow": true}"#,
        "",
    ];
    assert_eq!(
        bodies.map(|body| mei.outcome(&entry, body)),
        ["403 entry-code", "403 must-follow", "204", "204"]
    );
    assert_eq!(mei.outcome(&format!("DELETE {lottery}/entry"), ""), "204");
    assert_eq!(mei.get(&lottery)["entrants"], 0);
    mei.outcome(&entry, bodies[1]);
    admin.step(&lottery, "close", &[]);
    assert_eq!(mei.outcome(&entry, ""), "409 closed");
    admin.step(&lottery, "draw", &[]);
    assert_eq!(mei.column(&format!("{lottery}/winners"), "handle"), ["mei"]);
}
