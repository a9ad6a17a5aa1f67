use crate::support::*;

#[test]
fn each_of_the_six_lists_answers_its_own_question() {
    let app = TestApp::start();
    app.load(
        "mei tom ana ben cy",
        "mei ana, mei ben, tom ben, tom cy, tom mei, ana tom, cy tom",
    );
    let mei = app.sign_in("mei");
    let lists = [
        "fans",
        "following",
        "friends",
        "common",
        "known-fans",
        "discover",
    ];
    let found = lists.map(|list| mei.listed(&format!("/diners/TOM/{list}")).join(" "));
    assert_eq!(found, ["cy ana", "mei cy ben", "cy", "ben", "ana", "cy"]);

    let profile = mei.visit("/diners/tom");
    assert_eq!(
        ["fans", "following", "common", "known-fans"].map(|name| profile.count(name)),
        [2, 3, 1, 1]
    );
    assert_eq!(profile.texts(".profile .mark"), ["Follows you"]);
    assert!(profile.says("Followed by ana"));
    assert_eq!(
        mei.press("/diners/tom", "Follow").texts(".profile .mark"),
        ["Friends"]
    );
}

#[test]
fn following_again_says_so_and_moves_to_the_top_only_after_an_unfollow() {
    let app = TestApp::start();
    let [mei, ana, _] = ["mei", "ana", "tom"].map(|handle| app.diner(handle));
    assert_eq!(
        mei.press("/diners/tom", "Follow").texts("#notice"),
        ["Followed tom."]
    );
    ana.press("/diners/tom", "Follow");
    let again = mei.act("/diners/tom/follow", &[]);
    assert!(mei.visit(&again).says("You already follow tom."));
    assert_eq!(mei.listed("/diners/tom/fans"), ["ana", "mei"]);

    assert_eq!(mei.press("/diners/tom", "Unfollow").count("fans"), 1);
    mei.press("/diners/tom", "Follow");
    assert_eq!(mei.listed("/diners/tom/fans"), ["mei", "ana"]);
    assert_eq!(app.redis.members("fans:3"), [1, 2]);
    assert_eq!(mei.post("/diners/mei/follow", &[]).status, 409);
}

#[test]
fn a_guest_who_presses_follow_signs_in_and_comes_back() {
    let app = TestApp::start();
    app.load("mei tom", "");
    let guest = app.guest();
    let next = guest
        .press("/diners/tom", "Follow")
        .values("main [name=next]", "value")
        .remove(0);
    let back = guest.act(
        "/signin",
        &[("handle", "mei"), ("password", PASSWORD), ("next", &next)],
    );
    assert!(back.starts_with("/diners/tom#"), "{back}");
}

#[test]
fn paging_neither_repeats_nor_skips_while_the_list_changes() {
    let (app, fans) = (TestApp::start(), numbered("fan", 45));
    app.load(
        &format!("tom late {}", fans.join(" ")),
        &(fans.join(" tom, ") + " tom"),
    );
    let guest = app.guest();
    let first = guest.visit("/diners/tom/fans");
    app.sign_in("late").act("/diners/tom/follow", &[]);
    app.sign_in("fan26").act("/diners/tom/unfollow", &[]);

    let second = guest.visit(&first.link("next").unwrap());
    let last = guest.visit(&second.link("next").unwrap());
    assert_eq!(
        [first.diners(), second.diners(), last.diners()].concat(),
        fans.into_iter().rev().collect::<Vec<_>>()
    );
    assert_eq!(last.link("next"), None);
    assert_eq!(
        guest.visit(&last.link("prev").unwrap()).diners(),
        second.diners()
    );
    assert_eq!(guest.get("/diners/tom/fans?after=nonsense").status, 400);
}

#[test]
fn a_fan_can_be_removed() {
    let app = TestApp::start();
    app.load("mei tom", "tom mei, mei tom");
    app.sign_in("mei").press("/diners/tom", "Yes, remove");
    assert_eq!(app.follows(), ["1 2"]);
}

#[test]
fn hidden_lists_leave_only_the_two_counts() {
    let app = TestApp::start();
    app.load("mei tom ana", "tom ana, mei ana, mei tom");
    let [mei, tom] = ["mei", "tom"].map(|handle| app.sign_in(handle));
    tom.act("/settings/privacy", &[("hide_lists", "on")]);
    for list in [
        "fans",
        "following",
        "friends",
        "common",
        "known-fans",
        "discover",
    ] {
        assert_eq!(
            [&mei, &tom].map(|diner| diner.get(&format!("/diners/tom/{list}")).status),
            [403, 200]
        );
    }
    assert_eq!(
        mei.visit("/diners/tom")
            .values("[data-count]", "data-count"),
        ["fans", "following"]
    );
    assert_eq!(mei.listed("/diners/ana/fans"), ["mei", "tom"]);
}

#[test]
fn nobody_follows_more_than_ten_thousand() {
    let app = TestApp::start();
    app.load(
        "mei tom",
        &(3..10_003)
            .map(|id| format!("1 {id}"))
            .collect::<Vec<_>>()
            .join(", "),
    );
    let refusal = app.sign_in("mei").post("/diners/tom/follow", &[]);
    assert!(refusal.status == 409 && refusal.says("10000"));
    assert!(
        app.fail(&["import", "follows", &app.file("more", "mei tom")])
            .contains("line 1: diner 1 already follows")
    );
}

#[test]
fn whoever_hides_their_lists_is_not_named_or_counted_as_a_known_fan() {
    let app = TestApp::start();
    app.load("mei tom ana ben", "mei tom, mei ben, tom ana, ben ana");
    app.sign_in("tom")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    let page = app.sign_in("mei").visit("/diners/ana/known-fans");
    assert_eq!(
        (
            page.count("known-fans"),
            page.diners(),
            page.texts(".company > :last-child")
        ),
        (
            1,
            vec!["ben".to_owned()],
            vec!["Followed by ben".to_owned()]
        )
    );
}

#[test]
fn a_list_offers_to_unblock_and_not_to_follow_someone_i_blocked() {
    let app = TestApp::start();
    app.load("mei tom ana", "tom ana");
    let mei = app.sign_in("mei");
    mei.act("/diners/tom/block", &[]);
    for path in ["/diners/ana/fans", "/diners?q=tom"] {
        assert_eq!(
            mei.visit(path).values("[data-diner=tom] form", "action"),
            ["/diners/tom/unblock"]
        );
    }
}

#[test]
fn a_suspended_diner_can_be_unfollowed_and_unblocked() {
    let app = TestApp::start();
    app.load("mei tom ana", "mei tom");
    let (admin, mei) = (app.admin(), app.sign_in("mei"));
    mei.act("/diners/ana/block", &[]);
    for handle in ["tom", "ana"] {
        admin.act(
            &format!("/admin/diners/{handle}/suspend"),
            &[("reason", "Spam")],
        );
    }
    assert_eq!(
        ["Unfollow", "Unblock"].map(|label| mei.press("/settings/blocks", label).notice()),
        ["Unfollowed @tom.", "Unblocked @ana."]
    );
    assert!(app.follows().is_empty() && app.count("blocks") == 0);
}

#[test]
fn a_page_that_has_emptied_does_not_call_the_list_empty_and_leads_back_to_all_of_it() {
    let (app, stars) = (TestApp::start(), numbered("star", 21));
    app.load(
        &format!("mei {}", stars.join(" ")),
        &format!("mei {}", stars.join(", mei ")),
    );
    let mei = app.sign_in("mei");
    let first = mei.visit("/diners/mei/following");
    let second = first.link("next").unwrap();
    mei.press(&second, "Unfollow");
    let emptied = mei.visit(&second);
    assert!(emptied.says("nothing on this page") && !emptied.says("Not following anyone"));
    assert_eq!(
        mei.visit(&emptied.link("prev").unwrap()).diners(),
        first.diners()
    );
}
