//! Who may announce, and whom it reaches.

use super::*;

#[test]
fn every_fan_is_told_and_mail_and_push_go_only_to_those_who_asked() {
    let (orchard, service) = (
        Orchard::with_fans("mei tom ana fay sam ben"),
        PushService::open(),
    );
    let [mei, tom, ana, fay] = orchard.people(["mei", "tom", "ana", "fay"]);
    tom.act("/settings/offers", &[]);
    orchard
        .app
        .sql("UPDATE diners SET email = NULL WHERE handle = 'ana'");
    fay.press("/settings/news", "Mute");
    orchard
        .admin
        .act("/admin/diners/sam/suspend", &[("reason", "Spam")]);
    orchard.app.sql(
        "DELETE FROM offer_consents WHERE diner_id IN (SELECT id FROM diners WHERE handle = 'ben')",
    );
    for (diner, browser) in [(&tom, "tom"), (&fay, "fay"), (&orchard.lin, "lin")] {
        service.subscribe(diner, browser);
    }

    let note = orchard.write("Crab is back");
    assert_eq!(orchard.figures(&note), [4, 1, 1]);
    orchard
        .lin
        .press(&format!("{note}/announce"), "Announce it");
    assert_eq!(orchard.mailed(), ["mei"]);
    let pushed = service.only();
    assert_eq!(
        [pushed.to, pushed.title, pushed.body],
        ["tom", "orchard", "Crab is back"]
    );
    assert_eq!(orchard.figures(&note), [4, 1, 1]);
    assert_eq!(
        [&mei, &tom, &ana, &fay].map(|fan| announced_to(fan).len()),
        [1, 1, 1, 0]
    );
    assert_eq!(fay.notes("/feed"), [note]);

    fay.press("/settings/news", "Unmute");
    orchard.announce("So is duck");
    assert_eq!(orchard.mailed(), ["fay", "mei"]);
}

#[test]
fn only_a_manager_announces_a_places_note_and_only_once() {
    let orchard = Orchard::with_fans("mei sam");
    orchard.admin.appoint("orchard", "sam", "staff");
    let [mei, sam] = orchard.people(["mei", "sam"]);
    let announce =
        |diner: &Visitor, note: &str| diner.post(&format!("{note}/announce"), &[]).status;
    let note = orchard.write("Crab");
    assert_eq!([&mei, &sam].map(|diner| announce(diner, &note)), [403; 2]);
    assert_eq!(announce(&mei, &mei.write("Lunch", &[])), 403);
    for time in ["2041-03-01T11:00", "2042-03-01T12:00", "soon"] {
        let refused = orchard
            .lin
            .post(&format!("{note}/announce"), &[("at", time)]);
        assert_eq!(
            (refused.status, refused.values("main [name=at]", "value")),
            (422, vec![time.to_owned()])
        );
    }
    assert_eq!([(); 2].map(|()| announce(&orchard.lin, &note)), [303, 409]);
    assert_eq!(orchard.mailed(), ["mei", "sam"]);
}

#[test]
fn one_for_later_goes_at_the_places_time_and_can_be_called_off_until_then() {
    let orchard = Orchard::with_fans("mei");
    let (mei, note) = (orchard.app.sign_in("mei"), orchard.write("Crab"));
    let desk = format!("{note}/announce");
    orchard.lin.act(&desk, &[("at", "2041-03-01T14:00")]);
    assert_eq!(
        orchard.lin.press(&desk, "Call it off").notice(),
        "Called off. Nobody was told."
    );
    orchard.lin.act(&desk, &[("at", "2041-03-01T16:00")]);
    let waiting = orchard.lin.visit(&desk).form("/call-off");

    orchard.at("03-01 15:58");
    assert!(orchard.mailed().is_empty() && announced_to(&mei).is_empty());
    orchard
        .lin
        .act(&format!("{note}/edit"), &[("body", "Hairy crab")]);
    orchard.at("03-01 16:01");
    assert_eq!(orchard.inbox.next().subject, "orchard: Hairy crab");
    assert_eq!(announced_to(&mei).len(), 1);
    assert_eq!(orchard.lin.submit(&waiting, &[]).status, 409);
}

#[test]
fn at_night_only_the_site_tells_and_in_the_morning_each_fan_is_checked_again() {
    let (orchard, service) = (
        Orchard::with_fans("mei tom ana fay sam"),
        PushService::open(),
    );
    let [mei, tom, ana, fay, sam] = orchard.people(["mei", "tom", "ana", "fay", "sam"]);
    for (diner, browser) in [(&mei, "mei"), (&ana, "ana"), (&fay, "fay"), (&sam, "sam")] {
        service.subscribe(diner, browser);
    }
    orchard.at("03-01 21:01");
    orchard.announce("Late crab");
    assert_eq!(announced_to(&mei).len(), 1);
    orchard.at("03-02 08:58");
    assert!(orchard.mailed().is_empty() && service.all().is_empty());

    tom.act("/settings/offers", &[]);
    ana.tap("/diners/orchard", "unfollow");
    fay.tap("/diners/orchard", "mute");
    sam.act("/settings/delete", &[("password", PASSWORD)]);
    orchard.at("03-02 09:01");
    assert_eq!(orchard.mailed(), ["mei"]);
    let pushed = service.only();
    assert_eq!(pushed.to, "mei");
    assert!(
        (11 * 3600..12 * 3600).contains(&pushed.ttl),
        "a phone that is off must not get it at night"
    );
}

#[test]
fn nothing_more_goes_once_it_is_stopped_its_note_is_deleted_or_its_place_is_suspended() {
    let orchard = Orchard::with_fans("mei");
    let mei = orchard.app.sign_in("mei");
    orchard.at("03-01 22:00");
    let [stopped, deleted] = ["Crab", "Duck"].map(|dish| orchard.announce(dish));
    orchard.lin.tap(&stopped, "call-off");
    orchard.lin.tap(&deleted, "delete");
    orchard.at("03-02 10:00");
    assert_eq!(orchard.mailed(), NOBODY);
    assert_eq!(announced_to(&mei), [format!("{stopped}?from=announcement")]);

    orchard.at("03-02 22:00");
    orchard.announce("Eel");
    orchard
        .admin
        .act("/admin/diners/orchard/suspend", &[("reason", "Flood")]);
    orchard.at("03-03 10:00");
    assert!(orchard.mailed().is_empty() && announced_to(&mei).is_empty());
}

#[test]
fn a_diner_gets_two_in_seven_days_by_mail_or_push_from_all_places_together() {
    let (orchard, service) = (Orchard::with_fans("mei tom"), PushService::open());
    orchard.open_place("bund", "mei");
    let mei = orchard.app.sign_in("mei");
    service.subscribe(&mei, "mei");
    let first = orchard.lin.write("From the Bund", &[("as", "bund")]);
    orchard.lin.tap(&first, "announce");
    assert_eq!(orchard.mailed(), ["mei"]);
    orchard.lin.tap(&first, "delete");
    orchard.at("03-03 12:00");
    orchard.announce("Second");
    assert_eq!(orchard.mailed(), ["mei", "tom"]);
    assert_eq!(service.all().len(), 2);

    orchard.at("03-08 11:00");
    let third = orchard.write("Third");
    assert_eq!(orchard.figures(&third), [2, 1, 0]);
    orchard.lin.tap(&third, "announce");
    assert_eq!(orchard.mailed(), ["tom"]);
    assert!(service.all().is_empty() && announced_to(&mei).len() == 2);

    orchard.at("03-08 13:00");
    orchard.announce("Fourth");
    assert_eq!(orchard.mailed(), ["mei"]);
    assert_eq!(service.only().body, "Fourth");
}

#[test]
fn a_fan_who_opens_the_link_or_unsubscribes_counts_once() {
    let orchard = Orchard::with_fans("mei tom ana");
    let ([mei, tom], guest) = (orchard.people(["mei", "tom"]), orchard.app.guest());
    let note = orchard.announce("Crab");
    let afterwards = || {
        let desk = orchard.lin.visit(&format!("{note}/announce"));
        ["opened", "unsubscribed"].map(|figure| desk.count(figure))
    };
    let letter = orchard.inbox.next_to("mei@");
    let button = letter.html.values("a[href*='from=']", "href")[0].replace(&guest.origin, "");
    let told = announced_to(&tom).remove(0);
    let forged = format!("{button}0");
    for (visitor, link) in [(&guest, &told), (&guest, &forged), (&orchard.admin, &told)] {
        assert_eq!(visitor.get(link).header("Location"), note);
    }
    assert!(guest.visit(&letter.one_click()).says("every place"));
    assert_eq!(afterwards(), [0, 0]);

    for (visitor, link) in [
        (&guest, &button),
        (&mei, &button),
        (&mei, &told),
        (&tom, &told),
    ] {
        assert_eq!(visitor.get(link).header("Location"), note);
    }
    let click = |path: &str| {
        guest
            .try_post(path, &[("List-Unsubscribe", "One-Click")])
            .unwrap()
            .status
    };
    assert_eq!([(); 2].map(|()| click(&letter.one_click())), [200; 2]);
    assert_eq!(
        click(&format!("/offers/{}", button.rsplit_once('=').unwrap().1)),
        404
    );
    assert_eq!(afterwards(), [2, 1]);

    orchard.inbox.all();
    orchard.announce("Duck");
    assert_eq!(orchard.mailed(), ["ana", "tom"]);
}

#[test]
fn a_page_opened_earlier_does_not_announce_words_that_it_never_showed() {
    let orchard = Orchard::with_fans("mei");
    let note = orchard.write("Crab");
    crate::stale_forms::assert_goes_stale(
        &orchard.lin,
        &format!("{note}/announce"),
        "/announce",
        &[],
        || {
            orchard
                .admin
                .act(&format!("{note}/edit"), &[("body", "No crab")]);
        },
    );
}

#[test]
fn unsubscribing_holds_for_a_diner_who_has_no_address_just_then() {
    let orchard = Orchard::with_fans("mei");
    orchard.announce("Crab");
    orchard.app.sql("UPDATE diners SET email = NULL");
    orchard
        .app
        .guest()
        .try_post(&orchard.inbox.next().one_click(), &[])
        .unwrap();
    orchard
        .app
        .sql("UPDATE diners SET email = 'new@example.com' WHERE handle = 'mei'");
    orchard.announce("Duck");
    assert_eq!(orchard.mailed(), NOBODY);
}

#[test]
fn an_announcement_that_was_never_read_is_cleared_away_in_time() {
    let mut orchard = Orchard::with_fans("mei");
    let before = orchard.app.count("notifications");
    orchard.announce("Crab");
    orchard.at("06-05 12:00");
    orchard.app.restart_with(&[]);
    wait_for("the pruning", || {
        [
            orchard.app.count("notifications"),
            orchard.app.count("announcement_marks"),
        ] == [before, 0]
    });
}
