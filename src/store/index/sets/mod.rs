//! Questions about sets of diners. Each is said once, and has a Redis answer and an SQL answer.

pub mod family;
pub mod from_redis;
pub mod from_sql;

use std::ops::Index;

use crate::base::ids::DinerId;

pub use self::family::{Family, Set};

enum Question {
    Count(Set),
    Among(Set, Vec<DinerId>),
    Intersection(Set, Set),
    Difference(Set, Set),
    Sample(Set, usize),
}

/// A batch of questions. Each method gives the key to its answer in [`Answers`].
#[derive(Default)]
pub struct Questions(Vec<Question>);

#[derive(Clone, Copy)]
pub struct CountKey(usize);

#[derive(Clone, Copy)]
pub struct MembersKey(usize);

impl Questions {
    /// SCARD.
    pub fn count(&mut self, set: Set) -> CountKey {
        CountKey(self.push(Question::Count(set)))
    }

    /// SISMEMBER, or SMISMEMBER for several: which of `ids` are in the set.
    pub fn among(&mut self, set: Set, ids: &[DinerId]) -> MembersKey {
        MembersKey(self.push(Question::Among(set, ids.to_vec())))
    }

    /// SINTER. The cost is that of `small`, which must have a bounded size, as someone's follows have.
    pub fn intersection(&mut self, small: Set, other: Set) -> MembersKey {
        MembersKey(self.push(Question::Intersection(small, other)))
    }

    /// SDIFF: the members of `small` that are not in `other`.
    pub fn difference(&mut self, small: Set, other: Set) -> MembersKey {
        MembersKey(self.push(Question::Difference(small, other)))
    }

    /// SRANDMEMBER: up to `size` members. It is neither fair nor checkable, so it never picks a real winner.
    pub fn sample(&mut self, set: Set, size: usize) -> MembersKey {
        MembersKey(self.push(Question::Sample(set, size)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn push(&mut self, question: Question) -> usize {
        self.0.push(question);
        self.0.len() - 1
    }
}

#[derive(Debug, Default)]
struct Answer {
    count: u64,
    members: Vec<DinerId>,
}

impl Answer {
    fn count(count: u64) -> Self {
        Self {
            count,
            members: Vec::new(),
        }
    }

    fn members(members: Vec<DinerId>) -> Self {
        Self { count: 0, members }
    }
}

#[derive(Debug, Default)]
pub struct Answers(Vec<Answer>);

impl Index<CountKey> for Answers {
    type Output = u64;

    fn index(&self, key: CountKey) -> &u64 {
        &self.0[key.0].count
    }
}

impl Index<MembersKey> for Answers {
    type Output = Vec<DinerId>;

    fn index(&self, key: MembersKey) -> &Vec<DinerId> {
        &self.0[key.0].members
    }
}
