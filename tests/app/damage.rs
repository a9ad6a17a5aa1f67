//! Sound input with random damage, under a memory cap. `POTLUCK_TEST_DAMAGE` sets the tries for each input.

use std::io::Write;

use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::support::workbook::{workbook, workbook_row};
use crate::support::*;

const AWKWARD: [&str; 22] = [
    "\"",
    ",",
    "\t",
    "\n",
    "\r",
    " ",
    "#",
    "%",
    "[",
    "{",
    "\0",
    "\u{feff}",
    "梅",
    "-",
    "0",
    "-1",
    "1e999",
    "null",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "99999999999999999999",
];

fn damaged(sound: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let tries = std::env::var("POTLUCK_TEST_DAMAGE").map_or(8, |tries| tries.parse().unwrap());
    (0..tries).map(|seed| {
        let (mut chance, mut bytes) = (StdRng::seed_from_u64(seed), sound.to_vec());
        for _ in 0..chance.random_range(1..4) {
            let start = chance.random_range(0..=bytes.len());
            let digits = bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            let end = bytes
                .len()
                .min(start + [0, 1, 9, digits].choose(&mut chance).unwrap());
            let insert = match chance.random_range(0..6) {
                0 => Vec::new(),
                1 => vec![chance.random()],
                2 => bytes[start..end].repeat(300),
                _ => AWKWARD.choose(&mut chance).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, insert);
        }
        bytes
    })
}

#[track_caller]
fn ends_in_order(app: &TestApp, words: &[&str], input: &[u8]) {
    let output = capped(&app.command(), 300).args(words).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(0 | 1)) && !said.contains("panicked"),
        "{said} for {:?}",
        String::from_utf8_lossy(input)
    );
}

#[test]
fn imports() {
    let app = TestApp::stopped(&[]);
    app.load("mei tom", "");
    let import = |what, file: &[u8]| {
        ends_in_order(
            &app,
            &["import", what, "--dry-run", &app.file("input", file)],
            file,
        )
    };
    let texts = [
        (
            "diners",
            "id,username,name,email,is_valid,create_date\n7,王伟,\"Wei, W\",w@example.com,1,2021/3/14 6:00 PM\n8,ana,,,0,1600000000\n",
        ),
        (
            "follows",
            "source\ttarget\tcreate_date\n1\t2\t2021年3月14日\nmei\ttom\t14 Mar 2021\n",
        ),
        (
            "follows",
            "% sym weighted\n1 2 1 1600000000\n2 1 0.5 1600000001\n",
        ),
    ];
    for (what, text) in texts {
        damaged(text.as_bytes()).for_each(|file| import(what, &file));
    }
    let rows = [
        workbook_row(1, &["id", "name", "joined"]),
        workbook_row(2, &["9", "Ana", "day 44256"]),
    ]
    .concat();
    damaged(rows.as_bytes())
        .for_each(|rows| import("diners", &workbook(&String::from_utf8_lossy(&rows))));
}

#[test]
fn backups() {
    let sound = crate::backups::text_of(&in_project("tests/formats/1.backup"));
    for text in damaged(sound.as_bytes()) {
        let (app, mut file) = (
            TestApp::stopped(&[]),
            flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()),
        );
        file.write_all(&text).unwrap();
        ends_in_order(
            &app,
            &["restore", &app.file("input", file.finish().unwrap())],
            &text,
        );
    }
}

#[test]
fn records_and_cursors() {
    let app = TestApp::start();
    let (admin, mei) = (app.admin(), app.diner("mei"));
    let lottery = admin.publish(&[1, 2], &[]);
    [&admin, &mei]
        .iter()
        .for_each(|diner| diner.enter(&lottery));
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let files = ["rules.json", "entrants.txt", "proof.json"]
        .map(|name| (name, mei.visit(&format!("{lottery}/{name}")).bytes));
    for (name, sound) in &files {
        files
            .iter()
            .for_each(|(name, bytes)| drop(app.file(name, bytes)));
        damaged(sound)
            .for_each(|file| ends_in_order(&app, &["verify", &app.file(name, &file)], &file));
    }

    let lists = "/feed?after /diners?q=m&before /diners/mei/fans?after /diners/mei/common?before /diners/mei/notes?before \
                 /lotteries/1/entrants?after /notifications?before /admin/audit?after /lotteries/1?winners";
    for cursor in damaged(b"1_2") {
        let cursor: String =
            url::form_urlencoded::byte_serialize(&cursor[..cursor.len().min(99)]).collect();
        for list in lists.split_whitespace() {
            assert!(
                admin.get(&format!("{list}={cursor}")).status < 500,
                "{list}={cursor}"
            );
        }
    }
}
