//! Questions about sets of diners. Each is said once, and has a Redis answer and an SQL answer.

pub mod from_redis;
pub mod from_sql;

use std::fmt;
use std::ops::Index;

use crate::base::ids::{DinerId, LotteryId};

/// No answer includes a suspended or deleted diner, except about `Gone` and `Private` themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Set {
    /// Whom a diner follows: at most 10,000. As stored it keeps hidden diners, because hiding someone
    /// with a million fans must not touch a million sets; answers subtract `Gone`.
    Follow(DinerId),
    Fans(DinerId),
    Entrants(LotteryId),
    /// Suspended and deleted diners.
    Gone,
    /// Diners who hide their lists.
    Private,
}

impl Set {
    /// The set that a Redis key, less its prefix, names.
    pub fn parse(key: &str) -> Option<Self> {
        let (kind, id) = key.rsplit_once(':')?;
        match (kind, id) {
            ("follow", _) => Some(Self::Follow(DinerId(id.parse().ok()?))),
            ("fans", _) => Some(Self::Fans(DinerId(id.parse().ok()?))),
            ("luck:product", _) => Some(Self::Entrants(LotteryId(id.parse().ok()?))),
            ("potluck", "gone") => Some(Self::Gone),
            ("potluck", "private") => Some(Self::Private),
            _ => None,
        }
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Follow(diner) => write!(f, "follow:{diner}"),
            Self::Fans(diner) => write!(f, "fans:{diner}"),
            Self::Entrants(lottery) => write!(f, "luck:product:{lottery}"),
            Self::Gone => f.write_str("potluck:gone"),
            Self::Private => f.write_str("potluck:private"),
        }
    }
}

/// Intersections and differences start from someone's follows, which bounds their cost.
#[derive(Debug)]
enum Question {
    Count(Set),
    Among(Set, Vec<DinerId>),
    FollowedIn(DinerId, Set),
    FollowedNotIn(DinerId, Set),
    Sample(Set, usize),
}

/// A batch of questions. Each method gives the key to its answer in [`Answers`].
#[derive(Debug, Default)]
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

    /// SINTER: those whom `diner` follows that are in the set.
    pub fn followed_in(&mut self, diner: DinerId, set: Set) -> MembersKey {
        MembersKey(self.push(Question::FollowedIn(diner, set)))
    }

    /// SDIFF: those whom `diner` follows that are not in the set.
    pub fn followed_not_in(&mut self, diner: DinerId, set: Set) -> MembersKey {
        MembersKey(self.push(Question::FollowedNotIn(diner, set)))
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
        Self { count, members: Vec::new() }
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
