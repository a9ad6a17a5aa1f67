//! Visits, stamp cards, thank-yous, friends, and the report of them all.

mod at_the_till;
mod cards;
mod friends;
mod insights;
mod races;
mod thanks;
mod visits;

use jiff::Timestamp;

use crate::support::*;

/// Two branches on Shanghai's clock. `lin` manages `orchard`, where `sam` serves, and `wu` manages `bund`.
struct Group {
    app: TestApp,
    admin: Visitor,
}

impl Group {
    fn open() -> Self {
        Self::with(&[])
    }

    /// It is noon on 1 March.
    fn with(settings: Fields) -> Self {
        let app = TestApp::with(settings);
        set_clock(&app, "03-01 12:00");
        app.load("lin sam wu mei tom ana", "");
        let admin = app.admin();
        for (place, manager) in [("orchard", "lin"), ("bund", "wu")] {
            admin.open_place(place, manager, &[("time_zone", "Asia/Shanghai")]);
        }
        admin.appoint("orchard", "sam", "staff");
        Self { app, admin }
    }

    fn at(&self, time: &str) {
        set_clock(&self.app, time);
    }

    fn people<const N: usize>(&self, handles: [&str; N]) -> [Visitor; N] {
        handles.map(|handle| self.app.sign_in(handle))
    }

    /// A new batch.
    #[track_caller]
    fn codes(&self, place: &str, count: usize) -> Vec<String> {
        let path = format!("/admin/places/{place}/codes");
        self.admin.act(&path, &[("count", &count.to_string())]);
        let sheet = self.admin.visit(&path).values("a[href*='?batch=']", "href");
        self.admin.visit(&sheet[0]).column("code")
    }

    /// Spends a fresh code, and gives the page that says what it did.
    #[track_caller]
    fn eat(&self, diner: &Visitor, place: &str) -> Page {
        diner.follow_redirect(&scan(diner, &self.codes(place, 1)[0]))
    }

    /// Its reward is tea, to be used in ten days.
    #[track_caller]
    fn card(&self, stamps: usize, places: &[&str]) {
        let stamps = stamps.to_string();
        let mut fields = vec![
            ("stamps", stamps.as_str()),
            ("reward", "Tea"),
            ("valid_days", "10"),
        ];
        fields.extend(places.iter().map(|place| ("place", *place)));
        self.admin.act("/admin/cards", &fields);
    }

    #[track_caller]
    fn add_stamps(&self, handle: &str, count: usize) {
        let fields = [("place", "orchard"), ("stamps", &count.to_string())];
        self.admin
            .act(&format!("/admin/diners/{handle}/stamps"), &fields);
    }

    #[track_caller]
    fn void_latest_visit(&self, place: &str) {
        self.admin
            .press(&format!("/admin/places/{place}/visits"), "Yes, void it");
    }

    /// Hosted by `orchard`, with one prize.
    #[track_caller]
    fn lottery(&self, given: Fields) -> String {
        let usual = [("host", "orchard"), ("closes_at", "2041-03-20T12:00")];
        self.admin.publish(&[1], &[&usual, given].concat())
    }

    /// Gives the winner, once any thank-yous have been given.
    #[track_caller]
    fn draw(&self, lottery: &str) -> String {
        self.admin.step(lottery, "close", &[]);
        self.admin.step(lottery, "draw", &[]);
        self.wait_for_thanks();
        self.admin.visit(lottery).winners().remove(0)
    }

    fn wait_for_thanks(&self) {
        wait_for("the thank-yous", || {
            self.app.count("jobs WHERE kind = 'thank_entrants'") == 0
        });
    }

    fn give_address(&self, handle: &str, address: &str) {
        self.app.sql(&format!(
            "UPDATE diners SET email = '{address}' WHERE handle = '{handle}'"
        ));
    }
}

/// To a time such as "03-01 12:00", in Shanghai in 2041.
pub fn set_clock(app: &TestApp, time: &str) {
    let time: Timestamp = format!("2041-{time}+08").parse().unwrap();
    app.shift_clock(time.duration_since(Timestamp::now()).as_secs());
}

fn scan(diner: &Visitor, code: &str) -> Page {
    diner.post("/visit", &[("code", code)])
}

/// On each card in the wallet.
fn stamps(diner: &Visitor) -> Vec<String> {
    diner.visit("/wallet").texts(".stamp-card .tally")
}

fn vouchers(diner: &Visitor) -> Vec<String> {
    diner
        .visit("/wallet")
        .values("[data-voucher]", "data-voucher")
}

/// Gives what the till then says, or why it refuses.
fn hand_over(staff: &Visitor, code: &str) -> String {
    let answer = staff.post("/redeem", &[("code", code)]);
    let page = if answer.status == 303 {
        staff.follow_redirect(&answer)
    } else {
        answer
    };
    page.texts("#reason, .ticket .in, .ticket .warning")
        .concat()
}

const CONFIRMED: &str = "✓ Confirmed. Hand it over.";
