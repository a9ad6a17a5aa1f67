//! Checks a published draw from its three files alone.

use super::record::{Chance, Promise, Proof, Record, Rules, VERSION};
use super::{beacon, entrant_list, tickets};
use crate::base::secrets::sha;

#[derive(Debug, thiserror::Error)]
pub enum Forgery {
    #[error("{0} cannot be read: {1}")]
    Unreadable(&'static str, serde_json::Error),
    #[error("the record is of version {0}, and this Potluck knows version {VERSION}")]
    Version(u32),
    #[error(
        "entrants.txt is not ascending ids, one to a line, each ended by a line feed and not by CRLF"
    )]
    EntrantsForm,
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
    for version in [rules.version, proof.version] {
        require(version == VERSION, Forgery::Version(version))?;
    }
    let entrants = entrant_list::parse(&record.entrants).ok_or(Forgery::EntrantsForm)?;
    require(
        proof.rules_sha256 == sha(&record.rules),
        Forgery::Digest("rules.json"),
    )?;
    require(
        proof.entrants_sha256 == sha(&record.entrants),
        Forgery::Digest("entrants.txt"),
    )?;
    check_chance(&rules, &proof.chance)?;
    require(
        proof.seed == tickets::seed(&proof.rules_sha256, &proof.entrants_sha256, &proof.chance),
        Forgery::Seed,
    )?;
    require(
        proof.winners == tickets::winners(&proof.seed, &rules, &entrants),
        Forgery::Winners,
    )?;

    let mut so_far = Proof {
        replacements: Vec::new(),
        ..proof.clone()
    };
    for (number, change) in (1..).zip(&proof.replacements) {
        require(
            so_far
                .holders(change.prize)
                .any(|holder| holder == change.out),
            Forgery::Outgoing(number),
        )?;
        let due = tickets::successor(&so_far, &rules, &entrants, change.prize);
        require(change.successor == due, Forgery::Successor(number))?;
        so_far.replacements.push(change.clone());
    }
    Ok(Verified {
        rules,
        proof,
        entrants: entrants.len(),
    })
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
