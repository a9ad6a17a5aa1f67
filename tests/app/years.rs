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
    assert_eq!(
        admin
            .visit(&format!("/admin{finished}/draw"))
            .count("entrants"),
        2
    );
    app.verify(&finished);
}
