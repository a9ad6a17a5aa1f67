//! Turns a sample of a diner's neighbourhood into scores. It is pure.

use std::collections::{HashMap, HashSet};

use crate::base::ids::DinerId;

/// Some members of a set, and its true size.
pub struct Sample {
    pub members: Vec<DinerId>,
    pub size: u64,
}

pub struct Neighbourhood {
    /// Whom I follow, and I myself.
    pub known: HashSet<DinerId>,
    /// The follows of people I follow, and of fans whom I don't follow back.
    pub near: Vec<Sample>,
    /// The follows of people who follow whom I follow, each with how alike we are.
    pub peers: Vec<(f64, Sample)>,
}

pub type Scores = Vec<(DinerId, f64)>;

/// How much each diner shares with me, from the fans of people I follow. Sharing a star says little.
pub fn overlaps(me: DinerId, fans_of_followees: &[Sample]) -> Scores {
    let weighted = fans_of_followees
        .iter()
        .map(|fans| (1.0 / (fans.size as f64).sqrt(), fans));
    best_first(votes(weighted, |id| id != me))
}

/// Following everyone makes nobody my peer.
pub fn similarity(overlap: f64, following: u64) -> f64 {
    overlap / (following.max(1) as f64).sqrt()
}

pub fn rank(around: &Neighbourhood) -> Scores {
    let is_new = |id| !around.known.contains(&id);
    let closeness = |follows: &Sample| {
        let shared = follows.members.iter().filter(|id| !is_new(**id)).count() as f64;
        1.0 / follows.size.max(1) as f64 + shared / follows.members.len().max(1) as f64
    };
    let near = votes(
        around
            .near
            .iter()
            .map(|follows| (closeness(follows), follows)),
        is_new,
    );
    let taste = votes(
        around
            .peers
            .iter()
            .map(|(similarity, follows)| (*similarity, follows)),
        is_new,
    );

    let mut scores: HashMap<DinerId, f64> = HashMap::new();
    for signal in [near, taste] {
        let highest = signal.values().copied().fold(f64::MIN_POSITIVE, f64::max);
        for (id, score) in signal {
            *scores.entry(id).or_default() += score / highest;
        }
    }
    best_first(scores)
}

/// People who are gaining fans now are the likeliest to be followed next.
pub fn with_momentum(score: f64, fans_this_year: usize) -> f64 {
    score * (1.0 + fans_this_year as f64).powf(0.75)
}

pub fn best_first(scores: impl IntoIterator<Item = (DinerId, f64)>) -> Scores {
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_unstable_by(|one, other| other.1.total_cmp(&one.1).then(one.0.cmp(&other.0)));
    scores
}

pub fn votes<'a>(
    voters: impl Iterator<Item = (f64, &'a Sample)>,
    is_eligible: impl Fn(DinerId) -> bool,
) -> HashMap<DinerId, f64> {
    let mut votes = HashMap::new();
    for (weight, sample) in voters {
        for id in sample.members.iter().filter(|id| is_eligible(**id)) {
            *votes.entry(*id).or_default() += weight;
        }
    }
    votes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(ids: &[i64]) -> Sample {
        Sample {
            members: ids.iter().copied().map(DinerId).collect(),
            size: ids.len() as u64,
        }
    }

    fn order(scores: Scores) -> Vec<i64> {
        scores.into_iter().map(|(id, _)| id.0).collect()
    }

    fn around(near: Vec<Sample>, peers: Vec<(f64, Sample)>) -> Neighbourhood {
        Neighbourhood {
            known: [1, 2, 3].map(DinerId).into(),
            near,
            peers,
        }
    }

    #[test]
    fn nobody_known_is_ranked() {
        assert_eq!(
            order(rank(&around(
                vec![whole(&[1, 2, 9])],
                vec![(1.0, whole(&[3]))]
            ))),
            [9]
        );
    }

    #[test]
    fn a_friend_who_shares_my_follows_counts_for_more_than_one_who_follows_everyone() {
        let ranked = order(rank(&around(
            vec![whole(&[4, 5, 6, 7]), whole(&[2, 3, 9])],
            vec![],
        )));
        assert_eq!(ranked[0], 9);
    }

    #[test]
    fn two_signals_beat_one() {
        assert_eq!(
            order(rank(&around(
                vec![whole(&[7, 8])],
                vec![(0.1, whole(&[8, 9]))]
            ))),
            [8, 7, 9]
        );
    }

    #[test]
    fn sharing_a_star_says_less_than_sharing_a_neighbour() {
        let star = Sample {
            size: 1_000_000,
            ..whole(&[1, 5])
        };
        assert_eq!(order(overlaps(DinerId(1), &[star, whole(&[1, 6])])), [6, 5]);
    }
}
