//! What the organiser's pages count and claim.

use crate::support::*;

/// `fan1` and the rest have entered.
fn entered(app: &TestApp, entrants: usize, counts: &[usize]) -> (Visitor, String) {
    app.load(&numbered("fan", entrants).join(" "), "");
    let admin = app.admin();
    let lottery = admin.publish(counts, &[]);
    numbered("fan", entrants)
        .iter()
        .for_each(|handle| app.sign_in(handle).enter(&lottery));
    (admin, lottery)
}

fn suspend(admin: &Visitor, handle: &str) {
    admin.act(
        &format!("/admin/diners/{handle}/suspend"),
        &[("reason", "Spam")],
    );
}

fn sheet(admin: &Visitor, lottery: &str, name: &str) -> Vec<csv::StringRecord> {
    let bytes = admin.visit(&format!("/admin{lottery}/{name}.csv")).bytes;
    csv::Reader::from_reader(&bytes[..])
        .records()
        .map(Result::unwrap)
        .collect()
}

#[test]
fn every_page_counts_the_same_entrants_and_from_the_close_on_they_are_the_fixed_lists() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, 3, &[1]);
    let counts = || {
        let figure = |path: &str, selector, place: usize| {
            admin.visit(path).texts(selector)[place]
                .parse::<usize>()
                .unwrap()
        };
        [
            admin.visit(&lottery).count("entrants"),
            admin
                .visit(&format!("/admin{lottery}/draw"))
                .count("entrants"),
            admin
                .visit(&format!("{lottery}/entrants"))
                .texts("[data-list] li")
                .len(),
            sheet(&admin, &lottery, "entrants")
                .iter()
                .filter(|row| row[4].is_empty())
                .count(),
            figure(&format!("/admin{lottery}/report"), "dd", 0),
            figure("/admin", "figcaption strong", 2),
        ]
    };
    suspend(&admin, "fan1");
    assert_eq!(counts(), [2; 6]);
    admin.step(&lottery, "close", &[]);
    app.sign_in("fan2")
        .act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(counts(), [2; 6]);
}

#[test]
fn odds_are_for_the_prizes_and_the_entrants_that_are_left() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, 8, &[1, 5]);
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    assert!(app.sign_in("fan1").visit(&lottery).says("about 75%"));
    admin.step(&lottery, "reveal", &[("prize", "1")]);
    assert!(admin.visit("/admin").says("Drawn, and not all revealed"));
    let winners = admin.visit(&lottery).winners();
    let still_in = numbered("fan", 8)
        .into_iter()
        .find(|handle| !winners.contains(handle))
        .unwrap();
    assert!(app.sign_in(&still_in).visit(&lottery).says("about 33%"));

    admin.step(&lottery, "reveal", &[("prize", "0")]);
    assert!(!admin.visit("/admin").says("Needs someone"));
    app.shift_clock(15 * DAY);
    assert!(admin.visit("/admin").says("6 prizes have expired"));
}

#[test]
fn a_suspended_winner_is_refused_at_the_till_and_marked_for_the_organiser_also_as_next_in_line() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, 2, &[1]);
    let desk = format!("/admin{lottery}");
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let winner = admin.visit(&lottery).winners().remove(0);
    let code = app
        .sign_in(&winner)
        .visit(&lottery)
        .texts(".claim-code")
        .remove(0);
    assert!(!admin.visit(&desk).says("uspended"));
    ["fan1", "fan2"]
        .iter()
        .for_each(|handle| suspend(&admin, handle));

    assert!(
        admin
            .visit(&format!("/redeem?code={code}"))
            .says("Stop: this winner's account is suspended")
    );
    assert_eq!(admin.post("/redeem", &[("code", &code)]).status, 409);
    assert!(admin.visit("/admin").says("its winner is suspended"));
    for page in [
        admin.visit(&desk),
        admin.visit(&format!("{desk}/draw?prize=0")),
    ] {
        assert!(page.says("Suspended or deleted") && page.says("The next in line is suspended"));
    }
    let page = admin.visit(&format!("/admin/diners/{winner}"));
    assert!(
        page.texts(".warning")[0].starts_with("Suspended ")
            && page.texts(".warning")[0].ends_with("(UTC): Spam")
    );
}

#[test]
fn replacing_stays_on_the_desk_warns_when_nobody_is_left_and_keeps_former_winners_on_record() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, 3, &[2]);
    let desk = format!("/admin{lottery}");
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let [first, second] = <[String; 2]>::try_from(admin.visit(&lottery).winners()).unwrap();
    let mut form = admin.visit(&desk).form("/replace");
    assert_eq!(
        admin
            .submit(&form, &[("reason", "Absent")])
            .header("Location"),
        desk
    );
    let successor = admin.visit(&lottery).winners().remove(1);
    assert!(
        admin
            .visit("/admin/audit")
            .says(&format!("@{first} · Successor: @{successor}"))
    );

    form.hidden
        .iter_mut()
        .filter(|(name, _)| name == "handle")
        .for_each(|field| field.1 = second.clone());
    assert_eq!(
        admin.submit(&form, &[("reason", "Late")]).status,
        409,
        "that page gave no warning"
    );
    let warned = admin.visit(&desk);
    assert!(warned.says("Nobody is left to take this prize"));
    let after =
        admin.follow_redirect(&admin.submit(&warned.form("/replace"), &[("reason", "Late")]));
    assert_eq!(
        after.notice(),
        "The prize is taken away. Nobody was left to get it."
    );
    for page in ["/notifications", &lottery].map(|path| app.sign_in(&second).visit(path)) {
        assert!(page.says("was taken back") && !page.says("someone else"));
    }

    admin.step(&lottery, "cancel", &[("reason", "Flood")]);
    let former: Vec<_> = sheet(&admin, &lottery, "former-winners")
        .iter()
        .map(|row| format!("{} {}", &row[1], &row[5]))
        .collect();
    assert_eq!(
        former,
        [
            format!("{first} Absent"),
            format!("{second} Late"),
            format!("{successor} Flood")
        ]
    );
    assert!(sheet(&admin, &lottery, "winners").is_empty());
    assert_eq!(
        admin
            .visit(&format!("{desk}/report"))
            .texts(".lines li")
            .len(),
        3
    );
}

#[test]
fn an_entry_made_while_the_host_was_suspended_stands_after_they_are_restored() {
    let app = TestApp::start();
    app.load("host mei tom", "tom host");
    let (admin, mei, tom) = (app.admin(), app.sign_in("mei"), app.sign_in("tom"));
    let lottery = admin.publish(&[1], &[("must_follow", "host")]);
    tom.enter(&lottery);
    suspend(&admin, "host");
    mei.enter(&lottery);
    tom.act("/diners/host/unfollow", &[]);
    admin.act("/admin/diners/host/restore", &[("reason", "Appeal")]);
    assert!(
        mei.visit(&lottery).says("does not apply to your entry")
            && tom.visit(&lottery).says("unless you follow again")
    );
    admin.step(&lottery, "close", &[]);
    assert_eq!(admin.visit(&format!("{lottery}/entrants.txt")).body, "2\n");
}

#[test]
fn the_report_counts_every_new_fan_until_a_cancellation_which_ends_the_invitation() {
    let app = TestApp::start();
    app.load("early mei tom ana late", "");
    let admin = app.admin();
    let press = |handle, button| {
        drop(
            app.sign_in(handle)
                .act(&format!("/diners/chef/{button}"), &[]),
        )
    };
    press("early", "follow");
    let lottery = admin.publish(&[1], &[]);
    ["mei", "tom", "ana"]
        .into_iter()
        .for_each(|handle| press(handle, "follow"));
    press("ana", "unfollow");
    admin.step(&lottery, "cancel", &[("reason", "Flood")]);
    press("late", "follow");
    assert_eq!(
        admin.visit(&format!("/admin{lottery}/report")).texts("dd")[1..3],
        ["3", "2"]
    );

    for path in [
        "/lotteries",
        &lottery,
        &format!("/admin{lottery}/poster"),
        &format!("/admin{lottery}/draw"),
    ] {
        let page = admin.visit(path);
        assert!(
            page.says("Cancelled ") && !page.says("Closes") && !page.says("Scan to enter"),
            "{path}"
        );
    }
}

#[test]
fn a_struck_entrant_is_not_told_that_they_lost() {
    let app = TestApp::start();
    let (admin, lottery) = entered(&app, 3, &[1]);
    admin.step(
        &lottery,
        "strike",
        &[("handle", "fan1"), ("reason", "Staff")],
    );
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[]);
    let has_lost = |handle| {
        app.sign_in(handle)
            .visit("/notifications")
            .says("Not this time")
    };
    assert!(!has_lost("fan1") && has_lost("fan2") != has_lost("fan3"));
}
