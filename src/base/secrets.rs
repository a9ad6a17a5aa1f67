//! Unguessable tokens, and the digest under which they are stored.

use rand::TryRng;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// `N` bytes from the operating system.
pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    rand::rngs::SysRng
        .try_fill_bytes(&mut bytes)
        .expect("the operating system has random bytes");
    bytes
}

/// 128 random bits, in hex.
pub fn token() -> String {
    hex::encode(random_bytes::<16>())
}

/// SHA-256, in lower-case hex.
pub fn sha(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The first 64 bits of SHA-256, for telling things apart without storing them.
pub fn short_digest(text: &str) -> i64 {
    let digest = Sha256::digest(text);
    i64::from_be_bytes(std::array::from_fn(|place| digest[place]))
}

/// A spelling of a token that is new each time: a random pad, and the token under it.
pub fn mask(token: &str) -> String {
    let (token, pad) = (hex::decode(token).unwrap_or_default(), random_bytes::<16>());
    hex::encode([&pad[..], &xor(&token, &pad)].concat())
}

/// A token that is not masked comes back as it is.
pub fn unmask(sent: &str) -> String {
    match hex::decode(sent) {
        Ok(bytes) if bytes.len() == 32 => hex::encode(xor(&bytes[..16], &bytes[16..])),
        _ => sent.to_owned(),
    }
}

fn xor(one: &[u8], other: &[u8]) -> Vec<u8> {
    one.iter()
        .zip(other)
        .map(|(one, other)| one ^ other)
        .collect()
}

/// Compares without letting the time taken say how much of a guess was right.
pub fn same(secret: &str, guess: &str) -> bool {
    secret.as_bytes().ct_eq(guess.as_bytes()).into()
}
