//! The panel on a profile: first people close to that diner, and then my own suggestions.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::cache::Rankings;
use super::candidates;
use super::offers::{self, Offer};
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::paging::Cursor;
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, PRIVATE};
use crate::features::follows::rows::DinerRow;
use crate::features::follows::{FANS, FOLLOWING, lists};
use crate::store::Reader;
use crate::store::index::sets::{Answers, MembersKey, Questions};

const SHOWN: usize = 4;
/// Of each kind of candidate. Some of them will turn out not to be on offer.
const CONSIDERED: usize = 16;
/// Usually the first of these fill the panel.
const CHECKED_AT_ONCE: usize = 8;

/// The questions about whom a diner follows, which can share a round trip with others.
pub struct Nearby {
    me: DinerId,
    them: DinerSummary,
    /// `None` if they hide their lists, or are me.
    circle: Option<Circle>,
}

#[derive(Clone, Copy)]
struct Circle {
    not_followed_by_me: MembersKey,
    friends: MembersKey,
    private: MembersKey,
    my_fans: MembersKey,
}

struct Candidate {
    id: DinerId,
    /// A catalogue key.
    reason: &'static str,
    follows_me: bool,
}

impl Nearby {
    pub fn ask(questions: &mut Questions, me: DinerId, them: &Diner) -> Self {
        let theirs = FOLLOWING.of(them.id());
        let circle = (!them.hides_lists && them.id() != me).then(|| Circle {
            not_followed_by_me: questions.difference(theirs, FOLLOWING.of(me)),
            friends: questions.intersection(theirs, FANS.of(them.id())),
            private: questions.intersection(theirs, PRIVATE.only()),
            my_fans: questions.intersection(theirs, FANS.of(me)),
        });
        Self {
            me,
            them: them.summary.clone(),
            circle,
        }
    }

    pub fn finish(
        self,
        db: &mut Reader,
        answers: &Answers,
        rankings: &Rankings,
    ) -> Result<Vec<Offer>> {
        let mut panel = Vec::new();
        if let Some(circle) = self.circle {
            self.offer(db, &circle.candidates(answers), &mut panel)?;
            if panel.len() < SHOWN {
                let fans = self.newest_fans(db)?;
                self.offer(db, &fans, &mut panel)?;
            }
        }
        if panel.len() < SHOWN {
            self.fill(
                &mut panel,
                offers::ranked_now(db, rankings, self.me, 2 * SHOWN)?,
            );
        }
        Ok(panel)
    }

    fn newest_fans(&self, db: &mut Reader) -> Result<Vec<Candidate>> {
        let mut fans = lists::fans(db.sql, self.them.id, Cursor::default())?.items;
        fans.truncate(CONSIDERED);
        let mut questions = Questions::default();
        let (private, my_fans) = (
            questions.among(PRIVATE.only(), &fans),
            questions.among(FANS.of(self.me), &fans),
        );
        let answers = db.ask(&questions)?;
        fans.retain(|fan| !answers[private].contains(fan));
        let candidate = |id| Candidate {
            id,
            reason: "reason-follows-them",
            follows_me: answers[my_fans].contains(&id),
        };
        Ok(fans.into_iter().map(candidate).collect())
    }

    /// Fills the panel with those of `found` who may be offered.
    fn offer(&self, db: &mut Reader, found: &[Candidate], panel: &mut Vec<Offer>) -> Result<()> {
        for some in found.chunks(CHECKED_AT_ONCE) {
            let ids: Vec<_> = some.iter().map(|candidate| candidate.id).collect();
            let allowed = candidates::offerable(db, self.me, &ids)?;
            let offer = |candidate: &Candidate| {
                let summary = allowed.iter().find(|summary| summary.id == candidate.id)?;
                Some(Offer {
                    row: DinerRow {
                        follows_me: candidate.follows_me,
                        ..DinerRow::of_stranger(summary.clone())
                    },
                    reason: message(candidate.reason).with("name", &self.them.name),
                })
            };
            self.fill(panel, some.iter().filter_map(offer).collect());
            if panel.len() == SHOWN {
                break;
            }
        }
        Ok(())
    }

    /// The panel holds at most one person who already follows me: they have their own list.
    fn fill(&self, panel: &mut Vec<Offer>, more: Vec<Offer>) {
        for offer in more
            .into_iter()
            .filter(|offer| offer.row.summary.id != self.them.id)
        {
            let clashes = |shown: &Offer| {
                shown.row.summary.id == offer.row.summary.id
                    || shown.row.follows_me && offer.row.follows_me
            };
            if panel.len() < SHOWN && !panel.iter().any(clashes) {
                panel.push(offer);
            }
        }
    }
}

impl Circle {
    /// Their friends come first. To call someone with hidden lists a friend would show a line of those lists.
    fn candidates(self, answers: &Answers) -> Vec<Candidate> {
        let [friends, private] =
            [self.friends, self.private].map(|key| answers[key].iter().collect::<HashSet<_>>());
        let rank = |id: &DinerId| Reverse((friends.contains(id) && !private.contains(id), *id));
        let mut ranked: Vec<_> = answers[self.not_followed_by_me].iter().map(rank).collect();
        // They may follow thousands, and only the best need an order.
        if ranked.len() > CONSIDERED {
            ranked.select_nth_unstable(CONSIDERED);
            ranked.truncate(CONSIDERED);
        }
        ranked.sort_unstable();
        let candidate = |Reverse((is_friend, id))| Candidate {
            id,
            reason: if is_friend {
                "reason-their-friend"
            } else {
                "reason-they-follow"
            },
            follows_me: answers[self.my_fans].contains(&id),
        };
        ranked.into_iter().map(candidate).collect()
    }
}
