//! The members and the events, as the site's key reads them.

use serde_json::{Value, json};

use super::*;

/// Reads on from where it last stopped.
struct Follower {
    program: Program,
    after: Value,
}

impl Follower {
    fn of(app: &TestApp) -> Self {
        let mut follower = Self {
            program: app.program("list", "--site"),
            after: json!(0),
        };
        follower.news();
        follower
    }

    /// Each as its type and its data's values: "visit.voided 1 orchard".
    fn news(&mut self) -> Vec<String> {
        let events = self.program.items(&format!("/events?after={}", self.after));
        if let Some(last) = events.last() {
            self.after = last["id"].clone();
        }
        let in_words = |event: &Value| {
            let data = ["member_id", "place", "lottery_id"]
                .iter()
                .filter_map(|field| event["data"].get(field));
            let words: Vec<_> = [&event["type"]]
                .into_iter()
                .chain(data)
                .map(Value::to_string)
                .collect();
            words.join(" ").replace('"', "")
        };
        events.iter().map(in_words).collect()
    }
}

#[test]
fn the_members_are_the_spreadsheets_rows_and_reading_them_is_logged() {
    let (app, admin) = restaurants(&[]);
    app.load(&numbered("guest", 120).join(" "), "");
    let sheet = "handle,email,is_invited,member_number,offers\nasked,asked@example.com,1,A-7,yes\n";
    app.run(&["import", "diners", &app.file("invited.csv", sheet)]);
    moderate(&admin, "tom", "suspend");
    let (list, sheet) = (
        app.program("List", "--site"),
        admin.visit("/admin/members.csv"),
    );
    let members = list.items("/members");
    assert_eq!(members.len(), 126);
    let columns = sheet
        .body
        .lines()
        .next()
        .unwrap()
        .trim_start_matches('\u{feff}')
        .split(',');
    assert_eq!(
        columns.clone().count(),
        members[0].as_object().unwrap().len()
    );
    for column in columns {
        let as_cell = |member: &Value| match &member[column] {
            Value::Null => String::new(),
            Value::Bool(is) => u8::from(*is).to_string(),
            Value::String(text) => text.clone(),
            number => number.to_string(),
        };
        assert_eq!(
            members.iter().map(as_cell).collect::<Vec<_>>(),
            sheet.column(column),
            "{column}"
        );
    }
    assert_eq!(list.get("/members/2"), members[1]);
    assert_eq!(list.outcome("GET /members/6", ""), "404 not-found");

    let readings = || app.count("audit_log WHERE act = 'audit-members-read' AND key_name = 'List'");
    assert_eq!(readings(), 1);
    app.shift_clock(3601);
    list.get("/members/2");
    assert_eq!(readings(), 2);
}

#[test]
fn each_change_to_a_member_is_one_event_and_a_write_that_fails_is_none() {
    let (app, admin) = restaurants(&[]);
    let mut follower = Follower::of(&app);
    let ana = app.diner("ana");
    assert_eq!(follower.news(), ["member.joined 8"]);
    for (form, fields) in [
        ("/settings/profile", [("name", "Ana")]),
        ("/settings/offers", [("offers", "on")]),
        ("/language", [("language", "zh-Hans")]),
    ] {
        ana.act(form, &fields);
        assert_eq!(follower.news(), ["member.changed 8"], "{form}");
    }
    ana.tap("/diners/tom", "follow");
    admin.open_place("pier", "wu", &[]);
    assert_eq!(
        admin
            .post("/settings/delete", &[("password", PASSWORD)])
            .status,
        409
    );
    assert_eq!(follower.news(), [""; 0]);

    moderate(&admin, "ana", "suspend");
    app.run(&[
        "import",
        "diners",
        &app.file("more.csv", "handle,is_invited\nasked,1\nben,0\n"),
    ]);
    app.run(&["diner", "password", "asked"]);
    admin.tap("/admin/diners/tom", "make-place");
    let news = [
        "member.changed 8",
        "member.changed 10",
        "member.joined 11",
        "member.joined 10",
        "member.erased 2",
    ];
    assert_eq!(follower.news(), news);
}

#[test]
fn an_erasure_leaves_only_its_own_event() {
    let (app, admin) = restaurants(&[]);
    let (mut follower, receiver) = (Follower::of(&app), Receiver::open(500));
    receiver.register(&admin, &[]);
    let (till, mei) = (app.program("till", "--place orchard"), app.sign_in("mei"));
    mei.act("/visit", &[("code", &till.code_for("1"))]);
    let voucher = earn_voucher(&admin, "mei", &mei);
    till.outcome(&format!("POST /vouchers/{voucher}/redemption"), "");
    till.outcome("DELETE /visit-codes/1", "");
    let news = [
        "visit.recorded 1 orchard",
        "voucher.redeemed 1 orchard",
        "visit.voided 1 orchard",
    ];
    assert_eq!(follower.news(), news);
    wait_for("the deliveries", || app.count("webhook_deliveries") == 3);

    mei.act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(follower.news(), ["member.erased 1"]);
    assert_eq!(app.count("events WHERE diner_id = 1"), 1);
    assert!(app.count("webhook_deliveries") <= 1);
}

#[test]
fn a_draw_is_told_of_after_its_last_reveal() {
    let (app, admin) = restaurants(&[]);
    let lottery = admin.publish(&[1, 1], &[]);
    for handle in ["mei", "tom"] {
        app.sign_in(handle).enter(&lottery);
    }
    let mut follower = Follower::of(&app);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    admin.step(&lottery, "reveal", &[("prize", "1")]);
    let winners = format!("{lottery}/winners");
    assert_eq!(
        (
            follower.news().len(),
            follower.program.items(&winners).len()
        ),
        (0, 1)
    );
    for _ in 0..2 {
        admin.step(&lottery, "reveal", &[("prize", "0")]);
    }
    assert_eq!(follower.news(), ["lottery.drawn 1"]);
    assert_eq!(
        sorted(follower.program.column(&winners, "handle")),
        ["mei", "tom"]
    );
}

#[test]
fn a_program_that_reads_while_two_servers_write_misses_nothing() {
    let (app, _) = restaurants(&[]);
    let (mut follower, second) = (Follower::of(&app), app.second_server());
    let writers = [app.sign_in("mei"), app.sign_in("tom").at(&second.origin)];
    let mut count = 0;
    std::thread::scope(|threads| {
        let write = |writer: &Visitor| {
            for name in numbered("Name", 60) {
                writer.act("/settings/profile", &[("name", &name)]);
            }
        };
        let writing = writers
            .each_ref()
            .map(|writer| threads.spawn(move || write(writer)));
        while !writing.iter().all(|thread| thread.is_finished()) {
            count += follower.news().len();
        }
    });
    assert_eq!(count + follower.news().len(), 120);
}

#[test]
fn a_program_that_has_missed_some_is_told_so_and_one_that_has_not_goes_on() {
    let (app, _) = restaurants(&[]);
    let mut follower = Follower::of(&app);
    let behind = format!("GET /events?after={}", follower.after);
    app.diner("ana");
    follower.news();
    app.shift_clock(31 * DAY);
    wait_for("the events to be pruned", || app.count("events") == 0);
    app.diner("ben");
    for request in [&behind, "GET /events?after=0"] {
        assert_eq!(follower.program.outcome(request, ""), "409 events-gone");
    }
    assert_eq!(follower.program.items("/events").len(), 1);
    assert_eq!(follower.news(), ["member.joined 9"]);
}
