use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::support::sources;

/// Each message's key, with the variables that it prints.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let (text, message) =
        (sources(format!("locales/{language}")), Regex::new(r"(?m)^([a-z-]+) =(.*(?:\n+[ }].*)*)").unwrap());
    let variable = Regex::new(r"\{ \$(\w+) \}").unwrap();
    let variables = |text: &str| variable.captures_iter(text).map(|found| found[1].to_owned()).collect();
    message.captures_iter(&text).map(|found| (found[1].to_owned(), variables(&found[2]))).collect()
}

#[test]
fn the_two_catalogues_are_in_step() {
    assert_eq!(messages("en"), messages("zh-Hans"));
}

#[test]
fn every_message_is_used_and_every_used_one_exists() {
    let (code, known) = (["src", "templates"].map(sources).concat(), messages("en"));
    assert_eq!(
        Vec::from_iter(known.keys().filter(|key| !code.contains(&format!("\"{key}\"")))),
        Vec::<&String>::new()
    );
    let used = Regex::new(r#"\b(?:t|message|forbidden|conflict|act)\("([a-z-]+)"\)|"((?:notice|problem|refused|audit|error)-[a-z-]+)""#).unwrap();
    for (_, [key]) in used.captures_iter(&code).map(|found| found.extract()) {
        assert!(known.contains_key(key), "{key}");
    }
}
