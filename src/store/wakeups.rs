//! Lets a commit wake a thread of this process that waits by name. Other servers' threads notice at their next look.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

#[derive(Default)]
pub struct Wakeups {
    /// Kept until they are waited for, so that none is missed.
    due: Mutex<HashSet<String>>,
    changed: Condvar,
}

impl Wakeups {
    pub(super) fn wake(&self, names: HashSet<String>) {
        if !names.is_empty() {
            self.due
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .extend(names);
            self.changed.notify_all();
        }
    }

    /// Says whether it was woken.
    pub fn wait(&self, name: &str, longest: Duration) -> bool {
        let due = self.due.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self
            .changed
            .wait_timeout_while(due, longest, |due| !due.contains(name));
        let (mut due, _) = waited.unwrap_or_else(PoisonError::into_inner);
        due.remove(name)
    }
}
