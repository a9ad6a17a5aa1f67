//! Why someone is suggested. Each reason is checked against the sets as it is shown.

use super::origin::Origin;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::features::accounts::summary::{DinerGroup, Summaries};
use crate::features::follows::FANS;
use crate::features::follows::known_fans::{KnownFans, KnownFansKey};
use crate::features::lotteries::ENTRANTS;
use crate::store::Reader;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};

/// Fewer fans than this is not "popular".
const POPULAR_FROM: u64 = 5;

/// The questions about one candidate.
pub struct Reasons {
    known_fans: KnownFansKey,
    fan_count: CountKey,
    evidence: Evidence,
}

enum Evidence {
    Peers {
        still_following: MembersKey,
        private: MembersKey,
    },
    Lottery {
        still_entered: MembersKey,
    },
    None,
}

impl Reasons {
    pub fn ask(
        questions: &mut Questions,
        me: DinerId,
        known_fans: KnownFans,
        them: DinerId,
        origin: Origin,
    ) -> Self {
        let evidence = match origin {
            Origin::Peers(peers) => Evidence::Peers {
                still_following: questions.among(FANS.of(them), &peers),
                private: questions.among(PRIVATE.only(), &peers),
            },
            Origin::Lottery(id) => Evidence::Lottery {
                still_entered: questions.among(ENTRANTS.of(id), &[me, them]),
            },
            Origin::BroughtMe | Origin::BroughtByMe | Origin::Other => Evidence::None,
        };
        Self {
            known_fans: known_fans.ask_about(questions, them),
            fan_count: questions.count(FANS.of(them)),
            evidence,
        }
    }

    /// The diners whom the reason may name, for loading several reasons' summaries at once.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        DinerGroup::named(&self.known_fans.read(answers)).collect()
    }

    pub fn best(
        &self,
        db: &mut Reader,
        answers: &Answers,
        summaries: &mut Summaries,
    ) -> Result<Message> {
        summaries.add(db, self.named(answers))?;
        if let Some(group) = DinerGroup::new(&self.known_fans.read(answers), summaries) {
            return Ok(group.fill(message("reason-followed-by")));
        }
        Ok(message(match self.evidence {
            Evidence::Peers {
                still_following,
                private,
            } if answers[still_following].len() == 2 && answers[private].is_empty() => {
                "reason-taste"
            }
            Evidence::Lottery { still_entered } if answers[still_entered].len() == 2 => {
                "reason-lottery"
            }
            _ if answers[self.fan_count] >= POPULAR_FROM => "reason-popular",
            _ => "reason-directory",
        }))
    }
}
