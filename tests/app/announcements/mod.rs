//! Announcements, the look of letters, push, and the site on a home screen.

mod audience;
mod in_a_browser;
mod letters;
mod push;
mod sending;

use jiff::Timestamp;

use crate::regulars::set_clock;
use crate::support::*;

/// A place on Shanghai's clock, which `lin` manages. It is noon on 1 March.
struct Orchard {
    app: TestApp,
    inbox: Inbox,
    admin: Visitor,
    lin: Visitor,
}

impl Orchard {
    /// Each fan has an address, and has agreed to offers.
    fn with_fans(fans: &str) -> Self {
        let inbox = Inbox::open();
        let app = TestApp::with(&[
            ("POTLUCK_SMTP_URL", &inbox.url()),
            ("POTLUCK_PRIVATE_TARGETS", "127.0.0.1/32"),
        ]);
        set_clock(&app, "03-01 11:59");
        app.load(&format!("lin {fans}"), "");
        let (admin, lin) = (app.admin(), app.sign_in("lin"));
        let orchard = Self {
            app,
            inbox,
            admin,
            lin,
        };
        orchard.open_place("orchard", fans);
        orchard
            .admin
            .act("/admin/mail/pace", &[("per_hour", "36000")]);
        orchard.app.sql(
            "UPDATE diners SET email = CONCAT(handle, '@example.com') WHERE handle NOT IN ('chef', 'orchard');
             INSERT INTO offer_consents (diner_id, agrees, words, source, decided_at)
             SELECT id, 1, '', 1, 0 FROM diners WHERE email IS NOT NULL",
        );
        orchard.at("03-01 12:00");
        orchard
    }

    fn open_place(&self, place: &str, fans: &str) {
        self.admin.open_place(
            place,
            "lin",
            &[("time_zone", "Asia/Shanghai"), ("address", "12 Plum Lane")],
        );
        let follows: String = fans
            .split_whitespace()
            .map(|fan| format!("{fan} {place}\n"))
            .collect();
        self.app
            .run(&["import", "follows", &self.app.file("follows.txt", follows)]);
    }

    fn at(&self, time: &str) {
        set_clock(&self.app, time);
    }

    fn people<const N: usize>(&self, handles: [&str; N]) -> [Visitor; N] {
        handles.map(|handle| self.app.sign_in(handle))
    }

    fn write(&self, body: &str) -> String {
        self.lin.write(body, &[("as", "orchard")])
    }

    /// Gives the note's path, once all that is due has gone.
    #[track_caller]
    fn announce(&self, body: &str) -> String {
        let note = self.write(body);
        self.lin.tap(&note, "announce");
        self.wait_for_jobs();
        note
    }

    /// Until none is running, and none is due within ten seconds on the site's clock.
    #[track_caller]
    fn wait_for_jobs(&self) {
        let shift: i64 = std::fs::read_to_string(self.app.path("clock"))
            .unwrap()
            .parse()
            .unwrap();
        wait_for("the jobs", || {
            let soon = (Timestamp::now().as_second() + shift + 10) * 1_000_000;
            self.app
                .count(&format!("jobs WHERE due_at < {soon} OR attempts > 0"))
                == 0
        });
    }

    /// Takes the letters that have come, and gives the handles of their readers.
    fn mailed(&self) -> Vec<String> {
        self.wait_for_jobs();
        sorted(
            self.inbox
                .all()
                .iter()
                .map(|letter| letter.to.replace("@example.com", ""))
                .collect(),
        )
    }

    /// How many fans are told, mailed and pushed: beforehand, or afterwards.
    #[track_caller]
    fn figures(&self, note: &str) -> [usize; 3] {
        let desk = self.lin.visit(&format!("{note}/announce"));
        ["told", "mailed", "pushed"].map(|figure| desk.count(figure))
    }
}

/// The links of a diner's announcements.
fn announced_to(diner: &Visitor) -> Vec<String> {
    diner
        .visit("/notifications")
        .values("[data-list] a[href*='from=announcement']", "href")
}

const NOBODY: [&str; 0] = [];
