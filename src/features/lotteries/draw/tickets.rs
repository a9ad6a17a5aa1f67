//! The draw itself: SHA-256 and a sort. Nothing here knows of time, chance or storage.

use std::collections::{BinaryHeap, HashSet};
use std::io::Write;

use sha2::{Digest, Sha256};

use super::record::{Chance, Proof, Rules};
use crate::base::ids::DinerId;
use crate::base::secrets::sha;

pub type Ticket = [u8; 32];

pub fn seed(rules_sha256: &str, entrants_sha256: &str, chance: &Chance) -> String {
    let chance = match chance {
        Chance::Sealed { secret, witness } => format!("{secret}\n{witness}"),
        Chance::Drand { signature } => sha(hex::decode(signature).unwrap_or_default()),
    };
    sha(format!(
        "potluck-draw-v1\n{rules_sha256}\n{entrants_sha256}\n{chance}"
    ))
}

/// Gives each entrant's ticket for one prize.
pub fn tickets(seed: &str, prize: usize) -> impl FnMut(DinerId) -> Ticket + use<> {
    let start = Sha256::new_with_prefix(format!("{seed}:{prize}:"));
    let mut digits = Vec::new();
    move |entrant| {
        digits.clear();
        let _ = write!(digits, "{entrant}");
        start.clone().chain_update(&digits).finalize().into()
    }
}

pub fn winners(seed: &str, rules: &Rules, entrants: &[DinerId]) -> Vec<Vec<DinerId>> {
    let mut out = HashSet::new();
    let mut winners = Vec::new();
    for (index, prize) in rules.prizes.iter().enumerate() {
        let won = lowest(seed, index, prize.count, entrants, &out);
        if rules.one_prize_each {
            out.extend(&won);
        }
        winners.push(won);
    }
    winners
}

/// Who is next in line for a prize, after all the replacements in `proof`.
pub fn successor(
    proof: &Proof,
    rules: &Rules,
    entrants: &[DinerId],
    prize: usize,
) -> Option<DinerId> {
    lowest(
        &proof.seed,
        prize,
        1,
        entrants,
        &barred(proof, rules, prize),
    )
    .pop()
}

/// Those who can't be a successor to this prize.
pub fn barred(proof: &Proof, rules: &Rules, prize: usize) -> HashSet<DinerId> {
    let barring = (0..rules.prizes.len()).filter(|other| rules.one_prize_each || *other == prize);
    barring.flat_map(|other| proof.ever_held(other)).collect()
}

fn lowest(
    seed: &str,
    prize: usize,
    count: usize,
    entrants: &[DinerId],
    out: &HashSet<DinerId>,
) -> Vec<DinerId> {
    let (mut ticket_of, mut kept) = (tickets(seed, prize), BinaryHeap::new());
    for &entrant in entrants {
        let held = (ticket_of(entrant), entrant);
        let is_low = kept.len() < count || kept.peek().is_some_and(|highest| held < *highest);
        if is_low && !out.contains(&entrant) {
            kept.push(held);
            if kept.len() > count {
                kept.pop();
            }
        }
    }
    kept.into_sorted_vec()
        .into_iter()
        .map(|(_, entrant)| entrant)
        .collect()
}

/// The chance that one of `entrants` wins anything.
pub fn odds(counts: impl Iterator<Item = usize>, one_prize_each: bool, entrants: u64) -> f64 {
    let shares = counts.map(|count| (count as f64 / entrants.max(1) as f64).min(1.0));
    if one_prize_each {
        shares.sum::<f64>().min(1.0)
    } else {
        1.0 - shares.map(|share| 1.0 - share).product::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::features::lotteries::draw::record::Replacement;

    fn rules(counts: &[usize], one_prize_each: bool) -> Rules {
        let prizes: Vec<_> = counts
            .iter()
            .map(|count| serde_json::json!({"name": "Tea", "count": count}))
            .collect();
        let rules = serde_json::json!({
            "version": 1, "lottery": 1, "title": "Tea", "closes_at": "2031-05-01T12:00:00Z", "prizes": prizes,
            "one_prize_each": one_prize_each, "chance": {"kind": "sealed", "commitment": ""},
        });
        serde_json::from_value(rules).unwrap()
    }

    fn entrants(count: i64) -> Vec<DinerId> {
        (1..=count).map(DinerId).collect()
    }

    #[test]
    fn a_ticket_is_the_digest_of_seed_prize_and_entrant() {
        assert_eq!(hex::encode(tickets("abc", 2)(DinerId(41))), sha("abc:2:41"));
    }

    #[test]
    fn each_of_a_thousand_entrants_has_the_same_chance() {
        let (rules, entrants, mut wins) = (rules(&[10], true), entrants(1000), [0.0_f64; 1000]);
        for round in 0..1000 {
            for winner in &winners(&sha(format!("round {round}")), &rules, &entrants)[0] {
                wins[winner.0 as usize - 1] += 1.0;
            }
        }
        let chi_square: f64 = wins.iter().map(|won| (won - 10.0).powi(2) / 10.0).sum();
        // The 0.1% tails at 999 degrees of freedom.
        assert!((866.0..1143.0).contains(&chi_square), "{chi_square}");
    }

    #[test]
    fn odds_allow_for_winning_twice() {
        assert_eq!(odds([1, 1].into_iter(), true, 4), 0.5);
        assert_eq!(odds([1, 1].into_iter(), false, 4), 7.0 / 16.0);
        assert_eq!(odds([9].into_iter(), true, 4), 1.0);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn places_are_filled_and_nobody_returns(
            seed in "[0-9a-f]{8}", counts in prop::collection::vec(1..4_usize, 1..4), size in 0..12_i64, leave: bool,
        ) {
            let (rules, entrants) = (rules(&counts, leave), entrants(size));
            let winners = winners(&seed, &rules, &entrants);
            let all = winners.concat();
            if leave {
                prop_assert_eq!(HashSet::<&DinerId>::from_iter(&all).len(), all.len());
                prop_assert_eq!(all.len(), entrants.len().min(counts.iter().sum()));
            } else {
                prop_assert_eq!(all.len(), counts.iter().map(|count| entrants.len().min(*count)).sum::<usize>());
            }

            let mut seen: HashSet<DinerId> = HashSet::from_iter(if leave { all } else { winners[0].clone() });
            let (rules_sha256, entrants_sha256, signature) = Default::default();
            let chance = Chance::Drand { signature };
            let mut proof = Proof { version: 1, rules_sha256, entrants_sha256, chance, seed, winners, replacements: vec![] };
            while let Some(out) = Vec::from_iter(proof.holders(0)).pop() {
                let successor = successor(&proof, &rules, &entrants, 0);
                prop_assert!(successor.is_none_or(|id| seen.insert(id)));
                proof.replacements.push(Replacement { prize: 0, out, successor, reason: String::new() });
            }
            prop_assert_eq!(seen.len(), entrants.len());
        }
    }
}
