//! Two servers at once. On MySQL, nothing but the write lock keeps them in order.

use crate::support::*;

const DINERS: usize = 16;

/// `fan1` and the rest, each signed in on one of the two servers in turn.
fn crowd(app: &TestApp, other: &Server) -> Vec<Visitor> {
    let handles = numbered("fan", DINERS);
    app.load(&handles.join(" "), "");
    let origins = [&app.server.origin, &other.origin].into_iter().cycle();
    let diners: Vec<_> = handles
        .iter()
        .zip(origins)
        .map(|(handle, origin)| app.sign_in(handle).at(origin))
        .collect();
    diners.iter().for_each(|diner| drop(diner.csrf()));
    diners
}

#[test]
fn follows_and_unfollows_leave_the_count_equal_to_the_list() {
    let app = TestApp::start();
    let other = app.second_server();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    let phones = [mei.at(&app.server.origin), mei.at(&other.origin)];
    at_once(16, |n| {
        for _ in 0..5 {
            phones[n / 8].act(["/diners/tom/follow", "/diners/tom/unfollow"][n % 2], &[]);
        }
    });
    assert_eq!(tom.visit("/diners/tom").count("fans"), app.follows().len());
    assert_eq!(tom.listed("/notifications"), tom.listed("/diners/tom/fans"));
    app.run(&["index", "check"]);
}

#[test]
fn a_block_outlasts_a_follow() {
    let app = TestApp::start();
    let other = app.second_server();
    let diners = crowd(&app, &other);
    for _ in 0..6 {
        // Each even diner blocks the next, who is following them through the other server.
        let statuses = at_once(DINERS, |n| {
            let button = ["block", "follow"][n % 2];
            diners[n]
                .post(&format!("/diners/fan{}/{button}", (n ^ 1) + 1), &[])
                .status
        });
        assert!(
            statuses
                .chunks(2)
                .all(|pair| pair == [303, 303] || pair == [303, 403]),
            "{statuses:?}"
        );
        assert_eq!(app.count("follows WHERE is_valid"), 0);
        for n in (0..DINERS).step_by(2) {
            assert_eq!(
                diners[n + 1]
                    .post(&format!("/diners/fan{}/follow", n + 1), &[])
                    .status,
                403
            );
            assert_eq!(
                diners[n].listed("/settings/blocks"),
                [format!("fan{}", n + 2)]
            );
            diners[n].press("/settings/blocks", "Unblock");
        }
    }
}

#[test]
fn an_entry_is_refused_or_in_the_closed_list() {
    let app = TestApp::start();
    let other = app.second_server();
    let (diners, admin) = (crowd(&app, &other), app.admin());
    for _ in 0..8 {
        let lottery = admin.publish(&[1], &[]);
        let statuses = at_once(DINERS, |n| {
            if n == DINERS / 4 {
                admin.step(&lottery, "close", &[]);
            }
            diners[n].post(&format!("{lottery}/enter"), &[]).status
        });
        assert!(
            statuses.iter().all(|status| [303, 409].contains(status)),
            "{statuses:?}"
        );
        let accepted = (1..)
            .zip(statuses)
            .filter(|(_, status)| *status == 303)
            .map(|(id, _)| format!("{id}\n"));
        assert_eq!(
            admin.visit(&format!("{lottery}/entrants.txt")).body,
            accepted.into_iter().collect::<String>()
        );
    }
}

/// The races above may be won by luck. This one can't: the test itself is the other writer.
#[cfg(feature = "mysql")]
#[test]
fn a_write_reads_nothing_until_the_other_writer_has_committed() {
    use diesel::connection::{Connection, SimpleConnection};
    let url = database::SHARED.create();
    let app = TestApp::with(&[("DATABASE_URL", &url)]);
    let [mei, _] = ["mei", "tom"].map(|handle| app.diner(handle));
    mei.csrf();
    let mut other_writer = diesel::MysqlConnection::establish(&url).unwrap();
    other_writer
        .batch_execute(
            "BEGIN; SELECT id FROM write_lock FOR UPDATE; INSERT INTO blocks VALUES (2, 1)",
        )
        .unwrap();
    std::thread::scope(|scope| {
        let follow = scope.spawn(|| mei.post("/diners/tom/follow", &[]).status);
        for _ in 0..20 {
            mei.visit("/diners/tom");
        }
        other_writer.batch_execute("COMMIT").unwrap();
        assert_eq!(follow.join().unwrap(), 403);
    });
}

#[test]
fn in_a_rush_each_gets_the_answer_that_they_would_get_alone() {
    let (app, handles) = (TestApp::start(), numbered("fan", 24));
    app.load(&format!("star {}", handles.join(" ")), "");
    let (admin, star) = (app.admin(), app.sign_in("star"));
    let fans: Vec<_> = handles.iter().map(|handle| app.sign_in(handle)).collect();
    (1..=4).for_each(|number| star.tap(&format!("/diners/fan{number}"), "block"));
    // Each address belongs to two of them.
    app.sql("UPDATE diners SET email = CONCAT(id - id % 2, '@example.com')");
    let note = star.write("Soup", &[]);
    let coded = admin.publish(&[1], &[("must_follow", "star"), ("entry_code", "lotus")]);
    let by_address = admin.publish(&[1], &[("needs_email", "on")]);
    fans.iter().for_each(|fan| drop(fan.csrf()));
    let rush =
        |path: &str, fields: &(dyn Fn(usize) -> Vec<(&'static str, &'static str)> + Sync)| {
            at_once(fans.len(), |seat| {
                fans[seat].post(path, &fields(seat)).status == 303
            })
        };
    let seats = |is_let_in: fn(usize) -> bool| (0..fans.len()).map(is_let_in).collect::<Vec<_>>();

    let codes = |seat| vec![("follow", "on"), ("code", ["lotus", "wrong"][seat % 2])];
    assert_eq!(
        rush(&format!("{coded}/enter"), &codes),
        seats(|seat| seat >= 4 && seat % 2 == 0)
    );
    assert_eq!(
        [app.follows().len(), admin.visit(&coded).count("entrants")],
        [10, 10]
    );
    for path in ["/diners/star/follow", &format!("{note}/like")] {
        assert_eq!(rush(path, &|_| Vec::new()), seats(|seat| seat >= 4));
    }
    assert!(
        rush(&format!("{by_address}/enter"), &|_| Vec::new())
            .chunks(2)
            .all(|pair| pair[0] != pair[1])
    );
    assert_eq!(
        ["follows", "likes", "notifications WHERE diner_id = 1"].map(|rows| app.count(rows)),
        [20, 20, 21]
    );
    app.run(&["index", "check"]);
}
