//! What a site of format 2 holds beyond one of format 1, and what the upgrade mends in it.

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::support::*;
use crate::upgrades::{kind_under_test, released_site, start};

pub fn assert_whole(app: &TestApp, held: &Value, inbox: &Inbox) {
    let text = |name: &str| held[name].as_str().unwrap();
    let [admin, fay, lin] = ["chef", "fay", "lin"].map(|handle| app.sign_in(handle));
    assert_eq!(lin.get("/settings").status, 303);
    lin.act("/signin/code", &[("code", text("recovery_code"))]);

    for (path, sha256) in held["pictures"].as_object().unwrap() {
        assert_eq!(hex::encode(Sha256::digest(fay.visit(path).bytes)), *sha256);
        let status = app.guest().get(path).status;
        assert_eq!(status == 404, path.starts_with("/notes/2"), "{path}");
    }
    assert_eq!(fay.notes("/diners/orchard/mentions"), ["/notes/1"]);

    let words = fay.visit("/notes/1").texts(".note .prose").concat();
    let query: String = url::form_urlencoded::byte_serialize(words.as_bytes()).collect();
    wait_for("old notes to be indexed", || {
        fay.notes(&format!("/notes?q={query}")) == ["/notes/1"]
    });
    assert_eq!(app.count("notes WHERE repliers <> 0"), 0);

    let assert_counts = |likes, chances| {
        assert_eq!(fay.visit("/notes/1").count("likes"), likes);
        assert!(fay.visit("/lotteries/9").says(chances));
    };
    assert_counts(1, "2 chances in all");
    admin.act("/admin/diners/gus/restore", &[("reason", "Appeal")]);
    assert_counts(2, "5 chances in all");
    let spend = |code: &Value| {
        fay.post("/lotteries/9/enter", &[("code", code.as_str().unwrap())])
            .status
    };
    assert_eq!(
        [2, 5].map(|number| spend(&held["visit_codes"][number])),
        [403, 303]
    );

    assert_eq!(
        admin.visit("/lotteries/10/proof.json").body,
        text("banquet_proof")
    );
    app.verify("/lotteries/10");
    assert!(lin.visit("/admin/lotteries/10/guests").says("王芳"));
    assert_eq!(
        lin.visit("/admin/lotteries/11/report")
            .texts(".sources strong"),
        ["1", "0", "0", "0", "0"]
    );
    wait_for("the old news to be cleared", || {
        app.count("notifications WHERE kind = 7 AND subject_id = 11") == 0
    });
    assert_eq!(
        app.count("notifications WHERE kind = 7 AND subject_id = 9"),
        1
    );

    let account = [("name", "Ivy"), ("handle", "ivy"), ("password", PASSWORD)];
    app.guest().act(text("invitation_link"), &account);
    assert!(
        admin
            .visit("/admin/members/sheets/1")
            .says("jo@example.com")
    );
    // The release took a spent quota for a refusal of the address.
    admin.act("/admin/members/mail", &[("per_hour", "1200")]);
    assert!(
        inbox
            .next_to("hal@example.com")
            .path
            .starts_with("/invitation/")
    );
}

#[test]
fn the_stored_week_that_closes_before_it_opens_stops_no_write() {
    let mut app = released_site(2, &[]);
    start(&mut app, 2, kind_under_test());
    let between: jiff::Timestamp = "2027-03-28T01:10:00Z".parse().unwrap();
    app.shift_clock(between.as_second() - jiff::Timestamp::now().as_second());
    app.sign_in("fay").write("Still here", &[]);
    assert_eq!(
        app.count("lotteries WHERE id = 7 AND closed_at IS NOT NULL"),
        1
    );
    app.sign_in("chef")
        .step("/lotteries/7", "cancel", &[("reason", "The clocks")]);
}

#[test]
fn the_upgrade_makes_redis_rebuild_the_sets_that_the_release_left() {
    let mut app = released_site(2, &[]);
    let head = "change_log WHERE seq = (SELECT MAX(seq) FROM change_log)";
    let [seq, stamp] =
        ["seq", "stamp"].map(|column| app.number(&format!("SELECT {column} FROM {head}")));
    app.redis
        .tell(&format!("SET potluck:position {seq}:{stamp}"));
    start(&mut app, 2, kind_under_test());
    assert_eq!(app.redis.members("potluck:likes:1").len(), 2);
}
