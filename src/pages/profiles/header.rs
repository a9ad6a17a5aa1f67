//! The top of a profile and of each of its lists.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::Diner;
use crate::features::accounts::summary::{DinerGroup, Summaries};
use crate::features::follows::known_fans::{KnownFans, KnownFansKey};
use crate::features::follows::lists::List;
use crate::features::follows::rows::{DinerRow, Relationships};
use crate::features::follows::{FANS, FOLLOWING};
use crate::features::places::{Place, place};
use crate::store::Reader;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};

pub struct Header {
    pub diner: Diner,
    pub row: DinerRow,
    pub place: Option<Place>,
    pub fans: u64,
    pub following: u64,
    /// What the viewer has in common with them, unless they hide it.
    pub shared: Option<Shared>,
}

pub struct Shared {
    pub common: usize,
    pub known_fans: usize,
    pub followed_by: Option<DinerGroup>,
}

impl Header {
    pub fn load(db: &mut Reader, me: Option<DinerId>, diner: Diner) -> Result<Self> {
        let mut questions = Questions::default();
        let asked = Asked::new(&mut questions, me, diner);
        let answers = db.ask(&questions)?;

        asked.finish(db, &answers, &mut Summaries::default())
    }

    pub fn shows_lists(&self) -> bool {
        self.row.is_me || !self.diner.hides_lists
    }

    pub fn preview_picture(&self) -> Option<String> {
        let cover = self.place.as_ref().and_then(|place| place.cover.clone());
        cover.or_else(|| self.row.summary.avatar.clone())
    }

    pub fn tabs(&self) -> impl Iterator<Item = List> {
        List::ALL
            .into_iter()
            .filter(|list| self.place.is_none() || matches!(list, List::Fans | List::KnownFans))
            .filter(|list| {
                self.shows_lists() && (self.shared.is_some() || !list.depends_on_viewer())
            })
    }
}

pub struct Asked {
    diner: Diner,
    relationships: Relationships,
    fans: CountKey,
    following: CountKey,
    shared: Option<(MembersKey, KnownFansKey)>,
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
                let common = questions.intersection(FOLLOWING.of(me), FOLLOWING.of(them));
                (
                    common,
                    KnownFans::new(questions, me).ask_about(questions, them),
                )
            }),
            diner,
        }
    }

    /// The diners whom the header shows, for a page that loads several parts' summaries at once.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        self.shared.map_or_else(Vec::new, |(_, known_fans)| {
            DinerGroup::named(&known_fans.read(answers)).collect()
        })
    }

    pub fn common<'a>(&self, answers: &'a Answers) -> &'a [DinerId] {
        self.shared.map_or(&[], |(common, _)| &answers[common])
    }

    pub fn finish(
        self,
        db: &mut Reader,
        answers: &Answers,
        summaries: &mut Summaries,
    ) -> Result<Header> {
        summaries.add(db, self.named(answers))?;
        let row = self
            .relationships
            .rows(db.sql, answers, vec![self.diner.summary.clone()])?
            .remove(0);
        let place = row
            .summary
            .is_place
            .then(|| place::get(db.sql, row.summary.id))
            .transpose()?;
        Ok(Header {
            place,
            fans: answers[self.fans],
            following: answers[self.following],
            shared: self.shared.map(|(common, known_fans)| {
                let known_fans = known_fans.read(answers);
                Shared {
                    common: answers[common].len(),
                    known_fans: known_fans.len(),
                    followed_by: DinerGroup::new(&known_fans, summaries),
                }
            }),
            diner: self.diner,
            row,
        })
    }
}
