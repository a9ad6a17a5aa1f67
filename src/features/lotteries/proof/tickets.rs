//! The draw itself: SHA-256 and a sort. Nothing here knows of time, chance or storage.

use std::collections::{BinaryHeap, HashMap, HashSet};
use std::io::Write;

use sha2::{Digest, Sha256};

use super::record::{Chance, Number, Proof, Rules, Version};
use super::stakes::Stake;
use crate::base::secrets::sha;

pub type Ticket = [u8; 32];

pub fn seed(
    version: Version,
    rules_sha256: &str,
    entrants_sha256: &str,
    chance: &Chance,
) -> String {
    let chance = match chance {
        Chance::Sealed { secret, witness } => format!("{secret}\n{witness}"),
        Chance::Drand { signature } => sha(hex::decode(signature).unwrap_or_default()),
    };
    let version = u32::from(version);
    sha(format!(
        "potluck-draw-v{version}\n{rules_sha256}\n{entrants_sha256}\n{chance}"
    ))
}

/// Gives each entrant's ticket for one prize: with several chances, the lowest of as many digests.
pub fn tickets(version: Version, seed: &str, prize: usize) -> impl FnMut(Stake) -> Ticket + use<> {
    let start = Sha256::new_with_prefix(format!("{seed}:{prize}:"));
    let mut ending = Vec::new();
    move |Stake { number, chances }| {
        let mut lowest: Ticket = [u8::MAX; 32];
        for chance in 1..=chances {
            ending.clear();
            let _ = match version {
                Version::OneChanceEach => write!(ending, "{number}"),
                Version::Chances => write!(ending, "{number}:{chance}"),
            };
            lowest = lowest.min(start.clone().chain_update(&ending).finalize().into());
        }
        lowest
    }
}

/// All that decides who wins.
pub struct Draw<'a> {
    pub seed: &'a str,
    pub rules: &'a Rules,
    pub stakes: &'a [Stake],
}

impl Draw<'_> {
    pub fn winners(&self) -> Vec<Vec<Number>> {
        let mut out = HashSet::new();
        let mut winners = Vec::new();
        for (index, prize) in self.rules.prizes.iter().enumerate() {
            let won = self.lowest(index, prize.count, &out);
            if self.rules.one_prize_each {
                out.extend(&won);
            }
            winners.push(won);
        }
        winners
    }

    /// Who is next in line for a prize, after all the replacements in `proof`.
    pub fn successor(&self, proof: &Proof, prize: usize) -> Option<Number> {
        self.successors(proof, &[prize]).next().flatten()
    }

    /// As [`Self::successor`], for one replacement after another. Each prize's tickets are hashed only once.
    pub fn successors(
        &self,
        proof: &Proof,
        prizes: &[usize],
    ) -> impl Iterator<Item = Option<Number>> {
        let (mut queues, mut brought_in) = (HashMap::new(), HashSet::new());
        prizes.iter().map(move |&prize| {
            let queue = queues.entry(prize).or_insert_with(|| {
                self.lowest(prize, prizes.len(), &barred(proof, self.rules, prize))
                    .into_iter()
            });
            queue.find(|number| !self.rules.one_prize_each || brought_in.insert(*number))
        })
    }

    /// Everyone, winners too, in the order of their tickets for a prize.
    pub fn line_for(&self, prize: usize) -> Vec<Number> {
        self.lowest(prize, self.stakes.len(), &HashSet::new())
    }

    fn lowest(&self, prize: usize, count: usize, out: &HashSet<Number>) -> Vec<Number> {
        let mut ticket_of = tickets(self.rules.version, self.seed, prize);
        let mut kept = BinaryHeap::new();
        for &stake in self.stakes {
            let held = (ticket_of(stake), stake.number);
            let is_low = kept.len() < count || kept.peek().is_some_and(|highest| held < *highest);
            if is_low && !out.contains(&stake.number) {
                kept.push(held);
                if kept.len() > count {
                    kept.pop();
                }
            }
        }
        kept.into_sorted_vec()
            .into_iter()
            .map(|(_, number)| number)
            .collect()
    }
}

/// Those who can't be a successor to this prize.
pub fn barred(proof: &Proof, rules: &Rules, prize: usize) -> HashSet<Number> {
    let barring = (0..rules.prizes.len()).filter(|other| rules.one_prize_each || *other == prize);
    barring.flat_map(|other| proof.ever_held(other)).collect()
}

/// The chance of winning anything, for someone with `weight` times the chances of their average rival.
/// It is exact when the rivals all have the same.
pub fn odds(
    counts: impl Iterator<Item = usize>,
    one_prize_each: bool,
    rivals: u64,
    weight: f64,
) -> f64 {
    let misses_all = |places: usize| {
        let rivals_left = (0..places as u64).map(|drawn| rivals.saturating_sub(drawn) as f64);
        rivals_left
            .map(|left| left / (left + weight))
            .product::<f64>()
    };
    if one_prize_each {
        1.0 - misses_all(counts.sum())
    } else {
        1.0 - counts.map(misses_all).product::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::features::lotteries::proof::record::Replacement;

    fn rules(version: u32, counts: &[usize], one_prize_each: bool) -> Rules {
        let prizes: Vec<_> = counts
            .iter()
            .map(|count| serde_json::json!({"name": "Tea", "count": count}))
            .collect();
        let rules = serde_json::json!({
            "version": version, "lottery": 1, "title": "Tea", "closes_at": "2031-05-01T12:00:00Z", "prizes": prizes,
            "one_prize_each": one_prize_each, "chance": {"kind": "sealed", "commitment": ""},
        });
        serde_json::from_value(rules).unwrap()
    }

    fn stakes(chances: impl IntoIterator<Item = i16>) -> Vec<Stake> {
        (1..)
            .zip(chances)
            .map(|(number, chances)| Stake {
                number: Number(number),
                chances,
            })
            .collect()
    }

    /// Of the first prize's winners over many seeds, against wins in proportion to chances.
    fn chi_square(rules: &Rules, stakes: &[Stake], rounds: usize) -> f64 {
        let mut wins = vec![0.0; stakes.len()];
        for round in 0..rounds {
            let seed = &sha(format!("round {round}"));
            for winner in &(Draw {
                seed,
                rules,
                stakes,
            })
            .winners()[0]
            {
                wins[winner.0 as usize - 1] += 1.0;
            }
        }
        let all_chances: f64 = stakes.iter().map(|stake| f64::from(stake.chances)).sum();
        let wins_per_chance = wins.iter().sum::<f64>() / all_chances;
        let expected = stakes
            .iter()
            .map(|stake| f64::from(stake.chances) * wins_per_chance);
        expected
            .zip(wins)
            .map(|(expected, won)| (won - expected).powi(2) / expected)
            .sum()
    }

    #[test]
    fn a_ticket_is_the_lowest_digest_of_seed_prize_number_and_chance() {
        let ticket = |version, chances| {
            hex::encode(tickets(version, "abc", 2)(Stake {
                number: Number(41),
                chances,
            }))
        };
        assert_eq!(ticket(Version::OneChanceEach, 1), sha("abc:2:41"));
        let digests = ["abc:2:41:1", "abc:2:41:2", "abc:2:41:3"].map(sha);
        assert_eq!(Some(&ticket(Version::Chances, 3)), digests.iter().min());
    }

    #[test]
    fn each_of_a_thousand_entrants_has_the_same_chance() {
        let chi_square = chi_square(&rules(1, &[10], true), &stakes([1; 1000]), 1000);
        // The 0.1% tails at 999 degrees of freedom.
        assert!((866.0..1143.0).contains(&chi_square), "{chi_square}");
    }

    #[test]
    fn wins_are_in_proportion_to_chances() {
        let chi_square = chi_square(
            &rules(2, &[1], true),
            &stakes([1, 1, 2, 3, 4, 5, 6, 8, 10, 20]),
            12_000,
        );
        // The 0.1% tails at 9 degrees of freedom.
        assert!((1.15..27.88).contains(&chi_square), "{chi_square}");
    }

    #[test]
    fn odds_allow_for_winning_twice_and_for_chances() {
        let found = [
            odds([1, 1].into_iter(), true, 3, 1.0),
            odds([1, 1].into_iter(), false, 3, 1.0),
            odds([9].into_iter(), true, 3, 1.0),
            odds([1].into_iter(), true, 7, 3.0),
            odds([2].into_iter(), true, 2, 2.0),
        ];
        for (found, exact) in found
            .into_iter()
            .zip([0.5, 7.0 / 16.0, 1.0, 0.3, 5.0 / 6.0])
        {
            assert!((found - exact).abs() < 1e-12, "{found} is not {exact}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn places_are_filled_and_nobody_returns(
            seed in "[0-9a-f]{8}",
            counts in prop::collection::vec(1..4_usize, 1..4),
            chances in prop::collection::vec(1..4_i16, 0..12),
            turns in prop::collection::vec(0..3_usize, 0..15),
            leave: bool,
        ) {
            let (rules, stakes) = (rules(2, &counts, leave), stakes(chances));
            let draw = Draw { seed: &seed, rules: &rules, stakes: &stakes };
            let winners = draw.winners();
            let all = winners.concat();
            if leave {
                prop_assert_eq!(all.iter().collect::<HashSet<_>>().len(), all.len());
                prop_assert_eq!(all.len(), stakes.len().min(counts.iter().sum()));
            } else {
                prop_assert_eq!(all.len(), counts.iter().map(|count| stakes.len().min(*count)).sum::<usize>());
            }

            let (rules_sha256, entrants_sha256, signature) = Default::default();
            let (version, chance, seed) = (rules.version, Chance::Drand { signature }, seed.clone());
            let mut proof = Proof { version, rules_sha256, entrants_sha256, chance, seed, winners, replacements: vec![] };
            let turns: Vec<_> = turns.iter().map(|turn| turn % counts.len()).collect();
            let all_at_once: Vec<_> = draw.successors(&proof, &turns).collect();
            for (prize, expected) in turns.into_iter().zip(all_at_once) {
                let (successor, barred) = (draw.successor(&proof, prize), barred(&proof, &rules, prize));
                prop_assert_eq!(successor, expected);
                prop_assert!(successor.map_or(barred.len() == stakes.len(), |number| !barred.contains(&number)));
                proof.replacements.push(Replacement { prize, out: Number(0), successor, reason: String::new() });
            }
        }
    }
}
