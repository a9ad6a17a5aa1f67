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
fn the_two_catalogues_are_in_step() {
    let [mut english, mut chinese] = ["en", "zh-Hans"].map(messages);
    // Each prints its own language's argument.
    assert!(english.remove("translated").is_some() && chinese.remove("translated").is_some());
    assert_eq!(english, chinese);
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
        Vec::from_iter(
            known
                .keys()
                .filter(|key| !code.contains(&format!("\"{key}\"")))
        ),
        STORED_KEYS
    );
    let used = Regex::new(r#"\b(?:t|message|forbidden|conflict|act)\("([a-z-]+)"\)|"((?:notice|problem|refused|audit|error)-[a-z-]+)""#).unwrap();
    for (_, [key]) in used.captures_iter(&code).map(|found| found.extract()) {
        assert!(known.contains_key(key), "{key}");
    }
}
