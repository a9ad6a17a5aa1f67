//! The catalogues: what a translator has left out, and words that no page uses.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use fluent_syntax::ast::{
    Entry, Expression, InlineExpression, Pattern, PatternElement, VariantKey,
};
use fluent_syntax::parser;
use intl_pluralrules::{PluralRuleType, PluralRules};
use regex::Regex;

use crate::support::{in_project, sources};

#[derive(Default)]
struct Shape {
    /// The variables that it prints.
    placeholders: BTreeSet<String>,
    /// Its variants, where it chooses by `$n`.
    forms: BTreeSet<String>,
}

impl Shape {
    fn add(&mut self, pattern: &Pattern<&str>) {
        for element in &pattern.elements {
            match element {
                PatternElement::Placeable {
                    expression: Expression::Inline(InlineExpression::VariableReference { id }),
                } => drop(self.placeholders.insert(id.name.to_owned())),
                PatternElement::Placeable {
                    expression: Expression::Select { selector, variants },
                } => {
                    let is_by_number = matches!(selector, InlineExpression::VariableReference { id } if id.name == "n");
                    for variant in variants {
                        if is_by_number && let VariantKey::Identifier { name } = variant.key {
                            self.forms.insert(name.to_owned());
                        }
                        self.add(&variant.value);
                    }
                }
                _ => {}
            }
        }
    }
}

fn catalogue(tag: &str) -> String {
    let files = fs::read_dir(in_project(&format!("locales/{tag}"))).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    let of_words = paths.filter(|path| path.extension().is_some_and(|kind| kind == "ftl"));
    of_words
        .map(|path| fs::read_to_string(path).unwrap() + "\n")
        .collect()
}

/// Adds to `faults` whatever can't be read.
fn shapes(text: &str, faults: &mut Vec<String>) -> BTreeMap<String, Shape> {
    let mut shapes = BTreeMap::new();
    for entry in parser::parse(text)
        .unwrap_or_else(|(readable, _)| readable)
        .body
    {
        match entry {
            Entry::Junk { content } => {
                faults.push(format!("this can't be read: {}", content.trim()))
            }
            Entry::Message(message) => {
                let mut shape = Shape::default();
                message.value.iter().for_each(|value| shape.add(value));
                if shapes.insert(message.id.name.to_owned(), shape).is_some() {
                    faults.push(format!("{} is there twice", message.id.name));
                }
            }
            _ => {}
        }
    }
    shapes
}

/// Those that whole numbers take. None, if the language has only one.
fn plural_forms(tag: &str) -> BTreeSet<String> {
    let primary = tag.split('-').next().unwrap();
    let known = PluralRules::get_locales(PluralRuleType::CARDINAL);
    let locale = known.into_iter().find(|locale| *locale == primary).unwrap();
    let rules = PluralRules::create(locale, PluralRuleType::CARDINAL).unwrap();
    let form = |number: u32| format!("{:?}", rules.select(number).unwrap()).to_lowercase();
    let forms: BTreeSet<_> = (0..200).map(form).collect();
    if forms.len() > 1 {
        forms
    } else {
        BTreeSet::new()
    }
}

fn faults_in(tag: &str, text: &str, english: &str) -> Vec<String> {
    let (mut faults, needed_forms) = (Vec::new(), plural_forms(tag));
    let (english, mut translated) = (shapes(english, &mut Vec::new()), shapes(text, &mut faults));
    for (key, original) in english {
        let Some(shape) = translated.remove(&key) else {
            faults.push(format!("{key} is missing"));
            continue;
        };
        for name in original.placeholders.difference(&shape.placeholders) {
            faults.push(format!("{key} lacks {{ ${name} }}"));
        }
        for name in shape.placeholders.difference(&original.placeholders) {
            faults.push(format!(
                "{key} has {{ ${name} }}, which the English has not"
            ));
        }
        if original.forms.contains("one") {
            for form in needed_forms.difference(&shape.forms) {
                faults.push(format!("{key} lacks the plural form [{form}]"));
            }
        }
    }
    faults.extend(
        translated
            .keys()
            .map(|key| format!("{key} is not in the English")),
    );
    faults
}

#[test]
fn every_catalogue_has_the_messages_placeholders_and_plurals_of_the_english() {
    let mut faults = Vec::new();
    for folder in fs::read_dir(in_project("locales")).unwrap() {
        let tag = folder.unwrap().file_name().into_string().unwrap();
        if !in_project(&format!("locales/{tag}/language.json")).exists() {
            faults.push(format!("{tag}: language.json is missing"));
        }
        let its_own = faults_in(&tag, &catalogue(&tag), &catalogue("en"));
        faults.extend(its_own.iter().map(|fault| format!("{tag}: {fault}")));
    }
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}

#[test]
fn a_translator_is_told_of_every_fault_at_once() {
    let fans = "fans = { $n ->\n [one] A fan\n *[other] { $n } fans\n}\n";
    let english = format!("bye = Bye\n{fans}hello = Hello, {{ $name }}\n");
    let polish = format!("{fans}hello = Witaj, {{ $imie }}\nbye = {{ Pa\nthanks = Dzięki\n");
    let faults = [
        "this can't be read: bye = { Pa",
        "bye is missing",
        "fans lacks the plural form [few]",
        "fans lacks the plural form [many]",
        "hello lacks { $name }",
        "hello has { $imie }, which the English has not",
        "thanks is not in the English",
    ];
    assert_eq!(faults_in("pl", &polish, &english), faults);
}

#[test]
fn each_language_keeps_to_one_word_for_each_thing() {
    for (tag, words) in [
        ("zh-Hans", "报名 参加 摘要 校验码 主办人 屏蔽 替换"),
        (
            "zh-Hant",
            "登錄 郵件地址 隱私 賬號 帳號 關注 照片 鏈接 上傳 設置 搜索 網路 信息 中獎",
        ),
    ] {
        for word in words.split(' ') {
            assert!(!catalogue(tag).contains(word), "{tag}: {word}");
        }
    }
    let jargon =
        Regex::new(r"(?im)^[a-z-]+ =.*[^$\n]\bhandles?\b|^(digest|check|news)[a-z-]* =.*digest")
            .unwrap();
    assert_eq!(
        jargon.find(&catalogue("en")).map(|found| found.as_str()),
        None
    );
}

#[test]
fn the_traditional_catalogue_has_no_simplified_character() {
    let simplified = hanconv::RawDictionary::STCharacters.var_iter();
    let only_simplified = simplified.filter(|(character, forms)| !forms.contains(character));
    // Hong Kong writes some of them too.
    let usual: Vec<_> = hanconv::Dictionary::HKVariants
        .iter()
        .map(|(_, form)| form)
        .collect();
    let text = catalogue("zh-Hant");
    let strays: Vec<_> = only_simplified
        .map(|(character, _)| character)
        .filter(|character| text.contains(character) && !usual.contains(character))
        .collect();
    assert_eq!(strays, [""; 0]);
}

/// Nothing writes these now, but older rows of the audit log name them.
const STORED_KEYS: [&str; 1] = ["audit-made-diner"];

#[test]
fn every_message_is_used_and_every_used_one_exists() {
    let (code, known) = (
        ["src", "templates"].map(sources).concat(),
        shapes(&catalogue("en"), &mut Vec::new()),
    );
    let quoted: std::collections::HashSet<_> = code.split('"').collect();
    assert_eq!(
        known
            .keys()
            .filter(|key| !quoted.contains(key.as_str()))
            .collect::<Vec<_>>(),
        STORED_KEYS
    );
    let used = Regex::new(r#"(?-u:\b)(?:t|message|forbidden|conflict|act)\("([a-z-]+)"\)|"((?:notice|problem|refused|audit|error)-[a-z-]+)""#).unwrap();
    for (_, [key]) in used.captures_iter(&code).map(|found| found.extract()) {
        assert!(known.contains_key(key), "{key}");
    }
}
