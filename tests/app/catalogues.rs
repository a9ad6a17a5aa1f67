use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::support::sources;

/// Each message's key, with the variables that it prints.
fn messages(language: &str) -> BTreeMap<String, BTreeSet<String>> {
    let (text, message) = (
        sources(format!("locales/{language}")),
        Regex::new(r"(?m)^([a-z-]+) =(.*(?:\n+[ }].*)*)").unwrap(),
    );
    let variable = Regex::new(r"\{ \$(\w+) \}").unwrap();
    let variables = |text: &str| {
        variable
            .captures_iter(text)
            .map(|found| found[1].to_owned())
            .collect()
    };
    message
        .captures_iter(&text)
        .map(|found| (found[1].to_owned(), variables(&found[2])))
        .collect()
}

/// Nothing writes these now, but older rows of the audit log name them.
const STORED_KEYS: [&str; 1] = ["audit-made-diner"];

#[test]
fn every_catalogue_has_the_messages_and_placeholders_of_the_english() {
    let english = messages("en");
    for folder in std::fs::read_dir("locales").unwrap() {
        let tag = folder.unwrap().file_name().into_string().unwrap();
        let other = messages(&tag);
        for key in english.keys().chain(other.keys()) {
            assert_eq!(other.get(key), english.get(key), "{tag}: {key}");
        }
    }
}

#[test]
fn chinese_keeps_to_one_word_for_each_thing() {
    let catalogue = sources("locales/zh-Hans");
    for word in ["报名", "参加", "摘要", "主办人", "屏蔽", "替换"] {
        assert!(!catalogue.contains(word), "{word}");
    }
}

#[test]
fn every_message_is_used_and_every_used_one_exists() {
    let (code, known) = (["src", "templates"].map(sources).concat(), messages("en"));
    assert_eq!(
        known
            .keys()
            .filter(|key| !code.contains(&format!("\"{key}\"")))
            .collect::<Vec<_>>(),
        STORED_KEYS
    );
    let used = Regex::new(r#"\b(?:t|message|forbidden|conflict|act)\("([a-z-]+)"\)|"((?:notice|problem|refused|audit|error)-[a-z-]+)""#).unwrap();
    for (_, [key]) in used.captures_iter(&code).map(|found| found.extract()) {
        assert!(known.contains_key(key), "{key}");
    }
}
