//! Passwords: Argon2id, and the bcrypt hashes that imported diners bring with them.

mod argon;
mod stored;

pub use self::stored::{hash_of, set, store_hash};

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use anyhow::anyhow;
use argon2::Params;
use argon2::password_hash::phc;
use unicode_normalization::UnicodeNormalization;

use crate::base::error::Result;
use crate::base::gate::FairGate;
use crate::base::i18n::{Message, message};

const MIN_LENGTH: usize = 10;
const MAX_LENGTH: usize = 256;
/// Each step doubles the work: 15 takes seconds, and 31 takes days.
const BCRYPT_COSTS: RangeInclusive<u32> = 4..=15;
/// Above the defaults of Django and PHP.
const MOST_ARGON2_KILOBYTES: u32 = 128 * 1024;
const MOST_ARGON2_PASSES: u32 = 16;

/// Each hash takes a core and 19 MB. The queue holds a full restaurant signing up at once.
static HASHING: LazyLock<FairGate> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    FairGate::new(cores.min(4), 4096)
});

/// A new password that is long enough. It has no `Debug`, so it cannot reach a log.
pub struct Password(String);

#[derive(Clone, PartialEq)]
pub struct Hash(pub(super) String);

impl Password {
    pub fn new(text: &str) -> Result<Self, Message> {
        match text.chars().count() {
            ..MIN_LENGTH => Err(message("problem-password-short").number(MIN_LENGTH)),
            MIN_LENGTH..=MAX_LENGTH => Ok(Self(normalised(text))),
            _ => Err(message("problem-too-long").number(MAX_LENGTH)),
        }
    }

    pub async fn hash(self) -> Result<Hash> {
        HASHING
            .run("new passwords", move || self.hash_blocking())
            .await?
    }

    pub fn hash_blocking(&self) -> Result<Hash> {
        Ok(Hash(
            argon::hash(&self.0).map_err(|error| anyhow!("{error}"))?,
        ))
    }
}

impl Hash {
    /// Another site's hash, if it is of a kind that can be checked, and at a cost that anyone may be allowed to cause.
    pub fn imported(text: &str) -> Option<Self> {
        // Spring Security names the scheme in front.
        let text = text
            .strip_prefix("{bcrypt}")
            .or(text.strip_prefix("{argon2}"))
            .unwrap_or(text);
        let is_affordable = if text.starts_with("$argon2") {
            let hash = phc::PasswordHash::new(text)
                .ok()
                .filter(|hash| hash.hash.is_some());
            hash.and_then(|hash| Params::try_from(&hash).ok())
                .is_some_and(|cost| {
                    cost.m_cost() <= MOST_ARGON2_KILOBYTES && cost.t_cost() <= MOST_ARGON2_PASSES
                })
        } else {
            text.parse::<bcrypt::HashParts>()
                .is_ok_and(|hash| BCRYPT_COSTS.contains(&hash.get_cost()))
        };
        (text.len() <= 255 && is_affordable).then(|| Self(text.to_owned()))
    }

    fn matches(&self, guess: &str) -> bool {
        if self.0.starts_with("$argon2") {
            argon::verify(guess, &self.0).unwrap_or(false)
        } else {
            bcrypt::verify(guess, &self.0).unwrap_or(false)
        }
    }

    fn is_current(&self) -> bool {
        let (memory, passes, lanes) = (
            Params::DEFAULT_M_COST,
            Params::DEFAULT_T_COST,
            Params::DEFAULT_P_COST,
        );
        self.0
            .starts_with(&format!("$argon2id$v=19$m={memory},t={passes},p={lanes}$"))
    }
}

/// If the guess is right, gives the hash to keep: the same one, or a fresh one in place of an older kind.
pub async fn check(stored: Option<Hash>, guess: String) -> Result<Option<Hash>> {
    HASHING
        .run("known diners", move || check_blocking(stored, &guess))
        .await?
}

/// As [`check`], against several hashes in one turn. A sender's many guesses delay only each other.
pub async fn check_each(
    sender: &str,
    stored: Vec<Option<Hash>>,
    guess: String,
) -> Result<Vec<Option<Hash>>> {
    HASHING
        .run(sender, move || {
            stored
                .into_iter()
                .map(|hash| check_blocking(hash, &guess))
                .collect()
        })
        .await?
}

fn check_blocking(stored: Option<Hash>, guess: &str) -> Result<Option<Hash>> {
    let password = Password(normalised(guess));
    // An imported or older hash may be of the password exactly as it was typed.
    let mut spellings = vec![password.0.clone(), guess.to_owned()];
    spellings.dedup();
    for spelling in spellings {
        match &stored {
            Some(hash) if !hash.matches(&spelling) => {}
            Some(hash) if hash.is_current() && spelling == password.0 => return Ok(stored),
            Some(_) => return password.hash_blocking().map(Some),
            // Takes as long as a wrong guess, so the time does not tell which accounts have a password.
            None => drop(password.hash_blocking()?),
        }
    }
    Ok(None)
}

/// Keyboards differ in how they spell "é" or a full-width letter. Punctuation is left alone: it adds strength.
fn normalised(password: &str) -> String {
    password.nfkc().collect()
}
