//! drand's "quicknet" chain, run by the League of Entropy: public chance that no organiser controls.

use std::time::Duration;

use anyhow::ensure;
use drand_verify::{G2PubkeyRfc, Pubkey};
use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use crate::base::clock::Moment;
use crate::base::fetch;

pub const CHAIN: &str = "52db9ba70e0cc0f6eaf7803dd07447a1f5477735fd3f661792ba94600c84e971";
const PUBLIC_KEY: &str = "83cf0f2896adee7eb8b5f01fcad3912212c437e0073e911fb90022d3e760183c\
                          8c4b450b6a0a6c3ac6a5776a2d1064510d1fec758c921cc22b0e17e63aaf4bcb\
                          5ed66304de9cf809bd274ca73bab4af5a6e9c76a4bc09e76eae8991ef5ece45a";
const GENESIS: i64 = 1_692_803_367;
const PERIOD: u64 = 3;
/// Time to fix the list of entrants before the round exists.
const MARGIN: i64 = 60;

/// The first round at or after the close and its margin. Rounding down would name one already public.
pub fn round_for(closes_at: Timestamp) -> u64 {
    let second = closes_at.as_second() + i64::from(closes_at.subsec_nanosecond() > 0);
    u64::try_from(second + MARGIN - GENESIS)
        .unwrap_or(0)
        .div_ceil(PERIOD)
        + 1
}

pub fn time_of(round: u64) -> Moment {
    Moment((GENESIS + ((round - 1) * PERIOD) as i64) * 1_000_000)
}

pub fn is_signature_of(round: u64, signature: &str) -> bool {
    let key = hex::decode(PUBLIC_KEY)
        .ok()
        .and_then(|key| G2PubkeyRfc::from_variable(&key).ok());
    let key = key.expect("the pinned key is valid");
    hex::decode(signature)
        .is_ok_and(|signature| key.verify(round, b"", &signature).unwrap_or(false))
}

/// A round's signature, checked. The relay is not trusted.
pub fn fetch(relay: &Url, round: u64) -> anyhow::Result<String> {
    #[derive(Deserialize)]
    struct Beacon {
        signature: String,
    }
    let url = format!(
        "{}/{CHAIN}/public/{round}",
        relay.as_str().trim_end_matches('/')
    );
    let mut reply = fetch::agent(Duration::from_secs(4)).get(url).call()?;
    let Beacon { signature } = serde_json::from_slice(&reply.body_mut().read_to_vec()?)?;
    ensure!(
        is_signature_of(round, &signature),
        "the relay's signature is not that of round {round}"
    );
    Ok(signature)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_is_never_public_within_a_minute_of_the_close() {
        let rounds =
            [0, 1, 3, 4].map(|after| round_for(Timestamp::from_second(GENESIS + after).unwrap()));
        assert_eq!(rounds, [21, 22, 22, 23]);
        assert_eq!(time_of(21).timestamp().as_second(), GENESIS + 60);
    }
}
