//! On MySQL, a search finds the same whether its packs are missing, stale or made.

use std::collections::BTreeSet;

use rand::prelude::*;

use crate::support::*;

fn on_mysql() -> TestApp {
    TestApp::with(&[("DATABASE_URL", &database::SHARED.create())])
}

fn import(app: &TestApp, ids: impl IntoIterator<Item = i64>, name: impl Fn(i64) -> &'static str) {
    let row = |id| format!("{id},fan{id},{}\n", name(id));
    let rows: String = ids.into_iter().map(row).collect();
    let file = app.file("diners.csv", format!("id,handle,name\n{rows}"));
    app.run(&["import", "diners", &file]);
}

/// Moving the clock wakes the chore.
fn wait_until_packed(app: &TestApp, table: &str, packs: i64) {
    app.shift_clock(rand::random_range(1..600));
    wait_for("the packs", || {
        app.count(&format!("{table} WHERE words IS NOT NULL")) == packs
    });
}

/// Every page from the last back to the first.
fn listed_backwards(reader: &Visitor, first: &str) -> Vec<String> {
    let mut page = reader.visit(first);
    while let Some(next) = page.link("next") {
        page = reader.visit(&next);
    }
    let mut found = page.diners();
    while let Some(previous) = page.link("prev") {
        page = reader.visit(&previous);
        found = [page.diners(), found].concat();
    }
    found
}

#[test]
fn mysql_finds_the_same_diners_both_ways_before_and_after_packing() {
    let (app, mut chance) = (on_mysql(), StdRng::seed_from_u64(68));
    let edges = [1, 255, 256, 257, 511, 512, 9_000_000_000];
    // More packs than one look takes, with gaps between them.
    let scattered = (0..1200).map(|_| chance.random_range(1..3_000_000));
    let ids: BTreeSet<i64> = scattered.chain(edges).collect();
    let name = |id: i64| match id % 20 {
        _ if edges.contains(&id) => "Ana Almeida",
        0 => "Ana Almeida",
        1..10 => "Ana Lee",
        _ => "Tom Almeida",
    };
    import(&app, ids.iter().copied(), name);

    let wanted = ids.iter().rev().filter(|id| name(**id) == "Ana Almeida");
    let wanted: Vec<_> = wanted.map(|id| format!("fan{id}")).collect();
    let assert_found = || {
        let (guest, search) = (app.guest(), "/diners?q=meida+na");
        assert_eq!(guest.listed(search), wanted);
        assert_eq!(listed_backwards(&guest, search), wanted);
        assert_eq!(guest.listed("/diners?q=an9000000000"), ["fan9000000000"]);
        assert!(guest.listed("/diners?q=zzz").is_empty());
    };
    assert_found();
    let packs: BTreeSet<_> = ids.iter().map(|id| id / 256).collect();
    wait_until_packed(&app, "diner_packs", packs.len() as i64 - 1);
    assert_found();
}

#[test]
fn mysql_finds_a_changed_name_at_once_and_keeps_no_erased_one() {
    let app = on_mysql();
    let mei = app.diner("mei");
    import(&app, [2000], |_| "Tom");
    wait_until_packed(&app, "diner_packs", 1);
    let found = |words: &str| app.guest().listed(&format!("/diners?q={words}"));

    mei.act("/settings/profile", &[("name", "Mei Kowalska")]);
    assert_eq!(found("walsk"), ["mei"]);
    import(&app, [2, 700], |_| "Ana Almeida");
    assert_eq!(found("meida"), ["fan700", "fan2"]);

    wait_until_packed(&app, "diner_packs", 2);
    let traces = || app.count("diner_packs WHERE INSTR(words, 'kowalska')");
    assert_eq!(traces(), 1);
    mei.act("/settings/delete", &[("password", PASSWORD)]);
    assert_eq!(traces(), 0);
}

#[test]
fn mysql_finds_an_edited_note_at_once_and_keeps_no_deleted_one() {
    let app = on_mysql();
    let mei = app.diner("mei");
    let old = mei.write("Laksa", &[]);
    app.sql("ALTER TABLE notes AUTO_INCREMENT = 1000");
    let new = mei.write("Laksa again", &[]);
    wait_until_packed(&app, "note_packs", 1);
    assert_eq!(mei.notes("/notes?q=aks"), [new.as_str(), &old]);

    mei.act(&format!("{old}/edit"), &[("body", "小笼包")]);
    let dumplings = "/notes?q=%E7%AC%BC";
    assert_eq!(mei.notes(dumplings), [old.as_str()]);
    wait_until_packed(&app, "note_packs", 1);
    assert_eq!(mei.notes(dumplings), [old.as_str()]);
    assert_eq!(mei.notes("/notes?q=aks"), [new.as_str()]);

    mei.act(&format!("{old}/delete"), &[]);
    assert_eq!(app.count("note_packs WHERE INSTR(words, '笼')"), 0);
}
