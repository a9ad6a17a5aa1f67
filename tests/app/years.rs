//! A site after years of use.

use crate::support::*;

fn draw(admin: &Visitor, lottery: &str) {
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(lottery, step, &[]));
}

#[test]
fn a_finished_lotterys_set_goes_for_good_and_its_pages_stay_the_same() {
    let app = TestApp::start();
    app.load("mei tom", "");
    let admin = app.admin();
    let [finished, undrawn] = [(); 2].map(|()| admin.publish(&[1], &[]));
    for diner in ["mei", "tom"].map(|handle| app.sign_in(handle)) {
        diner.enter(&finished);
        diner.enter(&undrawn);
    }
    draw(&admin, &finished);
    let cards = || {
        app.sign_in("mei")
            .visit("/lotteries/mine")
            .texts("[data-list]")
    };
    app.shift_clock(29 * DAY);
    wait_for("the other's close", || {
        app.count("lotteries WHERE closed_at IS NULL") == 0
    });
    let before = cards();
    assert_eq!(
        (before.len(), app.redis.members("luck:product:1")),
        (1, vec![1, 2])
    );

    app.shift_clock(31 * DAY);
    wait_for("the set to go", || {
        app.redis.members("luck:product:1").is_empty()
    });
    assert_eq!(cards(), before);
    let admin = app.sign_in("chef");
    for step in ["suspend", "restore"] {
        admin.act(
            &format!("/admin/diners/tom/{step}"),
            &[("reason", "Why not")],
        );
    }
    app.run(&["index", "check"]);
    app.run(&["index", "rebuild"]);
    assert_eq!(
        [1, 2].map(|id| app.redis.members(&format!("luck:product:{id}")).len()),
        [0, 2]
    );
    assert_eq!(admin.visit(&finished).count("entrants"), 2);
    app.verify(&finished);
}

#[test]
fn every_open_lottery_can_be_reached_and_a_followed_hosts_leads_the_home_page() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom");
    let admin = app.admin();
    (0..101).for_each(|_| drop(admin.publish(&[1], &[])));
    admin.publish(
        &[1],
        &[
            ("title", "Tom's treat"),
            ("host", "tom"),
            ("closes_at", &in_seconds(DAY)),
        ],
    );
    let mei = app.sign_in("mei");
    assert!(
        mei.visit("/").says("Tom's treat") && mei.visit("/lotteries").says("All open lotteries")
    );
    let pages = std::iter::successors(Some(mei.visit("/lotteries/open")), |page| {
        Some(mei.visit(&page.link("next")?))
    });
    let links = pages.flat_map(|page| page.values("[data-list] a[href^='/lotteries/']", "href"));
    assert_eq!(
        links
            .into_iter()
            .collect::<std::collections::BTreeSet<_>>()
            .len(),
        102
    );
}

#[test]
fn one_prize_with_many_winners_leaves_room_on_the_home_page() {
    let (app, fans) = (TestApp::start(), numbered("fan", 210));
    app.load(
        &format!("mei tom {}", fans.join(" ")),
        &format!("mei tom, mei {}", fans.join(", mei ")),
    );
    let admin = app.admin();
    let small = admin.publish(&[], &[("prize_name", "Teapot")]);
    app.sign_in("tom").enter(&small);
    draw(&admin, &small);
    let large = admin.publish(&[210], &[]);
    app.sql("INSERT INTO entries (lottery_id, diner_id, standing, wants_mail, created_at) SELECT 2, id, 0, 0, id FROM diners WHERE handle LIKE 'fan%'");
    draw(&admin, &large);
    let home = app.sign_in("mei").visit("/");
    assert!(home.says("Teapot") && home.says("Dish 0"));
}

#[test]
fn notifications_go_when_they_are_both_old_and_read() {
    let mut app = TestApp::start();
    app.load("mei tom ana ben", "");
    let [mei, tom, ana, ben] = ["mei", "tom", "ana", "ben"].map(|handle| app.sign_in(handle));
    ["tom", "ana", "ben"]
        .iter()
        .for_each(|star| mei.tap(&format!("/diners/{star}"), "follow"));
    tom.visit("/notifications");
    ana.act("/notifications/read", &[("through", "99")]);
    app.shift_clock(20 * DAY);
    ben.tap("/diners/tom", "follow");
    tom.visit("/notifications");
    app.server.process.kill();
    app.shift_clock(91 * DAY);
    app.server.start();
    wait_for("the pruning", || app.count("notifications") == 2);
    assert_eq!(
        app.count("notifications WHERE diner_id = 4 OR actor_id = 4"),
        2
    );
}
