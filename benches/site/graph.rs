//! A seeded graph with a heavy tail. Diner 1 is the star, whom everyone follows.

use std::collections::BTreeSet;
use std::fmt::Write;

use actix_web::cookie::{Cookie, CookieJar, Key};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::support::{DAY, TestApp};

/// Diners from 2 on are signed in: this many.
pub const CROWD: usize = 10_000;
/// Those who browse are the first of the crowd. They follow each other, so each has about 50 fans and follows.
pub const REGULARS: usize = 500;
pub const CSRF: &str = "benchmark";

pub struct Graph {
    pub diners_file: String,
    pub follows_file: String,
    pub follows: usize,
}

/// The regulars have the same neighbourhood at every size.
pub fn write(app: &TestApp, diners: usize) -> Graph {
    let (mut chance, mut names, mut edges) = (
        StdRng::seed_from_u64(1),
        String::from("id,handle,name\n"),
        String::new(),
    );
    for id in 1..=diners + 1 {
        let syllables = [
            "mei", "tom", "an", "li", "ro", "sa", "wen", "ko", "ya", "bel",
        ];
        let name: String = (0..5)
            .map(|_| syllables[chance.random_range(0..syllables.len())])
            .collect();
        writeln!(names, "{id},diner{id},{name}").unwrap();
    }
    for fan in 2..=diners + 1 {
        let mut stars = BTreeSet::from([1]);
        let is_regular = fan < 2 + REGULARS;
        let count = if is_regular {
            51
        } else {
            (5.0 / chance.random_range(0.000_1..1.0_f64).sqrt()) as usize + 1
        };
        while stars.len() < count {
            let popular = 2
                + REGULARS
                + ((diners - REGULARS) as f64 * chance.random::<f64>().powi(3)) as usize;
            stars.insert(if is_regular {
                chance.random_range(2..2 + REGULARS)
            } else {
                popular
            });
            stars.remove(&fan);
        }
        stars
            .iter()
            .for_each(|star| writeln!(edges, "{fan} {star}").unwrap());
    }
    Graph {
        follows: edges.lines().count(),
        diners_file: app.file("diners.csv", names),
        follows_file: app.file("follows.txt", edges),
    }
}

pub fn sign_in(app: &TestApp) -> Vec<String> {
    cookies_of(app, &(2..2 + CROWD).collect::<Vec<_>>())
}

/// Call it before the server first starts. Signing in by password would take minutes of hashing.
pub fn cookies_of(app: &TestApp, diners: &[usize]) -> Vec<String> {
    let (key, now) = ([7; 64], jiff::Timestamp::now().as_microsecond());
    let expiry = now + 90 * DAY * 1_000_000;
    let session = |id| {
        format!(
            "('{}', {id}, '', {now}, {expiry})",
            hex::encode(Sha256::digest(format!("token{id}")))
        )
    };
    let sessions = diners.iter().map(session).collect::<Vec<_>>().join(",");
    app.sql(&format!(
        "INSERT INTO sessions (token_hash, diner_id, browser, created_at, expires_at) VALUES {sessions}"
    ));
    app.sql(&format!(
        "INSERT INTO site_settings VALUES ('cookie_key', '{}')",
        hex::encode(key)
    ));
    let cookie = |id| {
        let (mut jar, state) = (
            CookieJar::new(),
            json!({"token": format!("\"token{id}\""), "csrf": format!("\"{CSRF}\"")}),
        );
        jar.private_mut(&Key::from(&key))
            .add(Cookie::new("potluck", state.to_string()));
        jar.get("potluck").unwrap().encoded().to_string()
    };
    diners.iter().map(cookie).collect()
}

/// After an import, a server on MySQL packs the new rows for search, which would disturb a measurement.
pub fn wait_for_packs(app: &TestApp) {
    if app.setting("DATABASE_URL").is_empty() {
        return;
    }
    for (table, packs) in [("diners", "diner_packs"), ("note_words", "note_packs")] {
        let last = format!("SELECT COALESCE(MAX(id), -1) FROM {packs}");
        let wanted = app.number(&format!(
            "SELECT COALESCE(MAX(id), 0) DIV 256 - 1 FROM {table}"
        ));
        while app.number(&last) < wanted {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
    }
}
