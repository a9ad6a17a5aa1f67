//! Reads a bounded sample of a diner's neighbourhood: under 200 sets of 200, however many fans they have.

use std::collections::HashSet;

use rand::seq::SliceRandom;

use super::ranking::{self, Neighbourhood, Sample};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::features::follows::graph::MAX_FOLLOWS;
use crate::features::follows::{FANS, FOLLOWING};
use crate::store::Reader;
use crate::store::index::sets::{Questions, Set};

const FOLLOWEES: usize = 50;
const ADMIRERS: usize = 25;
/// Those with the most overlap are measured, and the most similar of them are read.
const PEERS_MEASURED: usize = 300;
const PEERS: usize = 50;
const MEMBERS: usize = 200;

pub struct Sampled {
    pub around: Neighbourhood,
    /// Whose follows `around.peers` holds, in the same order.
    pub peers: Vec<DinerId>,
    /// Fans whom I don't follow back.
    pub admirers: Vec<DinerId>,
}

pub fn neighbourhood(db: &mut Reader, me: DinerId) -> Result<Sampled> {
    let mut questions = Questions::default();
    let (followees, fans) = (
        questions.sample(FOLLOWING.of(me), MAX_FOLLOWS),
        questions.sample(FANS.of(me), MEMBERS),
    );
    let answers = db.ask(&questions)?;
    let known: HashSet<DinerId> = answers[followees].iter().copied().chain([me]).collect();
    let admirers = answers[fans]
        .iter()
        .copied()
        .filter(|fan| !known.contains(fan))
        .collect();
    let (followees, admirers) = (
        pick(db, answers[followees].clone(), FOLLOWEES)?,
        pick(db, admirers, ADMIRERS)?,
    );

    let fans_of_followees = read(db, followees.iter().copied().map(|id| FANS.of(id)))?;
    let near = read(
        db,
        followees
            .iter()
            .chain(&admirers)
            .copied()
            .map(|id| FOLLOWING.of(id)),
    )?;
    let (peers, similarities): (Vec<_>, Vec<_>) =
        peers(db, ranking::overlaps(me, &fans_of_followees))?
            .into_iter()
            .unzip();
    let follows = read(db, peers.iter().map(|peer| FOLLOWING.of(*peer)))?;
    let around = Neighbourhood {
        known,
        near,
        peers: similarities.into_iter().zip(follows).collect(),
    };
    Ok(Sampled {
        around,
        peers,
        admirers,
    })
}

fn pick(db: &mut Reader, mut ids: Vec<DinerId>, count: usize) -> Result<Vec<DinerId>> {
    ids.shuffle(&mut rand::rng());
    ids.truncate(count);
    without_the_private(db, ids)
}

fn peers(db: &mut Reader, mut overlaps: ranking::Scores) -> Result<ranking::Scores> {
    overlaps.truncate(PEERS_MEASURED);
    let mut questions = Questions::default();
    let private = questions.among(
        PRIVATE.only(),
        &overlaps.iter().map(|(peer, _)| *peer).collect::<Vec<_>>(),
    );
    let counts: Vec<_> = overlaps
        .iter()
        .map(|(peer, _)| questions.count(FOLLOWING.of(*peer)))
        .collect();
    let answers = db.ask(&questions)?;
    let open = overlaps
        .into_iter()
        .zip(counts)
        .filter(|((peer, _), _)| !answers[private].contains(peer));
    let mut peers = ranking::best_first(
        open.map(|((peer, overlap), count)| (peer, ranking::similarity(overlap, answers[count]))),
    );
    peers.truncate(PEERS);
    Ok(peers)
}

/// The follows of a diner who hides their lists feed nobody's suggestions.
pub fn without_the_private(db: &mut Reader, mut ids: Vec<DinerId>) -> Result<Vec<DinerId>> {
    let mut questions = Questions::default();
    let private = questions.among(PRIVATE.only(), &ids);
    let answers = db.ask(&questions)?;
    ids.retain(|id| !answers[private].contains(id));
    Ok(ids)
}

pub fn read(db: &mut Reader, sets: impl Iterator<Item = Set>) -> Result<Vec<Sample>> {
    let mut questions = Questions::default();
    let keys: Vec<_> = sets
        .map(|set| (questions.sample(set, MEMBERS), questions.count(set)))
        .collect();
    let answers = db.ask(&questions)?;
    Ok(keys
        .into_iter()
        .map(|(members, size)| Sample {
            members: answers[members].clone(),
            size: answers[size],
        })
        .collect())
}
