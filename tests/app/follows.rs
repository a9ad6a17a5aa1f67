use crate::support::*;

#[test]
fn each_of_the_six_lists_answers_its_own_question() {
    let app = TestApp::start();
    app.load("mei tom ana ben cy", "mei ana, mei ben, tom ben, tom cy, tom mei, ana tom, cy tom");
    let mei = app.sign_in("mei");
    let lists = ["fans", "following", "friends", "common", "known-fans", "discover"];
    let found = lists.map(|list| mei.listed(&format!("/diners/TOM/{list}")).join(" "));
    assert_eq!(found, ["cy ana", "mei cy ben", "cy", "ben", "ana", "cy"]);

    let profile = mei.visit("/diners/tom");
    assert_eq!(["fans", "following", "common", "known-fans"].map(|name| profile.count(name)), [2, 3, 1, 1]);
    assert_eq!(profile.texts(".profile .mark"), ["Follows you"]);
    assert!(profile.says("Followed by ana"));
    assert_eq!(mei.press("/diners/tom", "Follow").texts(".profile .mark"), ["Friends"]);
}

#[test]
fn following_again_says_so_and_moves_to_the_top_only_after_an_unfollow() {
    let app = TestApp::start();
    let [mei, ana, _] = ["mei", "ana", "tom"].map(|handle| app.diner(handle));
    assert_eq!(mei.press("/diners/tom", "Follow").texts("#notice"), ["Followed tom."]);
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
    let next = guest.press("/diners/tom", "Follow").values("main [name=next]", "value").remove(0);
    let back = guest.act("/signin", &[("handle", "mei"), ("password", PASSWORD), ("next", &next)]);
    assert!(back.starts_with("/diners/tom#"), "{back}");
}

#[test]
fn paging_neither_repeats_nor_skips_while_the_list_changes() {
    let (app, fans) = (TestApp::start(), numbered("fan", 45));
    app.load(&format!("tom late {}", fans.join(" ")), &(fans.join(" tom, ") + " tom"));
    let guest = app.guest();
    let first = guest.visit("/diners/tom/fans");
    app.sign_in("late").act("/diners/tom/follow", &[]);
    app.sign_in("fan26").act("/diners/tom/unfollow", &[]);

    let second = guest.visit(&first.link("next").unwrap());
    let last = guest.visit(&second.link("next").unwrap());
    assert_eq!(
        [first.diners(), second.diners(), last.diners()].concat(),
        Vec::from_iter(fans.into_iter().rev())
    );
    assert_eq!(last.link("next"), None);
    assert_eq!(guest.visit(&last.link("prev").unwrap()).diners(), second.diners());
    assert_eq!(guest.get("/diners/tom/fans?after=nonsense").status, 400);
}

#[test]
fn racing_follows_and_unfollows_leave_the_count_equal_to_the_list() {
    let app = TestApp::start();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    at_once(16, |n| {
        (0..5).for_each(|_| drop(mei.act(["/diners/tom/follow", "/diners/tom/unfollow"][n % 2], &[])))
    });
    assert_eq!(tom.visit("/diners/tom").count("fans"), app.follows().len());
    assert_eq!(tom.listed("/notifications"), ["mei"]);
    app.run(&["index", "check"]);
}

#[test]
fn a_block_outlasts_a_racing_follow() {
    let app = TestApp::start();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    for _ in 0..10 {
        mei.act("/diners/tom/follow", &[]);
        at_once(5, |n| {
            if n == 2 { mei.post("/diners/tom/block", &[]) } else { tom.post("/diners/mei/follow", &[]) }
        });
        let profile = mei.visit("/diners/mei");
        assert_eq!((profile.count("fans"), profile.count("following")), (0, 0));
        assert_eq!(tom.post("/diners/mei/follow", &[]).status, 403);
        assert_eq!(mei.listed("/settings/blocks"), ["tom"]);
        mei.press("/settings/blocks", "Unblock");
    }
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
    for list in ["fans", "following", "friends", "common", "known-fans", "discover"] {
        assert_eq!([&mei, &tom].map(|diner| diner.get(&format!("/diners/tom/{list}")).status), [403, 200]);
    }
    assert_eq!(mei.visit("/diners/tom").values("[data-count]", "data-count"), ["fans", "following"]);
    assert_eq!(mei.listed("/diners/ana/fans"), ["mei", "tom"]);
}

#[test]
fn nobody_follows_more_than_ten_thousand() {
    let app = TestApp::start();
    app.load("mei tom", &Vec::from_iter((3..10_003).map(|id| format!("1 {id}"))).join(", "));
    let refusal = app.sign_in("mei").post("/diners/tom/follow", &[]);
    assert!(refusal.status == 409 && refusal.says("10000"));
    assert!(
        app.fail(&["import", "follows", &app.file("more", "mei tom")])
            .contains("line 1: diner 1 already follows")
    );
}

#[test]
fn notifications_are_unread_until_seen() {
    let app = TestApp::start();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    tom.act("/diners/mei/follow", &[]);
    assert_eq!(mei.visit("/").texts(".masthead .badge"), ["1 unread"]);
    mei.visit("/notifications");
    assert!(mei.visit("/").texts(".masthead .badge").is_empty());
}
