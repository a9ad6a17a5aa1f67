//! Forms that were drawn before something changed.

use crate::support::chromium::Chromium;
use crate::support::*;

/// Opens a form, lets `change` happen, and sends it: it must be refused, and the same form drawn afresh must not be.
#[track_caller]
pub fn assert_goes_stale(
    visitor: &Visitor,
    page: &str,
    action: &str,
    typed: Fields,
    change: impl FnOnce(),
) {
    let form = visitor.visit(page).form(action);
    change();
    let refusal = visitor.submit(&form, typed);
    assert!(
        refusal.status == 409 && refusal.says("has changed since you opened"),
        "{action}: {}",
        refusal.status
    );
    let afresh = visitor.submit(&visitor.visit(page).form(action), typed);
    assert_eq!(afresh.status, 303, "{action}");
}

#[test]
fn an_edit_opened_earlier_does_not_make_a_friends_note_public_however_often_it_is_sent() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    let note = mei.write("Lunch", &[]);
    let edit = format!("{note}/edit");
    let earlier = mei.visit(&edit).form("/edit");
    mei.act(&edit, &[("body", "Lunch"), ("audience", "friends")]);

    let typed = [("body", "Lunch, late"), ("audience", "everyone")];
    let refusal = mei.submit(&earlier, &typed);
    assert_eq!(refusal.status, 409);
    assert_eq!(refusal.texts("textarea"), ["Lunch, late"]);
    assert_eq!(refusal.values(".alert a", "href"), [edit]);
    assert_eq!(mei.submit(&refusal.form("/edit"), &typed).status, 409);
    assert_eq!(app.guest().get(&note).status, 404);
}

#[test]
fn a_diners_settings_go_stale() {
    let app = TestApp::start();
    let mei = app.diner("mei");
    assert_goes_stale(&mei, "/settings", "/profile", &[("name", "Mei")], || {
        mei.act("/settings/profile", &[("name", "Mei"), ("bio", "Noodles")]);
    });
    assert_goes_stale(&mei, "/settings", "/privacy", &[], || {
        mei.act("/settings/privacy", &[("hide_lists", "on")]);
    });
    mei.upload("/settings/avatar", &visitor::one_pixel());
    assert_goes_stale(&mei, "/settings", "/avatar/remove", &[], || {
        mei.upload("/settings/avatar", &visitor::one_pixel());
    });
}

#[test]
fn an_admin_acts_on_no_newcomer_who_took_the_handle_and_removes_only_what_was_shown() {
    let app = TestApp::start();
    let (admin, page, reason) = (app.admin(), "/admin/diners/mei", [("reason", "Spam")]);
    let replace_mei = || {
        app.sign_in("mei")
            .act("/settings/delete", &[("password", PASSWORD)]);
        app.diner("mei");
    };
    app.diner("mei");
    assert_goes_stale(&admin, page, "/role", &[("role", "staff")], replace_mei);
    assert_goes_stale(&admin, page, "/reset-link", &[], replace_mei);

    let mei = app.sign_in("mei");
    let describe = |bio| drop(mei.act("/settings/profile", &[("name", "Mei"), ("bio", bio)]));
    describe("Rude");
    assert_goes_stale(&admin, page, "/remove-bio", &reason, || describe("Kind"));
    let upload = || drop(mei.upload("/settings/avatar", &visitor::one_pixel()));
    upload();
    assert_goes_stale(&admin, page, "/remove-picture", &reason, upload);
    let note = mei.write("Rude", &[]);
    assert_goes_stale(&admin, &note, "/remove", &reason, || {
        mei.act(&format!("{note}/edit"), &[("body", "Kind")]);
    });
    assert_goes_stale(&admin, page, "/suspend", &reason, replace_mei);
}

#[test]
fn a_places_details_and_the_sites_settings_go_stale() {
    let app = TestApp::start();
    let admin = app.admin();
    admin.open_place("orchard", "chef", &[]);
    let goes_stale = |page: &str, action: &str, mine: Fields, theirs: Fields| {
        assert_goes_stale(&admin, page, action, mine, || {
            drop(admin.act(action, theirs))
        });
    };
    let place = "/admin/places/orchard";
    goes_stale(place, place, &[("name", "Mine")], &[("name", "Theirs")]);
    let site = "/admin/site";
    goes_stale(site, site, &[("name", "Mine")], &[("name", "Theirs")]);
    goes_stale(site, "/admin/site/access", &[], &[("members_only", "on")]);
    let terms = "/admin/site/pages/terms";
    let theirs = [("language", "en"), ("body", "Theirs")];
    goes_stale(terms, terms, &[("body", "Mine")], &theirs);
}

#[test]
fn a_draft_is_edited_pictured_published_and_discarded_only_as_it_was_shown() {
    let app = TestApp::start();
    let (admin, closes_at) = (app.admin(), in_seconds(3600));
    let plan = |prize| {
        [
            ("title", "Supper"),
            ("closes_at", closes_at.as_str()),
            ("time_zone", "UTC"),
            ("prize_name", prize),
        ]
    };
    let change = |draft: &str, prize| drop(admin.act(&format!("{draft}/edit"), &plan(prize)));
    let [kept, discarded] = [(); 2].map(|()| admin.act("/admin/lotteries", &plan("Tea")));
    let (edit, scenery) = (format!("{kept}/edit"), format!("{kept}/scenery"));
    assert_goes_stale(&admin, &edit, "/edit", &plan("Tart"), || {
        change(&kept, "Duck")
    });
    let picture = [("slot", "0"), ("photo", "")];
    assert_goes_stale(&admin, &scenery, "/scenery", &picture, || {
        change(&kept, "Soup")
    });
    assert_goes_stale(&admin, &kept, "/publish", &[], || change(&kept, "A car"));
    assert_goes_stale(&admin, &discarded, "/discard", &[], || {
        change(&discarded, "Duck")
    });
}

#[test]
fn an_open_replace_form_keeps_its_winner_when_another_screen_reveals_the_next_prize() {
    let app = TestApp::start();
    app.load("mei tom ana", "");
    let admin = app.admin();
    let lottery = admin.publish(&[1, 1], &[]);
    for handle in ["mei", "tom", "ana"] {
        app.sign_in(handle).enter(&lottery);
    }
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("reveal", "later")]);
    admin.step(&lottery, "reveal", &[("prize", "1")]);
    let absent = admin.visit(&lottery).winners().remove(0);

    let stage = Chromium::open(&app.server.origin, true);
    stage.sign_in("chef");
    stage.visit(&format!("/admin{lottery}/draw"));
    stage.press("Replace", "Reason");
    stage.fill("Reason", "Gone home");
    admin.step(&lottery, "reveal", &[("prize", "0")]);
    let present = admin.visit(&lottery).winners().remove(0);
    stage.sees("All winners");
    stage.press("Give it to the next", "The winner is replaced");

    let winners = admin.visit(&lottery).winners();
    assert!(winners[0] == present && !winners.contains(&absent));
}
