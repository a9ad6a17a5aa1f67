use crate::support::*;

fn unread(diner: &Visitor) -> String {
    diner.visit("/").texts(".masthead .badge").concat()
}

#[test]
fn only_those_that_were_shown_become_read_until_all_are_marked() {
    let (app, fans) = (TestApp::start(), numbered("fan", 45));
    app.load(&format!("mei {}", fans.join(" ")), "");
    app.sql("INSERT INTO notifications (diner_id, kind, actor_id, created_at) SELECT 1, 0, id, 0 FROM diners WHERE id > 1");
    let mei = app.sign_in("mei");
    let first = mei.visit("/notifications");
    assert_eq!(unread(&mei), "20+ unread");
    assert_eq!(
        mei.visit(&first.link("next").unwrap())
            .texts("[data-list] .badge")
            .len(),
        20
    );
    assert_eq!(unread(&mei), "5 unread");

    app.diner("tom").act("/diners/mei/follow", &[]);
    mei.submit(&first.form("/read"), &[]);
    assert_eq!(unread(&mei), "1 unread");
    mei.visit("/notifications");
    assert_eq!(unread(&mei), "");
}

#[test]
fn a_removed_fan_is_no_longer_news() {
    let app = TestApp::start();
    let [mei, tom] = ["mei", "tom"].map(|handle| app.diner(handle));
    tom.act("/diners/mei/follow", &[]);
    assert_eq!(unread(&mei), "1 unread");
    mei.press("/diners/tom", "Yes, remove");
    assert!(unread(&mei).is_empty() && mei.listed("/notifications").is_empty());
}

#[test]
fn a_winner_is_told_the_prize_and_the_others_the_result_once_it_is_all_out() {
    let app = TestApp::start();
    app.load("mei tom ana", "");
    let admin = app.admin();
    let (lottery, diners) = (
        admin.publish(&[1, 1], &[]),
        ["mei", "tom", "ana"].map(|handle| app.sign_in(handle)),
    );
    diners.iter().for_each(|diner| diner.enter(&lottery));
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    let newest = || {
        let first_line = |diner: &Visitor| {
            diner.visit("/notifications").texts("[data-list] a")[0].replace("Supper ", "")
        };
        sorted(diners.iter().map(first_line).collect())
    };
    admin.step(&lottery, "reveal", &[("prize", "1")]);
    assert_eq!(
        newest(),
        [
            "Entries have closed.",
            "Entries have closed.",
            "You won Dish 1!"
        ]
    );
    admin.step(&lottery, "reveal", &[("prize", "0")]);
    assert_eq!(
        newest(),
        [
            "The winners are out. Not this time.",
            "You won Dish 0!",
            "You won Dish 1!"
        ]
    );
    assert_eq!(
        diners[0]
            .visit("/notifications")
            .texts("details:not([open]) code")
            .len(),
        2
    );
}
