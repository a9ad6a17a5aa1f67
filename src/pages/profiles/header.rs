//! The top of a profile and of each of its lists.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::Diner;
use crate::features::accounts::summary::{DinerGroup, Summaries};
use crate::features::follows::lists::List;
use crate::features::follows::rows::{Relationships, Row};
use crate::features::follows::{FANS, FOLLOWING, blocks};
use crate::store::Sql;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};

pub struct Header {
    pub diner: Diner,
    pub row: Row,
    pub fans: u64,
    pub following: u64,
    pub is_blocked: bool,
    /// What the viewer has in common with them, unless they hide it.
    pub shared: Option<Shared>,
}

pub struct Shared {
    pub common: usize,
    pub known_fans: usize,
    pub followed_by: Option<DinerGroup>,
}

impl Header {
    pub fn shows_lists(&self) -> bool {
        self.row.is_me || !self.diner.hides_lists
    }

    pub fn tabs(&self) -> impl Iterator<Item = List> {
        List::ALL
            .into_iter()
            .filter(|list| self.shows_lists() && (self.shared.is_some() || !list.depends_on_viewer()))
    }
}

pub struct Asked {
    diner: Diner,
    me: Option<DinerId>,
    relationships: Relationships,
    fans: CountKey,
    following: CountKey,
    shared: Option<(MembersKey, MembersKey)>,
}

impl Asked {
    pub fn new(questions: &mut Questions, me: Option<DinerId>, diner: Diner) -> Self {
        let them = diner.id();
        let shared = me.filter(|me| *me != them && !diner.hides_lists);
        Self {
            relationships: Relationships::ask(questions, me, &[them]),
            fans: questions.count(FANS.of(them)),
            following: questions.count(FOLLOWING.of(them)),
            shared: shared.map(|me| {
                (
                    questions.intersection(FOLLOWING.of(me), FOLLOWING.of(them)),
                    questions.intersection(FOLLOWING.of(me), FANS.of(them)),
                )
            }),
            me,
            diner,
        }
    }

    /// The diners whose summaries [`Self::finish`] needs.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        self.shared.iter().flat_map(|(_, known_fans)| DinerGroup::named(&answers[*known_fans])).collect()
    }

    pub fn common<'a>(&self, answers: &'a Answers) -> &'a [DinerId] {
        self.shared.map_or(&[], |(common, _)| &answers[common])
    }

    pub fn finish(self, sql: &mut Sql, answers: &Answers, summaries: &Summaries) -> Result<Header> {
        let row = self.relationships.row(answers, self.diner.summary.clone());
        // A block and a follow never stand together.
        let stranger = self.me.filter(|_| !(row.is_me || row.is_followed || row.follows_me));
        Ok(Header {
            is_blocked: stranger
                .map(|me| blocks::has_blocked(sql, me, row.summary.id))
                .transpose()?
                .unwrap_or(false),
            fans: answers[self.fans],
            following: answers[self.following],
            shared: self.shared.map(|(common, known_fans)| Shared {
                common: answers[common].len(),
                known_fans: answers[known_fans].len(),
                followed_by: DinerGroup::new(&answers[known_fans], summaries),
            }),
            diner: self.diner,
            row,
        })
    }
}
