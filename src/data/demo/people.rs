use jiff::SignedDuration;
use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::base::clock::{Moment, days};
use crate::base::error::{InField, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::Role;
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::accounts::password::Hash;
use crate::features::follows::changes::FollowChange;
use crate::store::Tx;

/// The two who can sign in, and then the popular ones.
const REGULARS: [(&str, &str, &str); 6] = [
    (
        "mei",
        "Mei Lin 林梅",
        "Will cross town for a good dumpling. 为了一只好饺子可以穿过整座城。",
    ),
    ("chef", "Chef Rosa", "I run the kitchen, and the draws."),
    (
        "redlantern",
        "Red Lantern 红灯笼",
        "Sichuan hot pot on Canal Street. A draw every week.",
    ),
    (
        "crumb",
        "Crumb & Co.",
        "Sourdough from six, buns until they are gone.",
    ),
    ("laowang", "老王探店", "一周三家小馆子，只说实话。"),
    (
        "priya_eats",
        "Priya Raman",
        "Four hundred restaurants in, and still hungry.",
    ),
];
const GIVEN: [&str; 16] = [
    "Tom", "Ana", "Noah", "Zoë", "Omar", "Ivy", "Luca", "Nia", "Sam", "Elif", "Hugo", "Ruth",
    "Kofi", "Maya", "Ben", "Inés",
];
const FAMILY: [&str; 9] = [
    "Okafor", "Silva", "Baker", "Novak", "Haddad", "Moreau", "Kim", "Walsh", "Rossi",
];
const CHINESE_GIVEN: [&str; 16] = [
    "小雨", "伟", "芳", "子涵", "磊", "静", "浩然", "婷", "一诺", "强", "思远", "丽", "嘉怡", "明",
    "雪", "俊杰",
];
const CHINESE_FAMILY: [&str; 9] = ["王", "李", "张", "刘", "陈", "杨", "赵", "黄", "周"];
/// Each circle of friends has its taste, in each language.
const CIRCLES: [[&str; 2]; 6] = [
    ["The hotter the better.", "无辣不欢。"],
    ["Up early for the first loaf.", "为了第一炉面包早起。"],
    ["Noodles, mostly.", "面条爱好者。"],
    ["Vegetables first.", "爱吃蔬菜。"],
    ["Dim sum on Sundays.", "周日必饮早茶。"],
    ["I read the pudding menu first.", "先看甜品单。"],
];

pub struct People {
    /// In the order of [`REGULARS`].
    pub regulars: Vec<DinerId>,
    pub crowd: Vec<DinerId>,
}

pub fn invent(tx: &mut Tx, chance: &mut StdRng, today: Moment, password: &Hash) -> Result<People> {
    let mut people = People {
        regulars: Vec::new(),
        crowd: Vec::new(),
    };
    tx.now = today - days(200);
    for (place, (handle, name, bio)) in REGULARS.into_iter().enumerate() {
        let role = if place == 1 { Role::Admin } else { Role::Diner };
        let new = NewDiner {
            role,
            password: (place < 2).then(|| password.clone()),
            ..described(handle, name, bio)?
        };
        people.regulars.push(new_diner::create(tx, &new)?);
    }
    let mut joined = Vec::new();
    for number in 0..2 * GIVEN.len() * FAMILY.len() {
        let (given, family) = (number / 2 % GIVEN.len(), number / 2 % FAMILY.len());
        let [english_bio, chinese_bio] = CIRCLES[circle(number)];
        let (name, bio) = if number % 2 == 0 {
            (format!("{} {}", GIVEN[given], FAMILY[family]), english_bio)
        } else {
            (
                format!("{}{}", CHINESE_FAMILY[family], CHINESE_GIVEN[given]),
                chinese_bio,
            )
        };
        let handle = deunicode::deunicode(&name).to_lowercase().replace(' ', "");
        tx.now = today - SignedDuration::from_hours(chance.random_range(1..60 * 24));
        joined.push(tx.now);
        people
            .crowd
            .push(new_diner::create(tx, &described(&handle, &name, bio)?)?);
    }

    let mut follows = Vec::new();
    for (number, &fan) in people.crowd.iter().enumerate() {
        for (other, &star) in people
            .crowd
            .iter()
            .enumerate()
            .filter(|(other, _)| *other != number)
        {
            if chance.random_bool(if circle(other) == circle(number) {
                0.25
            } else {
                0.008
            }) {
                follows.push((joined[number].max(joined[other]), fan, star));
            }
        }
        for (&regular, appeal) in people.regulars.iter().zip([0.15, 0.2, 0.7, 0.45, 0.4, 0.3]) {
            if chance.random_bool(appeal) {
                follows.push((joined[number], fan, regular));
            }
        }
    }
    // Two of the regulars are to become places, which follow nobody.
    for fan in [0, 1, 4, 5].map(|person| people.regulars[person]) {
        let stars = people.crowd[..60]
            .sample(chance, 18)
            .chain(&people.regulars[2..5]);
        follows.extend(
            stars
                .filter(|star| **star != fan)
                .map(|star| (today - days(1), fan, *star)),
        );
    }
    for (at, ..) in &mut follows {
        *at = Moment(chance.random_range(at.0..today.0));
    }
    follows.sort_unstable();
    for (at, fan, star) in follows {
        tx.now = at;
        FollowChange::begin(fan, star).apply(tx)?;
    }
    Ok(people)
}

fn circle(number: usize) -> usize {
    number * CIRCLES.len() / (2 * GIVEN.len() * FAMILY.len())
}

fn described(handle: &str, name: &str, bio: &str) -> Result<NewDiner> {
    Ok(NewDiner {
        name: name.to_owned(),
        bio: bio.to_owned(),
        ..NewDiner::named_after(handle.parse().in_field("handle")?)
    })
}
