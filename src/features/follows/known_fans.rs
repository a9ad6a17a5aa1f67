//! People I follow who follow someone. Whoever hides their lists is left out: to name them would show a line of theirs.

use std::collections::HashSet;

use super::{FANS, FOLLOWING};
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::store::index::sets::{Answers, MembersKey, Questions};

/// The question about my followees that every [`Self::ask_about`] on a page shares.
#[derive(Clone, Copy)]
pub struct KnownFans {
    me: DinerId,
    private: MembersKey,
}

impl KnownFans {
    pub fn new(questions: &mut Questions, me: DinerId) -> Self {
        Self {
            me,
            private: questions.intersection(FOLLOWING.of(me), PRIVATE.only()),
        }
    }

    pub fn ask_about(self, questions: &mut Questions, them: DinerId) -> KnownFansKey {
        KnownFansKey {
            fans: questions.intersection(FOLLOWING.of(self.me), FANS.of(them)),
            private: self.private,
        }
    }
}

#[derive(Clone, Copy)]
pub struct KnownFansKey {
    fans: MembersKey,
    private: MembersKey,
}

impl KnownFansKey {
    pub fn read(self, answers: &Answers) -> Vec<DinerId> {
        let private: HashSet<&DinerId> = answers[self.private].iter().collect();
        answers[self.fans]
            .iter()
            .copied()
            .filter(|fan| !private.contains(fan))
            .collect()
    }
}
