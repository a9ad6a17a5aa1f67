//! The sets of hidden diners that Redis last found empty. It is a guess at the next answer, and never believed.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[derive(Default)]
pub struct EmptySets(Mutex<HashSet<&'static str>>);

impl EmptySets {
    pub fn has(&self, name: &str) -> bool {
        self.names().contains(name)
    }

    pub fn note(&self, name: &'static str, is_empty: bool) {
        if is_empty {
            self.names().insert(name);
        } else {
            self.names().remove(name);
        }
    }

    fn names(&self) -> MutexGuard<'_, HashSet<&'static str>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
