//! The pace of letters, and what survives a crash.

use std::collections::BTreeSet;

use super::*;

#[test]
fn letters_keep_to_the_admins_pace_and_a_sign_in_code_does_not_wait_for_them() {
    let orchard = Orchard::with_fans(&numbered("fan", 300).join(" "));
    orchard
        .admin
        .act("/admin/mail/pace", &[("per_hour", "300")]);
    assert_eq!(
        orchard
            .admin
            .post("/admin/mail/pace", &[("per_hour", "0")])
            .status,
        400
    );
    let (note, started) = (orchard.write("Crab"), Timestamp::now());
    orchard.lin.tap(&note, "announce");
    orchard.inbox.next();
    orchard
        .app
        .guest()
        .act("/signin/mail", &[("email", "emma@example.com")]);
    orchard.inbox.code_for("emma@");

    let sent = 1 + orchard.inbox.all().len() as i64;
    let allowed = 1 + (Timestamp::now().duration_since(started).as_secs() + 2) / 12;
    assert!(sent <= allowed, "{sent} letters, of {allowed}");
    assert_eq!(orchard.figures(&note)[0], 300);
}

#[test]
fn letters_share_their_connections() {
    let orchard = Orchard::with_fans(&numbered("fan", 30).join(" "));
    orchard.announce("Crab");
    let letters = orchard.inbox.all();
    let connections: BTreeSet<_> = letters
        .iter()
        .map(|letter| letter.header("X-Peer"))
        .collect();
    assert_eq!((letters.len(), connections.len()), (30, 1));
}

#[test]
fn through_crashes_and_two_servers_each_fan_is_told_once_and_only_a_letter_in_flight_is_repeated() {
    const FANS: usize = 2600;
    let mut orchard = Orchard::with_fans(&numbered("fan", FANS).join(" "));
    orchard
        .app
        .sql("DELETE FROM offer_consents WHERE diner_id % 65 <> 0");
    let note = orchard.write("Crab");
    let before = orchard.app.count("notifications");
    let told = |app: &TestApp| (app.count("notifications") - before) as usize;
    assert_eq!(orchard.figures(&note), [FANS, 40, 0]);

    orchard.lin.tap(&note, "announce");
    wait_for("the first fans", || told(&orchard.app) > 0);
    orchard.app.server.process.kill();
    let mut second = orchard.app.second_server();
    orchard.app.server.start();
    orchard.at("03-01 13:00");
    let mut letters = vec![orchard.inbox.next()];
    second.process.kill();
    second.start();
    orchard.at("03-01 14:00");
    orchard.wait_for_jobs();

    letters.extend(orchard.inbox.all());
    let readers: BTreeSet<_> = letters.iter().map(|letter| &letter.to).collect();
    let identities: BTreeSet<_> = letters
        .iter()
        .map(|letter| letter.header("Message-ID"))
        .collect();
    assert_eq!(
        [told(&orchard.app), readers.len(), identities.len()],
        [FANS, 40, 40]
    );
    assert!(letters.len() <= 42, "{}", letters.len());
    assert_eq!(orchard.figures(&note), [FANS, 40, 0]);
}

#[test]
fn a_small_announcement_does_not_wait_for_the_end_of_a_large_one() {
    let orchard = Orchard::with_fans(&numbered("fan", 200).join(" "));
    orchard.open_place("bund", "fan1");
    orchard
        .admin
        .act("/admin/mail/pace", &[("per_hour", "1200")]);
    for note in [
        orchard.write("Crab"),
        orchard.lin.write("Duck", &[("as", "bund")]),
    ] {
        orchard.lin.tap(&note, "announce");
    }
    assert!((0..7).any(|_| orchard.inbox.next().subject == "bund: Duck"));
}

#[test]
fn letters_do_not_pile_up_while_the_relay_is_down() {
    let mut orchard = Orchard::with_fans(&numbered("fan", 200).join(" "));
    orchard.inbox = Inbox::closed();
    orchard.lin.tap(&orchard.write("Crab"), "announce");
    let queuer = || {
        orchard.app.number(
            "SELECT COALESCE(MAX(id), 0) FROM jobs WHERE kind = 'queue_announcement_letters'",
        )
    };
    for minute in 1..5 {
        let earlier = queuer();
        orchard.at(&format!("03-01 12:0{minute}"));
        wait_for("the next turn", || queuer() > earlier);
    }
    assert_eq!(
        orchard.app.count("jobs WHERE kind = 'mail_announcement'"),
        100
    );
}
