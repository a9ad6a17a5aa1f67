//! Checks a published draw from its three files alone.

use super::beacon;
use super::record::{
    Chance, MAX_PRIZE_COUNT, MAX_PRIZES, MOST_CHANCES, Number, Pool, Promise, Proof, Record, Rules,
    Version,
};
use super::stakes::{self, Stake};
use super::tickets::{self, Draw};
use crate::base::secrets::sha;
use std::collections::HashSet;

// A record may come from anyone. Each limit is at or above what Potluck can publish.
const MOST_REPLACEMENTS: usize = 100_000;
/// Prizes times chances: the digests that a draw takes.
const MOST_TICKETS: u64 = 1_000_000_000;

#[derive(Debug, thiserror::Error)]
pub enum Forgery {
    #[error("{0} cannot be read: {1}")]
    Unreadable(&'static str, serde_json::Error),
    #[error("the proof's version is not the one in the rules")]
    Version,
    #[error("rules of version 2 must say whether the entrants are diners or guests")]
    Pool,
    #[error("the record has more than {0} {1}, which is past what Potluck verifies")]
    TooLarge(u64, &'static str),
    #[error(
        "entrants.txt is not ascending ids, one to a line, each ended by a line feed and not by CRLF"
    )]
    EntrantsForm,
    #[error(
        "entrants.txt is not ascending numbers, each with a space and 1 to {MOST_CHANCES} chances, \
         and ended by a line feed and not by CRLF"
    )]
    ChancesForm,
    #[error("the guests are not numbered from 1 with no gap")]
    GuestNumbers,
    #[error("{0} has changed: its digest is not the one in the proof")]
    Digest(&'static str),
    #[error("the proof's source of chance is not the one in the rules")]
    Source,
    #[error("the secret is not the one that the rules committed to")]
    Secret,
    #[error("the rules name another drand chain than quicknet")]
    Chain,
    #[error("the drand round does not follow from the closing time")]
    Round,
    #[error("the signature is not drand's for round {0}")]
    Signature(u64),
    #[error("the seed does not follow from the rules, the entrants and the chance")]
    Seed,
    #[error("the winners are not the holders of the lowest tickets")]
    Winners,
    #[error("replacement {0} removes someone who did not hold that prize")]
    Outgoing(usize),
    #[error("replacement {0} does not bring in the next lowest ticket")]
    Successor(usize),
}

pub struct Verified {
    pub rules: Rules,
    pub proof: Proof,
    pub entrants: usize,
}

pub fn verify(record: &Record) -> Result<Verified, Forgery> {
    let rules: Rules = serde_json::from_slice(&record.rules)
        .map_err(|why| Forgery::Unreadable("rules.json", why))?;
    let proof: Proof = serde_json::from_slice(&record.proof)
        .map_err(|why| Forgery::Unreadable("proof.json", why))?;
    require(proof.version == rules.version, Forgery::Version)?;
    let stakes = read_entrants(&rules, &record.entrants)?;
    check_size(&rules, &proof, &stakes)?;
    require(
        proof.rules_sha256 == sha(&record.rules),
        Forgery::Digest("rules.json"),
    )?;
    require(
        proof.entrants_sha256 == sha(&record.entrants),
        Forgery::Digest("entrants.txt"),
    )?;
    check_chance(&rules, &proof.chance)?;
    let seed = tickets::seed(
        rules.version,
        &proof.rules_sha256,
        &proof.entrants_sha256,
        &proof.chance,
    );
    require(proof.seed == seed, Forgery::Seed)?;
    let draw = Draw {
        seed: &seed,
        rules: &rules,
        stakes: &stakes,
    };
    require(proof.winners == draw.winners(), Forgery::Winners)?;
    check_replacements(&draw, &proof)?;
    Ok(Verified {
        rules,
        proof,
        entrants: stakes.len(),
    })
}

fn read_entrants(rules: &Rules, file: &[u8]) -> Result<Vec<Stake>, Forgery> {
    let stakes = stakes::parse(rules.version, file);
    if rules.version == Version::OneChanceEach {
        return stakes.ok_or(Forgery::EntrantsForm);
    }
    let stakes = stakes.ok_or(Forgery::ChancesForm)?;
    if rules.entrants.ok_or(Forgery::Pool)? == Pool::Guests {
        let has_no_gap = (1..)
            .zip(&stakes)
            .all(|(place, stake)| stake.number.0 == place);
        require(has_no_gap, Forgery::GuestNumbers)?;
    }
    Ok(stakes)
}

fn check_size(rules: &Rules, proof: &Proof, stakes: &[Stake]) -> Result<(), Forgery> {
    let within =
        |size: u64, most: u64, of_what| require(size <= most, Forgery::TooLarge(most, of_what));
    let prizes = rules.prizes.len() as u64;
    within(prizes, MAX_PRIZES as u64, "prizes")?;
    for prize in &rules.prizes {
        within(
            prize.count as u64,
            MAX_PRIZE_COUNT.into(),
            "places for one prize",
        )?;
    }
    within(
        proof.replacements.len() as u64,
        MOST_REPLACEMENTS as u64,
        "replacements",
    )?;
    within(
        prizes * stakes::total_chances(stakes),
        MOST_TICKETS,
        "tickets",
    )
}

fn check_replacements(draw: &Draw, proof: &Proof) -> Result<(), Forgery> {
    let as_drawn = Proof {
        replacements: Vec::new(),
        ..proof.clone()
    };
    let mut holders: Vec<HashSet<Number>> = proof
        .winners
        .iter()
        .map(|won| won.iter().copied().collect())
        .collect();
    let prizes: Vec<usize> = proof
        .replacements
        .iter()
        .map(|change| change.prize)
        .collect();
    let mut due = draw.successors(&as_drawn, &prizes);
    for (place, change) in (1..).zip(&proof.replacements) {
        let holders = holders
            .get_mut(change.prize)
            .ok_or(Forgery::Outgoing(place))?;
        require(holders.remove(&change.out), Forgery::Outgoing(place))?;
        require(
            due.next() == Some(change.successor),
            Forgery::Successor(place),
        )?;
        holders.extend(change.successor);
    }
    Ok(())
}

fn check_chance(rules: &Rules, chance: &Chance) -> Result<(), Forgery> {
    match (&rules.chance, chance) {
        (Promise::Sealed { commitment }, Chance::Sealed { secret, .. }) => {
            require(*commitment == sha(secret), Forgery::Secret)
        }
        (Promise::Drand { chain, round }, Chance::Drand { signature }) => {
            require(chain == beacon::CHAIN, Forgery::Chain)?;
            require(*round == beacon::round_for(rules.closes_at), Forgery::Round)?;
            require(
                beacon::is_signature_of(*round, signature),
                Forgery::Signature(*round),
            )
        }
        _ => Err(Forgery::Source),
    }
}

fn require(holds: bool, otherwise: Forgery) -> Result<(), Forgery> {
    if holds { Ok(()) } else { Err(otherwise) }
}
