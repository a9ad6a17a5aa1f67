//! Imports go one way.

use regex::Regex;

use crate::support::*;

/// Each may name only itself and those after it.
const LAYERS: [&str; 16] = [
    "cli",
    "site",
    "pages",
    "data",
    "features::suggestions",
    "features::moderation",
    "features::notes",
    "features::lotteries",
    "features::places",
    "features::follows",
    "features::notifications",
    "features::accounts",
    "services",
    "web",
    "store",
    "base",
];

#[test]
fn each_layer_names_only_those_below_it() {
    let path = Regex::new(r"crate::(features::\{[^}]*\}|features::\w+|\{[^}]*\}|\w+)").unwrap();
    let word = Regex::new(r"\w+").unwrap();
    for (place, layer) in LAYERS.iter().enumerate() {
        let code = sources(format!("src/{}", layer.replace("::", "/")));
        assert!(!code.contains("super::super"), "{layer}");
        for found in path.captures_iter(&code) {
            for name in word
                .find_iter(&found[1])
                .map(|name| name.as_str())
                .filter(|name| *name != "features")
            {
                let rank = LAYERS
                    .iter()
                    .position(|other| other.rsplit("::").next() == Some(name));
                assert!(
                    rank.is_some_and(|rank| rank >= place),
                    "{layer} imports {}",
                    &found[0]
                );
            }
        }
    }
}

#[test]
fn screens_know_neither_diesel_nor_redis() {
    let code = sources("src/pages");
    assert!(!code.contains("diesel") && !code.contains("redis::"));
}
