//! Many phones at once.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::support::*;

#[test]
fn stalled_bodies_are_ended_and_do_not_use_up_a_low_limit_on_open_files() {
    let mut app = TestApp::stopped(&[]);
    app.server.process = Process::new(limited_by("--nofile=100:", &app.server.process.command));
    app.server.start();
    let stall = |_| {
        let mut stream = TcpStream::connect(app.server.origin.replace("http://", "")).unwrap();
        let head = "POST /signin HTTP/1.1\r\nHost: x\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: 60\r\n\r\ncsrf=";
        stream.write_all(head.as_bytes()).unwrap();
        stream
    };
    let stalled: Vec<_> = (0..150).map(stall).collect();
    app.guest().visit("/healthz");
    assert!(!app.server.process.log().contains("Too many open files"));
    for mut stream in stalled {
        let mut answer = String::new();
        stream
            .set_read_timeout(Some(std::time::Duration::from_secs(60)))
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with("HTTP/1.1 400"));
    }
}

#[test]
fn a_long_list_of_winners_is_paged_and_each_winner_still_sees_their_ticket() {
    let (app, fans) = (TestApp::start(), numbered("fan", 250));
    app.load(&fans.join(" "), "");
    let admin = app.admin();
    let lottery = admin.publish(&[248, 2], &[]);
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at) SELECT 1, id, 0, 0, id FROM diners WHERE role = 0");
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    for path in [
        lottery.clone(),
        format!("{lottery}/proof"),
        format!("/admin{lottery}"),
    ] {
        let pages =
            [1, 2, 3].map(|number| admin.visit(&format!("{path}?winners={number}")).winners());
        assert_eq!(pages.each_ref().map(Vec::len), [102, 100, 48]);
        assert_eq!(sorted(pages.concat()), sorted(fans.clone()));
    }
    let last = admin
        .visit(&format!("{lottery}?winners=3"))
        .winners()
        .remove(47);
    assert_eq!(
        app.sign_in(&last)
            .visit(&lottery)
            .texts(".claim-code")
            .len(),
        1
    );
    assert_eq!(
        app.count("notifications WHERE subject_id = 1 AND kind = 2"),
        app.count("awards")
    );
    let said = app.run(&["verify", &format!("{}{lottery}", app.server.origin)]);
    assert_eq!(
        said.matches("are the proof's").count() - said.matches("partly").count(),
        2
    );
}

#[test]
fn a_lotterys_version_changes_with_what_a_phone_shows_and_the_room_learns_first() {
    let app = TestApp::start();
    let (admin, mei, tom) = (app.admin(), app.diner("mei"), app.diner("tom"));
    let lottery = admin.publish(&[2], &[]);
    // The status of a poll after `event`, and whether it says that the page has changed.
    let poll_after = |event: &dyn Fn()| {
        let page = mei.visit(&lottery);
        let [watch, shown] =
            ["data-watch", "data-version"].map(|name| page.values("[data-live]", name).remove(0));
        event();
        let poll = mei.get(&watch);
        (poll.status, poll.body != shown)
    };
    let redeem = |winner: &Visitor| {
        drop(admin.act(
            "/redeem",
            &[("code", &winner.visit(&lottery).texts(".claim-code")[0])],
        ))
    };
    mei.enter(&lottery);
    assert_eq!(poll_after(&|| ()), (200, false));
    assert_eq!(poll_after(&|| tom.enter(&lottery)), (200, true));
    assert_eq!(
        poll_after(&|| admin.step(&lottery, "close", &[])),
        (200, true)
    );
    assert_eq!(poll_after(&|| admin.step(&lottery, "draw", &[])).0, 204);
    app.shift_clock(60);
    assert_eq!(poll_after(&|| redeem(&tom)), (200, false));
    assert_eq!(poll_after(&|| redeem(&mei)), (200, true));
    assert!(
        mei.visit(&lottery)
            .values("[data-live]", "data-live")
            .is_empty()
    );
}

#[test]
fn only_a_guests_pages_are_compressed_and_their_token_is_never_spelled_the_same() {
    let app = TestApp::start();
    let [mut guest, mut mei] = [app.guest(), app.diner("mei")];
    let tokens = [(); 2].map(|()| {
        guest
            .visit("/signin")
            .values("[name=csrf]", "value")
            .remove(0)
    });
    assert_ne!(tokens[0], tokens[1]);
    for token in tokens {
        assert_eq!(
            guest
                .try_post("/language", &[("csrf", &token), ("language", "en")])
                .unwrap()
                .status,
            303
        );
    }
    let encodings = [&mut guest, &mut mei].map(|visitor| {
        visitor.headers.push(("Accept-Encoding", "gzip".into()));
        visitor
            .visit("/diners/mei")
            .header("Content-Encoding")
            .to_owned()
    });
    assert_eq!(encodings, ["gzip", ""]);
}

#[test]
fn a_crowd_on_the_plain_list_of_diners_takes_no_searchers_place() {
    let app = TestApp::start();
    app.load(&numbered("fan", 40).join(" "), "");
    // Three times as many as may wait for a search.
    let statuses = at_once(100, |visitor| {
        let path = if visitor % 10 == 0 {
            "/diners?q=fan"
        } else {
            "/diners"
        };
        let guest = app.guest();
        [(); 3].map(|()| guest.get(path).status)
    });
    assert_eq!(statuses, [[200; 3]; 100]);
}
