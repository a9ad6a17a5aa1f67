//! One rule of who manages a place, and a log of what admins do.

use crate::support::*;
use crate::two_step;

/// Gives the admin, the manager, and the path of her place's draft.
fn with_draft(app: &TestApp) -> (Visitor, Visitor, String) {
    app.load("lin", "");
    let (admin, lin) = (app.admin(), app.sign_in("lin"));
    admin.open_place("orchard", "lin", &[]);
    let draft = lin
        .draft(&[1], &[])
        .header("Location")
        .replace("/admin", "");
    lin.visit(&draft);
    (admin, lin, draft)
}

#[test]
fn a_suspended_places_manager_reads_none_of_its_drafts() {
    let app = TestApp::start();
    let (admin, lin, draft) = with_draft(&app);
    admin.act("/admin/diners/orchard/suspend", &[("reason", "Closed")]);
    assert_eq!(lin.get(&draft).status, 404);
    admin.act("/admin/diners/orchard/restore", &[("reason", "Open")]);
    lin.visit(&draft);
}

#[test]
fn a_manager_who_lacks_a_required_second_step_is_a_diner_on_every_page() {
    let app = TestApp::start();
    let (admin, lin, draft) = with_draft(&app);
    let powers = || {
        let links = lin
            .visit("/diners/orchard")
            .values("main a[href^='/admin']", "href");
        (lin.get(&draft).status, !links.is_empty())
    };
    two_step::turn_on(&admin);
    admin.act("/admin/site/two-step", &[("required", "on")]);
    assert_eq!(powers(), (404, false));
    two_step::turn_on(&lin);
    assert_eq!(powers(), (200, true));
}

#[test]
fn hidden_lists_stay_hidden_when_a_diner_becomes_a_place() {
    let app = TestApp::start();
    app.load("mei tom", "mei tom, tom mei");
    app.sign_in("mei")
        .act("/settings/privacy", &[("hide_lists", "on")]);
    app.admin().tap("/admin/diners/mei", "make-place");
    for list in ["fans", "following", "friends"] {
        assert_eq!(app.guest().get(&format!("/diners/mei/{list}")).status, 403);
    }
}

#[test]
fn downloads_of_addresses_and_acts_at_the_members_desk_are_logged() {
    let inbox = Inbox::open();
    let app = TestApp::with(&[("POTLUCK_SMTP_URL", &inbox.url())]);
    let admin = app.admin();
    admin.visit("/admin/members.csv");
    admin.visit(&format!("/admin{}/winners.csv", admin.publish(&[1], &[])));
    admin.tap("/admin/members", "stop-mail");
    admin.upload_as(
        "file",
        "/admin/members",
        &[("csrf", &admin.csrf())],
        &[b"name\nWei"],
    );
    admin.tap("/admin/members/sheets/1", "discard");
    admin.act("/admin/mail/test", &[("email", "chef@example.com")]);
    let log = admin.visit("/admin/audit");
    for act in [
        "Downloaded the list of members",
        "Downloaded the winners",
        "Stopped mailing",
        "Discarded a sheet",
        "Sent a test letter",
    ] {
        assert!(log.says(act), "{act}");
    }
}
