//! Replies, saved notes, searching, approved fans, and the phone's screens.

mod evidence;
mod fans;
mod in_a_browser;
mod keeping_place;
mod news;
mod replies;
mod search;

use crate::support::*;

/// Mei and Tom are friends. Fay follows Mei, and Sam follows nobody.
struct Circle {
    app: TestApp,
    admin: Visitor,
    mei: Visitor,
    tom: Visitor,
    fay: Visitor,
    sam: Visitor,
}

impl Circle {
    fn gather() -> Self {
        let app = TestApp::start();
        app.load("mei tom fay sam", "mei tom, tom mei, fay mei");
        let [mei, tom, fay, sam] = ["mei", "tom", "fay", "sam"].map(|handle| app.sign_in(handle));
        Self {
            admin: app.admin(),
            app,
            mei,
            tom,
            fay,
            sam,
        }
    }
}

/// Gives the new reply's path.
#[track_caller]
fn reply(writer: &Visitor, note: &str, body: &str) -> String {
    let landed = writer.act(&format!("{note}/replies"), &[("body", body)]);
    format!("/replies/{}", landed.split_once("#reply-").unwrap().1)
}

fn unread(diner: &Visitor) -> String {
    diner
        .visit("/places")
        .texts("[href='/notifications'] .badge")
        .concat()
}

/// Reads the notifications, and gives the sentence of each.
fn told(diner: &Visitor) -> Vec<String> {
    diner
        .visit("/notifications")
        .texts("[data-list] li > div > a")
}
