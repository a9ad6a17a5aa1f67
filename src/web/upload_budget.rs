//! How many uploads a server takes on at once. The rest are refused before their bodies are read.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::refusal::FormRefusal;

/// In megabytes, as are the others. It bounds the temporary files, and the wait for the decoder.
const WHOLE: usize = 256;
const MOST_FOR_ONE_ACCOUNT: usize = 96;
/// Even a small picture takes a turn at the decoder.
const LEAST_CHARGE: usize = 4;

/// By account.
static CHARGED: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

/// One request's part of the budget, which is given back when it is dropped.
pub struct Share {
    account: String,
    megabytes: usize,
}

impl Share {
    pub fn take(account: String, bytes: usize) -> Result<Self, FormRefusal> {
        let megabytes = bytes
            .div_ceil(1 << 20)
            .clamp(LEAST_CHARGE, MOST_FOR_ONE_ACCOUNT);
        let mut charged = charged();
        let theirs = charged.get(&account).unwrap_or(&0) + megabytes;
        let everyones = charged.values().sum::<usize>() + megabytes;
        if theirs > MOST_FOR_ONE_ACCOUNT || everyones > WHOLE {
            return Err(FormRefusal::TooManyUploads);
        }
        charged.insert(account.clone(), theirs);
        Ok(Self { account, megabytes })
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let mut charged = charged();
        if let Some(theirs) = charged.get_mut(&self.account) {
            *theirs -= self.megabytes;
        }
        charged.retain(|_, theirs| *theirs > 0);
    }
}

fn charged() -> MutexGuard<'static, BTreeMap<String, usize>> {
    CHARGED.lock().unwrap_or_else(PoisonError::into_inner)
}
