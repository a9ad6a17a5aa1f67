//! The phone's screens, in Chromium and in WebKit.

use super::*;
use crate::notes::png;
use crate::support::chromium::Chromium;
use crate::support::webkit::WebKit;

fn phone(app: &TestApp, handle: &str) -> Chromium {
    let phone = Chromium::open(&app.server.origin, true);
    phone.look(360, "light");
    phone.sign_in(handle);
    phone
}

#[test]
fn the_longest_name_and_the_widest_logo_leave_the_header_one_row() {
    let Circle { app, admin, .. } = Circle::gather();
    let look = [("csrf", admin.csrf()), ("name", "W".repeat(50))];
    let look = look.each_ref().map(|(name, value)| (*name, value.as_str()));
    assert_eq!(
        admin
            .upload_as("logo", "/admin/site", &look, &[&png(2000, 50)])
            .status,
        303
    );
    let phone = phone(&app, "chef");
    for width in [320, 390, 900, 1280] {
        phone.look(width, "light");
        let fits = "const box = (selector) => document.querySelector(selector).getBoundingClientRect();
                    return box('.masthead').height < 70 && box('.masthead .menu').right <= innerWidth
                        && box('.masthead .brand').right <= box('.tools').left && box('.sections').bottom <= innerHeight";
        assert_eq!(phone.eval(fits), true, "{width}");
    }
}

#[test]
fn photos_are_shrunk_dropped_and_refused_by_name_before_they_are_sent() {
    let Circle { app, .. } = Circle::gather();
    let phone = phone(&app, "mei");
    phone.visit("/notes/new");
    let choose =
        |name: &str, content: &[u8]| phone.choose_file("[name=photo]", &app.file(name, content));
    choose("empty.png", b"");
    phone.sees("empty.png is left out");
    choose("menu.png", b"no picture");
    phone.sees("menu.png is left out");
    for width in [10, 20, 30, 3200] {
        choose(&format!("{width}.png"), &png(width, width));
    }
    choose("fifth.png", &png(5, 5));
    phone.sees("fifth.png is left out: a note has at most 4 photos");
    phone.eval("document.querySelectorAll('.chosen-photos button')[1].click()");
    phone.eval(
        "const send = XMLHttpRequest.prototype.send;
         XMLHttpRequest.prototype.send = async function (body) {
             sessionStorage.widths = await Promise.all(body.getAll('photo').map(async (it) => (await createImageBitmap(it)).width));
             send.call(this, body);
         }",
    );
    phone.press("Post", "Posted");
    assert_eq!(phone.text("sessionStorage.widths"), "10,30,1600");

    phone.eval("document.querySelectorAll('.photos a')[1].click()");
    phone.sees("2 / 3");
    phone.press("×", "To your feed");
    phone.eval("history.back()");
    phone.sees("Add photos");
    assert_eq!(
        phone.eval("return document.querySelectorAll('.chosen-photos li').length"),
        0
    );
}

#[test]
fn a_draft_outlasts_the_end_of_a_session_but_not_its_posting() {
    let Circle { app, .. } = Circle::gather();
    let phone = phone(&app, "mei");
    let draft = || phone.text("document.querySelector('textarea').value");
    phone.visit("/notes/new");
    phone.fill("What did you eat", "Half a thought");
    phone.fill("For everyone", "Friends");
    app.run(&["diner", "password", "mei"]);
    phone.press("Post", "You have been signed out");
    assert!(phone.take_errors().concat().contains("403"));
    phone.press("Sign in", "Welcome back");
    phone.fill("Username", "mei");
    phone.fill("Password", PASSWORD);
    phone.press("Sign in", "Add photos");
    assert_eq!(draft(), "Half a thought");
    phone.press("Post", "Posted");
    phone.eval("history.back()");
    phone.sees("Add photos");
    assert_eq!(
        (draft(), app.count("notes WHERE audience = 1")),
        (String::new(), 1)
    );
}

#[test]
fn back_from_a_note_finds_home_as_it_was_and_a_reload_finds_what_is_new() {
    let Circle { app, mei, .. } = Circle::gather();
    mei.write("Older", &[]);
    let phone = phone(&app, "fay");
    phone.visit("/");
    phone.press("Replies", "To your feed");
    mei.write("Newer", &[]);
    phone.eval("history.back()");
    phone.sees("Good to see you");
    assert!(!phone.text("document.body.innerText").contains("Newer"));
    phone.reload();
    phone.sees("Newer");
}

#[test]
fn in_webkit_a_diner_posts_a_photo_and_views_it_then_follows_likes_and_replies() {
    let Circle { app, mei, .. } = Circle::gather();
    let note = mei.write("Who is in?", &[("replies", "everyone")]);
    let browser = WebKit::open(&app.server.origin);
    browser.visit("/signin");
    browser.fill("[name=handle]", "sam");
    browser.fill("[name=password]", PASSWORD);
    browser.press("[action='/signin'] button", "Signed in");

    browser.press(".sections .compose", "Add photos");
    browser.fill("textarea", "Laksa");
    browser.fill("[name=photo]", &app.file("lunch.png", png(2400, 1800)));
    browser.press(".composer .primary", "Posted");
    browser.press(".photos a", "×");
    browser.press("[data-back]", "To your feed");

    browser.visit("/diners/mei");
    browser.press(".profile .inviting", "Followed mei");
    browser.visit(&note);
    browser.press("[action$='/like'] button", "Liked.");
    browser.fill("textarea", "Me");
    browser.press(".reply-box button", "Your reply is posted");
    assert_eq!(
        told(&mei),
        [
            "sam replied Me",
            "sam liked your note Who is in?",
            "sam followed you"
        ]
    );
}
