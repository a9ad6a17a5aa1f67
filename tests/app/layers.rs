//! Imports go one way, and each kind of code keeps to what it may know.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use regex::Regex;

use crate::support::*;

/// Each may name only itself and those after it.
const LAYERS: &str = "cli site api pages data features::announcements features::push features::insights features::suggestions features::moderation features::notes features::redeeming features::lotteries
    features::visits features::vouchers features::arrivals features::webhooks features::keys features::places features::follows features::notifications features::accounts services web store base";

/// The same, inside `features::lotteries`.
const PARTS_OF_LOTTERIES: &str = "pages series collect draw enter guests plan views rows proof";

/// Each module's code, by a path such as `web::frame`.
fn modules() -> BTreeMap<String, String> {
    fn gather(folder: &Path, path: &str, modules: &mut BTreeMap<String, String>) {
        for file in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            let name = file.file_stem().unwrap().to_str().unwrap();
            let inner = if name == "mod" {
                path.to_owned()
            } else {
                format!("{path}::{name}")
            };
            if file.is_dir() {
                gather(&file, &inner, modules);
            } else if file.extension().is_some_and(|kind| kind == "rs") {
                modules.insert(inner[2..].to_owned(), fs::read_to_string(file).unwrap());
            }
        }
    }
    let mut modules = BTreeMap::new();
    gather(&in_project("src"), "", &mut modules);
    modules
}

/// The modules that each one names outside its tests, leaving out its own children.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let named = Regex::new(r"\b(crate|super)((?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut imports = BTreeMap::new();
    for (module, code) in &modules {
        let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        let code: Vec<_> = code.lines().filter(|line| !line.contains("///")).collect();
        let code = code
            .join("\n")
            .replace("pub(super)", "")
            .replace("pub(crate)", "");
        assert!(!code.contains("super::super"), "{module}");
        let mut targets = BTreeSet::new();
        for found in named.captures_iter(&code) {
            let parent = module.rsplit_once("::").map_or("", |(parent, _)| parent);
            let start = format!(
                "{}{}",
                if &found[1] == "super" { parent } else { "" },
                &found[2]
            );
            for name in found.get(3).map_or("", |names| names.as_str()).split(',') {
                let path = format!("{start}::{}", name.trim());
                let path = path.trim_start_matches("::");
                let owners = modules.keys().filter(|other| is_within(path, other));
                targets.extend(owners.max_by_key(|owner| owner.len()).cloned());
            }
        }
        targets.retain(|target| !is_within(target, module));
        imports.insert(module.clone(), targets);
    }
    imports
}

fn is_within(path: &str, module: &str) -> bool {
    format!("{path}::").starts_with(&format!("{module}::"))
}

#[track_caller]
fn assert_goes_down(order: &[String]) {
    let rank = |module: &str| order.iter().position(|layer| is_within(module, layer));
    for (module, targets) in imports() {
        for target in targets {
            if let Some((from, to)) = rank(&module).zip(rank(&target)) {
                assert!(from <= to, "{module} imports {target}");
            }
        }
    }
}

#[test]
fn each_layer_names_only_those_below_it() {
    let layers: Vec<_> = LAYERS.split_whitespace().map(str::to_owned).collect();
    for module in modules().keys() {
        let has_place = layers.iter().any(|layer| is_within(module, layer));
        assert!(
            has_place || ["lib", "main", "features"].contains(&module.as_str()),
            "{module}"
        );
    }
    assert_goes_down(&layers);
}

#[test]
fn each_part_of_a_lottery_names_only_those_below_it() {
    let parts = PARTS_OF_LOTTERIES.split_whitespace();
    let parts: Vec<_> = parts
        .map(|part| format!("features::lotteries::{part}"))
        .collect();
    assert_goes_down(&parts);
}

#[test]
fn no_files_form_a_circle() {
    let mut left = imports();
    assert!(left["features::follows::parting"].contains("features::follows::changes"));
    // Taking away those that name none of the rest leaves only circles, and what leads to them.
    while let Some(module) = left
        .keys()
        .find(|module| {
            left[*module]
                .iter()
                .all(|target| !left.contains_key(target))
        })
        .cloned()
    {
        left.remove(&module);
    }
    assert!(left.is_empty(), "{:?}", left.keys());
}

#[test]
fn page_code_knows_neither_diesel_nor_redis() {
    for (module, code) in modules() {
        if module
            .split("::")
            .any(|part| ["pages", "api"].contains(&part))
        {
            assert!(
                !code.contains("diesel") && !code.contains("redis::"),
                "{module}"
            );
        }
    }
}

#[test]
fn only_their_own_feature_queries_follows() {
    let table =
        Regex::new(r"follows::table|(FROM|JOIN) follows\b|schema::(\{[^}]*)?\bfollows\b").unwrap();
    for (module, code) in modules() {
        assert!(
            is_within(&module, "features::follows") || !table.is_match(&code),
            "{module}"
        );
    }
}
