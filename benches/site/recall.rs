//! Hides some of a real graph's follows, and counts how many the top ten of `/suggestions` finds again.
//!
//! Each line of the file has a fan, whom they follow, and perhaps the number of the period in which that began.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use crate::graph;
use crate::support::{TestApp, Visitor};

const SAMPLED: usize = 400;
const FEWEST_FOLLOWS: usize = 5;
const TOP: usize = 10;

type Graph = BTreeMap<usize, BTreeSet<usize>>;
/// Each pair's first period.
type Edges = BTreeMap<(usize, usize), i64>;

/// With `until`, it hides all that came after that period, and takes a period for a year.
pub fn measure(mut app: TestApp, file: &str, until: Option<i64>) {
    let edges = read(file);
    let whole = graph_of(edges.keys());
    let (shown, asked) = match until {
        Some(until) => {
            let shown = graph_of(edges.keys().filter(|pair| edges[pair] <= until));
            let asked = shown.iter().filter(|(me, stars)| {
                stars.len() >= FEWEST_FOLLOWS && whole[me].len() > stars.len()
            });
            (shown.clone(), asked.map(|(me, _)| *me).collect())
        }
        None => hide_a_fifth(&whole),
    };
    let date = |pair| {
        until.map(|until| {
            (Timestamp::now() - SignedDuration::from_hours(24 + 8766 * (until - edges[&pair])))
                .to_string()
        })
    };
    let rows = shown
        .iter()
        .flat_map(|(fan, stars)| stars.iter().map(move |star| (*fan, *star)));
    let rows: String = rows
        .map(|pair| format!("{},{},{}\n", pair.0, pair.1, date(pair).unwrap_or_default()))
        .collect();
    app.run(&[
        "import",
        "follows",
        "--create-missing",
        &app.file("follows.csv", format!("source,target,created_at\n{rows}")),
    ]);
    let cookies = graph::cookies_of(&app, &asked);
    app.server.start();
    app.settle();

    let mut fans = HashMap::new();
    shown
        .values()
        .flatten()
        .for_each(|star| *fans.entry(*star).or_default() += 1);
    let mut recall = [0.0; 2];
    for (me, cookie) in asked.iter().zip(cookies) {
        let page = Visitor::new(&app.server.origin)
            .with_cookie("potluck", cookie.split_once('=').unwrap().1)
            .visit("/suggestions");
        let ours: Vec<_> = page
            .diners()
            .iter()
            .map(|handle| handle["diner".len()..].parse().unwrap())
            .collect();
        let hidden = &whole[me] - &shown[me];
        for (sum, offered) in recall
            .iter_mut()
            .zip([ours, friends_of_friends(&shown, &fans, *me)])
        {
            let found = offered
                .iter()
                .take(TOP)
                .filter(|id| hidden.contains(id))
                .count();
            *sum += found as f64 / hidden.len() as f64 / asked.len() as f64;
        }
    }
    let [ours, yardstick] = recall;
    println!(
        "| Potluck | Friends of friends | Ratio |\n|---|---|---|\n| {ours:.3} | {yardstick:.3} | {:.2}x |",
        ours / yardstick
    );
}

fn read(file: &str) -> Edges {
    let mut edges = Edges::new();
    for line in std::fs::read_to_string(file)
        .unwrap()
        .lines()
        .filter(|line| !line.starts_with(['#', '%']))
    {
        let numbers: Vec<usize> = line
            .split_whitespace()
            .map(|word| word.parse().unwrap())
            .collect();
        // Potluck has no id 0.
        let (pair, period) = (
            (numbers[0] + 1, numbers[1] + 1),
            numbers.get(2).map_or(0, |period| *period as i64),
        );
        if pair.0 != pair.1 {
            edges
                .entry(pair)
                .and_modify(|first| *first = period.min(*first))
                .or_insert(period);
        }
    }
    edges
}

fn graph_of<'a>(pairs: impl Iterator<Item = &'a (usize, usize)>) -> Graph {
    let mut graph = Graph::new();
    for (fan, star) in pairs {
        graph.entry(*fan).or_default().insert(*star);
    }
    graph
}

/// Of some diners' follows. Where every follow is mutual, the way back would give it away, and goes too.
fn hide_a_fifth(whole: &Graph) -> (Graph, Vec<usize>) {
    let (mut chance, mut shown) = (StdRng::seed_from_u64(1), whole.clone());
    let is_mutual = whole.iter().all(|(fan, stars)| {
        stars
            .iter()
            .all(|star| whole.get(star).is_some_and(|back| back.contains(fan)))
    });
    let mut asked: Vec<_> = whole
        .keys()
        .copied()
        .filter(|me| whole[me].len() >= FEWEST_FOLLOWS)
        .collect();
    asked.shuffle(&mut chance);
    asked.truncate(SAMPLED);
    for me in &asked {
        let mut stars: Vec<_> = whole[me].iter().collect();
        stars.shuffle(&mut chance);
        for star in &stars[..stars.len() / 5] {
            shown.entry(*me).or_default().remove(star);
            if is_mutual {
                shown.entry(**star).or_default().remove(me);
            }
        }
    }
    asked.retain(|me| !shown[me].is_empty());
    (shown, asked)
}

/// The most shared follows first, and then the fewest fans.
fn friends_of_friends(shown: &Graph, fans: &HashMap<usize, usize>, me: usize) -> Vec<usize> {
    let mut shared = BTreeMap::<usize, usize>::new();
    let reached = shown[&me]
        .iter()
        .filter_map(|friend| shown.get(friend))
        .flatten();
    reached
        .filter(|star| **star != me && !shown[&me].contains(star))
        .for_each(|star| *shared.entry(*star).or_default() += 1);
    let mut ranked: Vec<_> = shared.keys().copied().collect();
    ranked.sort_by_key(|star| (Reverse(shared[star]), fans[star]));
    ranked
}
