//! From a table card to entered and following.

use crate::mailed_codes::with_mail;
use crate::support::chromium::Chromium;
use crate::support::*;

fn lottery_at_orchard(app: &TestApp, given: Fields) -> (Visitor, String) {
    app.load("lin", "");
    let admin = app.admin();
    admin.open_place("orchard", "lin", &[]);
    let lottery = admin.publish(&[1], &[&[("host", "orchard")], given].concat());
    (admin, lottery)
}

#[test]
fn a_guest_on_a_phone_enters_from_one_screen_and_is_back_next_week_by_code() {
    let (app, inbox) = with_mail();
    let (admin, lottery) =
        lottery_at_orchard(&app, &[("title", "Win Sunday dim sum for four, with tea")]);
    admin.upload(
        &format!("/admin{lottery}/photo"),
        &crate::notes::png(800, 400),
    );
    admin.act(
        "/admin/site/pages/terms",
        &[("language", "en"), ("body", "Bring an appetite.")],
    );
    for (name, has_javascript) in [("Emma", true), ("Ben", false)] {
        let (phone, address) = (
            Chromium::open(&app.server.origin, has_javascript),
            format!("{}@example.com", name.to_lowercase()),
        );
        phone.look(360, "light");
        phone.visit("/places/orchard/lottery");
        assert_eq!(
            phone.eval(
                "return document.querySelector('#name').getBoundingClientRect().bottom < 640"
            ),
            true
        );
        phone.fill("First name", name);
        phone.fill("Email", &address);
        phone.press("Enter", "Check your email");
        // The trip to the mail app has lost the tab.
        phone.visit(&lottery);
        phone.press("Type the code", "Bring an appetite.");
        if has_javascript {
            assert_eq!(phone.violations(), "[]");
        }
        phone.fill("Code", &inbox.code_for(&address));
        phone.press("Go on", &format!("You are signed in as {name}"));
    }
    for list in [&format!("{lottery}/entrants"), "/diners/orchard/fans"] {
        assert_eq!(admin.listed(list), ["ben", "emma"]);
    }
    assert_eq!(
        (app.count("acceptances"), app.count("offer_consents")),
        (2, 0)
    );

    app.shift_clock(7 * DAY);
    let laptop = Chromium::open(&app.server.origin, true);
    laptop.visit("/signin");
    laptop.fill("Email", "Emma@example.com");
    laptop.press("Email me a code", "Check your email");
    laptop.fill("Code", &inbox.code_for("emma@"));
    laptop.press("Go on", "You are signed in as Emma (@emma)");
}

#[test]
fn nothing_counts_until_the_code_and_then_offers_are_kept_with_their_words() {
    let (app, inbox) = with_mail();
    let (admin, lottery) = lottery_at_orchard(&app, &[("entry_code", "8888")]);
    let guest = app.guest();
    let form = guest.visit(&lottery).form("/enter");
    let send = |code| {
        guest.submit(
            &form,
            &[
                ("name", "Emma"),
                ("email", "emma@example.com"),
                ("offers", "on"),
                ("code", code),
            ],
        )
    };
    let refused = send("1111");
    assert_eq!(
        (refused.status, refused.values("#name", "value")),
        (403, vec!["Emma".into()])
    );
    assert_eq!(refused.values("[checked]", "name"), ["offers"]);
    assert_eq!(send("8888").header("Location"), "/signin/mail/code");
    assert_eq!(
        (
            app.count("entries"),
            app.count("offer_consents"),
            app.count("diners")
        ),
        (0, 0, 3)
    );

    assert_eq!(
        guest.act("/signin/mail/code", &[("code", &inbox.code_for("emma@"))]),
        lottery
    );
    assert_eq!((app.count("entries"), app.count("follows")), (1, 0));
    assert!(
        admin
            .visit("/admin/diners/emma")
            .says("Email me offers from Potluck")
    );
    assert!(
        guest
            .visit("/settings/my-data.json")
            .body
            .contains("Email me offers from Potluck")
    );
    let offers = || admin.visit("/admin/members.csv").column("offers");
    assert_eq!(offers(), ["", "", "yes"]);
    guest.press("/settings/news", "Stop offers");
    assert_eq!(offers(), ["", "", "no"]);
}

#[test]
fn with_no_mail_a_guest_is_asked_for_no_address() {
    let app = TestApp::start();
    let (_, lottery) = lottery_at_orchard(&app, &[]);
    let guest = app.guest();
    assert!(
        [&lottery, "/signin"]
            .iter()
            .all(|path| guest.visit(path).texts("#email").is_empty())
    );
    assert_eq!(
        guest
            .post("/signin/mail", &[("email", "emma@example.com")])
            .status,
        409
    );
}
