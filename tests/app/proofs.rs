//! Checking a draw as a sceptic would: with the proof page's recipe, and with `potluck verify`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::*;

/// A drawn lottery with a replacement for each prize: of diners in version 1, or of guests in version 2.
fn drawn(app: &TestApp, version: u32, one_prize_each: &str) -> (Visitor, String) {
    let admin = app.admin();
    let entrants = if version == 1 { "diners" } else { "guests" };
    let lottery = admin.publish(
        &[1, 11],
        &[("entrants", entrants), ("one_prize_each", one_prize_each)],
    );
    if version == 1 {
        app.load(&numbered("fan", 14).join(" "), "");
        numbered("fan", 14)
            .iter()
            .for_each(|handle| app.sign_in(handle).enter(&lottery));
    } else {
        let rows: String = (0..14)
            .map(|row| format!("Ana,{}\n", row % 3 + 1))
            .collect();
        admin.step(
            &lottery,
            "guests",
            &[("list", &format!("name,chances\n{rows}"))],
        );
    }
    admin.step(&lottery, "close", &[]);
    admin.step(&lottery, "draw", &[("witness", "4 6 1 $(六) %s \\n")]);
    for prize in ["1", "0", "1"] {
        let out = admin
            .visit(&lottery)
            .values(
                &format!("[data-prize='{prize}'] [data-number]"),
                "data-number",
            )
            .remove(0);
        admin.step(
            &lottery,
            "replace",
            &[("prize", prize), ("handle", &out), ("reason", "Absent")],
        );
    }
    (admin, lottery)
}

fn save_record(app: &TestApp, lottery: &str) {
    for name in ["rules.json", "entrants.txt", "proof.json"] {
        app.file(name, app.guest().visit(&format!("{lottery}/{name}")).bytes);
    }
}

/// Runs the page's own text on the saved files, and gives what it prints.
fn run_recipe(app: &TestApp, lottery: &str) -> Result<String, String> {
    let page = app.guest().visit(&format!("{lottery}/proof"));
    let recipe: String = page
        .html()
        .select(&scraper::Selector::parse(".recipe").unwrap())
        .flat_map(|found| found.text())
        .collect();
    let output = Command::new("sh")
        .args(["-c", &recipe])
        .current_dir(app.path(""))
        .output()
        .unwrap();
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    if output.status.success() {
        Ok(printed)
    } else {
        Err(printed)
    }
}

/// Checks that the recipe passes, and ends with the holders that the proof page shows.
pub fn assert_recipe_agrees(app: &TestApp, lottery: &str) {
    save_record(app, lottery);
    let (printed, page) = (
        run_recipe(app, lottery).unwrap(),
        app.guest().visit(&format!("{lottery}/proof")),
    );
    assert!(!page.numbers().is_empty());
    for prize in page.values("[data-prize]", "data-prize") {
        let holders = page.values(
            &format!("[data-prize='{prize}'] [data-number]"),
            "data-number",
        );
        assert!(
            printed.contains(&format!("\"Dish {prize}\": {}\n", holders.join(" "))),
            "{printed}"
        );
    }
}

#[test]
fn the_recipe_finds_every_holder_in_both_versions() {
    for (version, one_prize_each) in [(1, "on"), (1, ""), (2, "on"), (2, "")] {
        let app = TestApp::start();
        let (_, lottery) = drawn(&app, version, one_prize_each);
        assert_eq!(app.verify(&lottery)["version"], version);
        assert_recipe_agrees(&app, &lottery);
    }
}

#[test]
fn the_proof_page_ties_a_winner_to_her_number_and_her_ticket() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.publish(&[1], &[]);
    let mei = app.diner("mei");
    mei.enter(&lottery);
    assert!(
        app.guest()
            .visit(&format!("{lottery}/entrants"))
            .says("@mei No. 2")
    );
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let page = mei.visit(&format!("{lottery}/proof"));
    assert!(page.numbers() == ["2"] && page.says("No. 2 · @mei"));
    let seed = app.verify(&lottery)["seed"].as_str().unwrap().to_owned();
    let ticket = hex::encode(<sha2::Sha256 as sha2::Digest>::digest(format!(
        "{seed}:0:2"
    )));
    assert!(page.says(&format!("rank 1 {ticket}")));
}

#[test]
fn verify_and_the_recipe_name_each_kind_of_forgery() {
    for version in [1, 2] {
        let app = TestApp::start();
        let (admin, lottery) = drawn(&app, version, "on");
        let (honest, folder) = (app.verify(&lottery), app.path("").display().to_string());
        let [rules, entrants] = ["rules.json", "entrants.txt"]
            .map(|name| admin.visit(&format!("{lottery}/{name}")).body);
        let forge = |place: &str, value: Value| {
            let mut proof = honest.clone();
            *proof.pointer_mut(place).unwrap() = value;
            ("proof.json", proof.to_string())
        };
        let listing = |text: &str| ("entrants.txt", text.to_owned());
        let mut forgeries = vec![
            (
                ("rules.json", format!("{rules} ")),
                "rules.json has changed",
            ),
            (
                ("rules.json", rules.replace("11\n", "4000000000\n")),
                "more than 1000 places",
            ),
            (listing(&entrants.replace('\n', "\r\n")), "not ascending"),
            (("proof.json", "{".into()), "cannot be read"),
            (forge("/version", json!(3)), "version 3"),
            (
                forge("/version", json!(3 - version)),
                "version is not the one in the rules",
            ),
            (forge("/chance/secret", json!("00")), "the secret is not"),
            (
                forge("/chance/witness", json!("6 6 6")),
                "the seed does not follow",
            ),
            (
                forge("/chance", json!({"signature": "00"})),
                "source of chance",
            ),
            (forge("/winners/1/10", json!(99)), "lowest tickets"),
            (forge("/replacements/0/out", json!(99)), "did not hold"),
            (forge("/replacements/0/in", json!(null)), "next lowest"),
            (
                forge(
                    "/replacements/2/in",
                    honest["replacements"][0]["out"].clone(),
                ),
                "next lowest",
            ),
        ];
        if version == 1 {
            forgeries.extend([
                (listing("1\n2\n3\n"), "entrants.txt has changed"),
                (listing("2\n1\n"), "not ascending"),
                (listing("1 2\n"), "not ascending"),
            ]);
        } else {
            forgeries.extend([
                (
                    listing(&entrants.replacen("1 1\n", "1 9\n", 1)),
                    "entrants.txt has changed",
                ),
                (listing("1 0\n"), "1 to 100 chances"),
                (listing("1 101\n"), "1 to 100 chances"),
                (listing("1\n"), "1 to 100 chances"),
                (listing("1 1\n1 1\n"), "not ascending"),
                (listing("1 1\n3 1\n"), "no gap"),
                (
                    ("rules.json", rules.replace("\"entrants\"", "\"other\"")),
                    "diners or guests",
                ),
            ]);
        }
        for ((name, content), complaint) in forgeries {
            save_record(&app, &lottery);
            app.file(name, content);
            assert!(
                app.fail(&["verify", &folder]).contains(complaint),
                "{complaint}"
            );
            assert!(
                run_recipe(&app, &lottery).unwrap_err().contains("WRONG"),
                "{complaint}"
            );
        }
    }
}

#[test]
fn verify_holds_the_pages_against_the_proof() {
    let app = TestApp::start();
    let (_, lottery) = drawn(&app, 1, "on");
    let words = ["verify", &format!("{}{lottery}", app.server.origin)];
    assert_eq!(app.run(&words).matches("are the proof's").count(), 2);
    app.sql("UPDATE awards SET diner_id = 1 WHERE prize = 0 AND is_held = 1");
    assert!(
        app.fail(&words)
            .contains("it names number \"1\" as a winner")
    );
    app.sql("DELETE FROM awards WHERE diner_id = 1");
    assert!(app.fail(&words).contains("it leaves out number"));
}

#[test]
fn verify_reads_every_page_of_winners_and_says_when_they_show_none() {
    let app = TestApp::start();
    let admin = app.admin();
    let lottery = admin.banquet(&[130], &"Ana\n".repeat(150));
    ["close", "draw"]
        .iter()
        .for_each(|step| admin.step(&lottery, step, &[]));
    let words = ["verify", &format!("{}{lottery}/proof", app.server.origin)];
    assert_eq!(app.run(&words).matches("page are the proof's").count(), 2);
    app.sql("DELETE FROM awards WHERE id = 130");
    assert!(app.fail(&words).contains("it leaves out number"));
    admin.step(&lottery, "cancel", &[("reason", "Rain")]);
    assert_eq!(app.run(&words).matches("was not checked").count(), 2);
}
