//! Argon2 on memory that is used again. An allocator keeps what each thread frees, so a rush would leave gigabytes.

use std::sync::{Mutex, PoisonError};

use argon2::password_hash::{self, phc};
use argon2::{Algorithm, Argon2, Block, Params, Version};

use crate::base::secrets;

/// There are never more than the hashes that may run at once.
static SPARE_MEMORY: Mutex<Vec<Vec<Block>>> = Mutex::new(Vec::new());

pub fn hash(password: &str) -> password_hash::Result<String> {
    let (argon, salt) = (
        Argon2::default(),
        phc::Salt::new(&secrets::random_bytes::<16>())?,
    );
    let hash = phc::PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: argon.params().try_into()?,
        hash: Some(compute(&argon, password, &salt)?),
        salt: Some(salt),
    };
    Ok(hash.to_string())
}

pub fn verify(guess: &str, stored: &str) -> password_hash::Result<bool> {
    let stored = phc::PasswordHash::new(stored)?;
    let Some((salt, expected)) = stored.salt.as_ref().zip(stored.hash.as_ref()) else {
        return Ok(false);
    };
    let version = stored.version.map(Version::try_from).transpose()?;
    let argon = Argon2::new(
        stored.algorithm.as_str().try_into()?,
        version.unwrap_or_default(),
        Params::try_from(&stored)?,
    );
    // Outputs are compared in constant time.
    Ok(compute(&argon, guess, salt)? == *expected)
}

fn compute(argon: &Argon2, password: &str, salt: &[u8]) -> password_hash::Result<phc::Output> {
    let spares = || SPARE_MEMORY.lock().unwrap_or_else(PoisonError::into_inner);
    let mut memory = spares().pop().unwrap_or_default();
    memory.resize(
        argon.params().block_count().max(memory.len()),
        Block::default(),
    );
    let mut output = vec![
        0;
        argon
            .params()
            .output_len()
            .unwrap_or(Params::DEFAULT_OUTPUT_LEN)
    ];
    let outcome =
        argon.hash_password_into_with_memory(password.as_bytes(), salt, &mut output, &mut memory);
    // An imported hash may have needed far more.
    if memory.len() <= Params::DEFAULT.block_count() {
        spares().push(memory);
    }
    outcome?;
    Ok(phc::Output::new(&output)?)
}

#[cfg(test)]
mod tests {
    use argon2::{PasswordHasher, PasswordVerifier};

    use super::*;

    #[test]
    fn it_agrees_with_the_crates_own_hashing_both_ways() {
        let ours = phc::PasswordHash::new(&hash("soup").unwrap()).unwrap();
        assert!(Argon2::default().verify_password(b"soup", &ours).is_ok());
        for (algorithm, kilobytes) in [(Algorithm::Argon2i, 64), (Algorithm::Argon2id, 20_000)] {
            let other = Argon2::new(
                algorithm,
                Version::V0x10,
                Params::new(kilobytes, 1, 2, Some(16)).unwrap(),
            );
            let theirs = other.hash_password(b"soup").unwrap().to_string();
            assert_eq!(
                ["soup", "stew"].map(|guess| verify(guess, &theirs).unwrap()),
                [true, false]
            );
        }
    }
}
