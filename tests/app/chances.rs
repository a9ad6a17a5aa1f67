//! One person, one entry: visit codes, addresses, strikes and the team.

use crate::support::*;

fn spend(diner: &Visitor, lottery: &str, code: &str) -> u16 {
    diner
        .post(&format!("{lottery}/enter"), &[("code", code)])
        .status
}

fn fixed_list(admin: &Visitor, lottery: &str) -> String {
    admin.step(lottery, "close", &[]);
    admin.visit(&format!("{lottery}/entrants.txt")).body
}

#[test]
fn each_code_is_one_chance_up_to_the_most_and_withdrawing_frees_none() {
    let app = TestApp::start();
    let (admin, mei, tom) = (app.admin(), app.diner("mei"), app.diner("tom"));
    let [lottery, other] = [(); 2].map(|()| admin.publish(&[1], &[("most_visit_codes", "3")]));
    let (codes, foreign) = (admin.visit_codes(&lottery, 5), admin.visit_codes(&other, 1));
    assert_eq!(
        ["", "23456-789AB", &foreign[0]].map(|code| spend(&mei, &lottery, code)),
        [403; 3]
    );
    let sloppy = format!(" {} ", codes[1].to_lowercase().replace('-', ""));
    assert_eq!(
        [&codes[0], &codes[0], &sloppy, &codes[2], &codes[3]]
            .map(|code| spend(&mei, &lottery, code)),
        [303, 303, 303, 303, 409]
    );
    assert_eq!(spend(&tom, &lottery, &codes[3]), 303);
    assert!(
        mei.visit(&lottery)
            .says("You have 3 chances. Your odds are about 75%")
    );
    assert!(
        tom.visit(&lottery)
            .says("You have 1 chance. Your odds are about 25%")
    );
    assert!(
        app.guest()
            .visit(&format!("{lottery}/entrants"))
            .says("No. 2 · 3 chances")
    );

    mei.tap(&lottery, "withdraw");
    assert!(tom.visit(&lottery).says("1 chance in all"));
    assert_eq!(spend(&tom, &lottery, &codes[0]), 403);
    mei.enter(&lottery);
    assert_eq!(fixed_list(&admin, &lottery), "2 3\n3 1\n");
    assert_eq!(
        admin
            .visit(&format!("/admin{lottery}/codes/slips"))
            .texts(".slips code"),
        codes[4..]
    );
    admin.step(&lottery, "draw", &[]);
    assert_eq!(app.verify(&lottery)["version"], 2);
}

#[test]
fn racing_uses_of_one_code_have_one_owner() {
    let app = TestApp::start();
    let other = app.second_server();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("most_visit_codes", "2")]);
    let codes = admin.visit_codes(&lottery, 9);
    app.load(&numbered("fan", 8).join(" "), "");
    let fans: Vec<_> = numbered("fan", 8)
        .iter()
        .map(|handle| app.sign_in(handle))
        .collect();
    let origin = |n: usize| [&app.server.origin, &other.origin][n % 2];
    let answers = at_once(8, |n| spend(&fans[n].at(origin(n)), &lottery, &codes[8]));
    let owner = answers.iter().position(|status| *status == 303).unwrap();
    assert_eq!(sorted(answers), [&[303][..], &[403; 7]].concat());

    let answers = at_once(8, |n| {
        spend(&fans[owner].at(origin(n)), &lottery, &codes[n])
    });
    assert_eq!(sorted(answers), [&[303][..], &[409; 7]].concat());
    assert_eq!(fixed_list(&admin, &lottery), format!("{} 2\n", owner + 2));
}

#[test]
fn wrong_guesses_are_rate_limited() {
    let app = TestApp::with(&[("POTLUCK_RATE_LIMITS", "on")]);
    let lottery = app.admin().publish(&[1], &[("most_visit_codes", "1")]);
    let mei = app.diner("mei");
    let mut answers = (0..200).map(|_| spend(&mei, &lottery, "23456-789AB"));
    assert_eq!(answers.find(|status| *status != 403), Some(429));
}

#[test]
fn a_slip_scanned_before_signing_up_still_counts() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[("most_visit_codes", "2")]);
    let (code, newcomer) = (admin.visit_codes(&lottery, 1).remove(0), app.guest());
    newcomer.press(&format!("{lottery}?code={code}"), "Enter");
    newcomer.act(
        "/signup",
        &[("handle", "mei"), ("name", "Mei"), ("password", PASSWORD)],
    );
    assert_eq!(fixed_list(&admin, &lottery), "2 1\n");
}

#[test]
fn an_address_enters_once_whatever_its_tag_and_changing_it_frees_nothing() {
    let app = TestApp::start();
    let admin = app.admin();
    let [mei, twin, tom] = ["mei", "twin", "tom"].map(|handle| app.diner(handle));
    let confirm = |handle: &str, address: &str| {
        app.sql(&format!(
            "UPDATE diners SET email = '{address}' WHERE handle = '{handle}'"
        ))
    };
    let lottery = admin.publish(&[1], &[("needs_email", "on")]);
    assert!(spend(&mei, &lottery, "") == 403 && mei.visit(&lottery).says("first confirm an email"));
    confirm("mei", "mei@example.com");
    confirm("twin", "MEI+2@Example.com");
    confirm("tom", "tom@example.com");
    assert_eq!(
        [&mei, &twin, &tom].map(|diner| spend(diner, &lottery, "")),
        [303, 403, 303]
    );

    confirm("mei", "new@example.com");
    mei.tap(&lottery, "withdraw");
    assert!(
        spend(&twin, &lottery, "") == 403
            && twin.visit(&lottery).says("already entered with your email")
    );
    mei.enter(&lottery);
    assert_eq!(fixed_list(&admin, &lottery), "2\n4\n");
}

#[test]
fn the_organiser_alone_sees_who_shares_a_browser_and_a_strike_is_public_and_final() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    let phone = app.guest();
    for handle in ["mei", "mei2"] {
        phone.act(
            "/signup",
            &[("handle", handle), ("name", handle), ("password", PASSWORD)],
        );
        phone.enter(&lottery);
        phone.act("/signout", &[]);
    }
    app.diner("tom").enter(&lottery);
    let review = admin.visit(&format!("/admin{lottery}/review"));
    assert_eq!(
        review.values(".people [name=handle]", "value"),
        ["mei", "mei2"]
    );

    let strike = |handle| {
        admin
            .post(
                &format!("/admin{lottery}/strike"),
                &[("handle", handle), ("reason", "A second account")],
            )
            .status
    };
    assert_eq!(
        ["mei2", "mei2", "chef", "no one"].map(strike),
        [303, 303, 422, 422]
    );
    let (public, struck) = (app.guest().visit(&lottery), app.sign_in("mei2"));
    assert!(
        public.count("entrants") == 2
            && public.says("Disqualified by the organiser: A second account")
            && !public.says("browser")
    );
    assert!(
        struck
            .visit("/notifications")
            .says("disqualified your entry")
            && !struck.visit(&lottery).says("Withdraw")
    );
    assert_eq!(
        ["withdraw", "enter"].map(|button| struck.post(&format!("{lottery}/{button}"), &[]).status),
        [403; 2]
    );
    assert_eq!(fixed_list(&admin, &lottery), "2\n4\n");
}

#[test]
fn a_new_draft_bars_the_team_at_entry_and_at_the_close() {
    let app = TestApp::start();
    app.load("manager rival mei tom", "");
    let admin = app.admin();
    admin.open_place("orchard", "manager", &[]);
    admin.open_place("jingan", "rival", &[]);
    assert_eq!(
        admin
            .visit("/admin/lotteries/new")
            .values("[name=bars_team][checked]", "type"),
        ["checkbox"]
    );
    let lottery = admin.publish(&[1], &[("host", "orchard"), ("bars_team", "on")]);
    let answers = ["chef", "manager", "rival", "mei", "tom"]
        .map(|handle| spend(&app.sign_in(handle), &lottery, ""));
    assert_eq!(answers, [403, 403, 303, 303, 303]);
    admin.appoint("orchard", "tom", "staff");
    assert_eq!(fixed_list(&admin, &lottery), "2\n3\n");
    assert!(admin.visit(&lottery).says("On the team"));
}

#[test]
fn the_organiser_is_warned_of_two_draws_that_could_share_a_winner() {
    let app = TestApp::start();
    let admin = app.admin();
    let is_warned = |seconds| {
        let draft = admin.draft(
            &[1],
            &[
                ("auto_draw", "on"),
                ("no_winners_within_days", "30"),
                ("closes_at", &in_seconds(seconds)),
            ],
        );
        admin
            .follow_redirect(&draft)
            .says("One person could win both")
    };
    assert_eq!([3600, 3660, 7200].map(is_warned), [false, true, false]);
    assert_eq!(
        admin
            .draft(&[1], &[("entry_code", "lotus"), ("most_visit_codes", "2")])
            .status,
        422
    );
}

#[test]
fn a_suspended_diners_chances_leave_the_total_until_they_are_restored() {
    let app = TestApp::start();
    let (admin, mei, tom) = (app.admin(), app.diner("mei"), app.diner("tom"));
    let lottery = admin.publish(&[1], &[("most_visit_codes", "3")]);
    for (diner, code) in [&mei, &mei, &mei, &tom]
        .into_iter()
        .zip(admin.visit_codes(&lottery, 4))
    {
        spend(diner, &lottery, &code);
    }
    for (step, total) in [
        ("suspend", "1 chance in all"),
        ("restore", "4 chances in all"),
    ] {
        admin.act(
            &format!("/admin/diners/mei/{step}"),
            &[("reason", "Checked")],
        );
        app.settle();
        assert!(tom.visit(&lottery).says(total), "{step}");
    }
}

#[test]
fn a_suspended_diners_chances_leave_the_total_only_once_if_they_are_also_struck() {
    let app = TestApp::start();
    let (admin, mei, tom) = (app.admin(), app.diner("mei"), app.diner("tom"));
    let lottery = admin.publish(&[1], &[("most_visit_codes", "3")]);
    for (diner, code) in [&mei, &mei, &tom, &tom]
        .into_iter()
        .zip(admin.visit_codes(&lottery, 4))
    {
        spend(diner, &lottery, &code);
    }
    admin.act("/admin/diners/mei/suspend", &[("reason", "Checked")]);
    admin.step(
        &lottery,
        "strike",
        &[("handle", "mei"), ("reason", "Copied slips")],
    );
    assert!(tom.visit(&lottery).says("2 chances in all"));
    admin.act("/admin/diners/mei/restore", &[("reason", "Checked")]);
    assert!(tom.visit(&lottery).says("2 chances in all"));
}

#[test]
fn after_withdrawing_with_the_most_chances_a_new_slip_enters_again_and_is_not_spent() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[1], &[("most_visit_codes", "1")]);
    let slips = admin.visit_codes(&lottery, 2);
    mei.press(&format!("{lottery}?code={}", slips[0]), "Enter");
    mei.tap(&lottery, "withdraw");
    let again = mei.press(&format!("{lottery}?code={}", slips[1]), "Enter");
    assert_eq!(again.count("entrants"), 1);
    assert_eq!(app.count("visit_codes WHERE diner_id IS NULL"), 1);
}

#[test]
fn following_again_counts_the_slip_that_was_scanned() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[1], &[("most_visit_codes", "3"), ("must_follow", "chef")]);
    let slips = admin.visit_codes(&lottery, 2);
    mei.press(&format!("{lottery}?code={}", slips[0]), "Follow");
    mei.tap("/diners/chef", "unfollow");
    mei.press(&format!("{lottery}?code={}", slips[1]), "Follow");
    assert_eq!(app.count("entries WHERE chances = 2"), 1);
}
