//! What a letter shows.

use super::*;
use crate::notes::png;

#[test]
fn an_offer_has_the_sites_look_its_photo_and_its_senders_contact_and_nothing_that_tracks() {
    let orchard = Orchard::with_fans("mei tom");
    let (admin, guest) = (&orchard.admin, orchard.app.guest());
    let look = [
        ("csrf", &*admin.csrf()),
        ("name", "Lantern"),
        ("accent", "#1b5e20"),
    ];
    assert_eq!(
        admin
            .upload_as("logo", "/admin/site", &look, &[&png(80, 40)])
            .status,
        303
    );
    admin.act("/admin/site/access", &[("members_only", "on")]);
    let (note, _) = orchard
        .lin
        .write_with_photo(&[("body", "Crab is back"), ("as", "orchard")]);
    orchard.lin.tap(&note, "announce");

    let [letter, other] = ["mei@", "tom@"].map(|reader| orchard.inbox.next_to(reader));
    for words in ["Crab is back", "12 Plum Lane", "Lantern"] {
        assert!(
            letter.body.contains(words) && letter.html.says(words),
            "{words}"
        );
    }
    assert!(letter.html.body.contains("#1b5e20"));
    let pictures = letter.html.values("img", "src");
    assert_eq!(
        (pictures.len(), &pictures),
        (2, &other.html.values("img", "src"))
    );
    for picture in pictures {
        assert!(
            image::load_from_memory(&guest.visit(&picture.replace(&guest.origin, "")).bytes)
                .is_ok()
        );
    }
    assert_eq!(
        letter.html.texts("a"),
        ["Lantern", "See the note", "Mute this place", "Unsubscribe"]
    );
}

#[test]
fn a_managers_words_stay_text() {
    let orchard = Orchard::with_fans("mei");
    let words = "<img src=x> & <a href=\"https://example.com\">win</a>\nBcc: tom@example.com\n.\nhttps://example.com/x";
    orchard.announce(words);
    let letter = orchard.inbox.next();
    assert!(letter.subject.starts_with("orchard: <img src=x> & <a"));
    assert!(letter.to == "mei@example.com" && letter.body.replace('\r', "").contains(words));
    assert!(
        letter.html.says("<img src=x> & <a href=") && letter.html.values("img", "src").is_empty()
    );
    let links = letter.html.values("a", "href");
    assert!(
        links
            .iter()
            .all(|link| link.starts_with(&orchard.app.server.origin)),
        "{links:?}"
    );
}

#[test]
fn a_letter_is_in_the_language_that_its_reader_last_chose() {
    let orchard = Orchard::with_fans("mei");
    orchard.at("03-01 22:00");
    orchard.announce("Crab");
    orchard
        .app
        .sign_in("mei")
        .act("/language", &[("language", "zh")]);
    orchard.at("03-02 10:00");
    let letter = orchard.inbox.next();
    assert!(letter.html.values("html", "lang")[0].starts_with("zh") && letter.html.says("退订"));
}

#[test]
fn a_manager_sends_herself_the_letter_and_no_fan_hears_of_it() {
    let orchard = Orchard::with_fans("mei");
    let note = orchard.write("Crab");
    orchard
        .lin
        .press(&format!("{note}/announce"), "Send me the letter");
    assert_eq!(orchard.mailed(), ["lin"]);
    assert!(announced_to(&orchard.app.sign_in("mei")).is_empty());
    let desk = orchard.admin.visit(&format!("{note}/announce"));
    assert!(!desk.says("Send me the letter") && desk.says("first confirm an email address"));
    let without_address = orchard.admin.post(&format!("{note}/trial-letter"), &[]);
    assert!(without_address.says("first confirm an email address"));
}

#[test]
fn the_weekly_letter_keeps_a_link_whole_and_shows_a_photo_that_has_no_words() {
    let orchard = Orchard::with_fans("mei");
    orchard
        .app
        .sign_in("mei")
        .act("/settings/letter", &[("weekly_letter", "on")]);
    orchard.write("حمص");
    let link = format!("https://example.com/menu/{}", "x".repeat(400));
    orchard.write(&format!("Book at {link} before Friday"));
    let (_, photo) = orchard.lin.write_with_photo(&[("as", "orchard")]);
    orchard.at("03-08 12:30");
    let letter = orchard.inbox.next();
    assert!(letter.body.contains(&format!("{link} …")) && !letter.body.contains("Friday"));
    assert_eq!(letter.html.texts("a[href*='/notes/']"), ["See the note"; 3]);
    assert_eq!(
        letter.html.values("img", "src"),
        [format!("{}{}", orchard.app.server.origin, photo)]
    );
}
