//! Suggestions as they are shown: filtered just now, each with a reason that is true just now.

use super::cache::{BasisKeys, Rankings};
use super::candidates::{self, Origin};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::features::accounts::summary::{DinerGroup, DinerSummary, Summaries};
use crate::features::follows::rows::Row;
use crate::features::follows::{FANS, FOLLOWING};
use crate::store::Reader;
use crate::store::index::sets::{Answers, MembersKey, Questions};

pub struct Offer {
    pub row: Row,
    pub reason: Message,
}

pub struct Panel {
    pub offers: Vec<Offer>,
    /// The ranking is missing or old.
    pub is_stale: bool,
}

/// Ranks on the spot if nothing fresh is cached.
pub fn ranked_now(db: &mut Reader, rankings: &Rankings, me: DinerId, count: usize) -> Result<Vec<Offer>> {
    let mut attempt = || -> Result<Panel> {
        rankings.refresh_if_stale(db, me)?;
        let mut questions = Questions::default();
        let asked = Asked::new(db, &mut questions, rankings, me, count, None)?;
        let answers = db.ask(&questions)?;
        let summaries = Summaries::load(db.sql, asked.named(&answers))?;
        Ok(asked.finish(db.now, &answers, &summaries, rankings))
    };
    // Filtering can use a ranking up.
    let panel = attempt()?;
    Ok(if panel.is_stale { attempt()? } else { panel }.offers)
}

/// The questions behind a panel, which can share a round trip with others. It never ranks.
pub struct Asked {
    me: DinerId,
    chosen: Vec<(DinerSummary, Origin, MembersKey)>,
    fans: MembersKey,
    private: MembersKey,
    basis: BasisKeys,
}

impl Asked {
    pub fn new(
        db: &mut Reader,
        questions: &mut Questions,
        rankings: &Rankings,
        me: DinerId,
        count: usize,
        except: Option<DinerId>,
    ) -> Result<Self> {
        let (mut chosen, mut unfit) = (Vec::new(), Vec::new());
        for window in rankings.cached(me).unwrap_or_default().chunks(count + 1) {
            let summaries = candidates::offerable(
                db.sql,
                me,
                &Vec::from_iter(window.iter().map(|candidate| candidate.id)),
            )?;
            for candidate in window.iter().filter(|candidate| Some(candidate.id) != except) {
                match summaries.iter().find(|summary| summary.id == candidate.id) {
                    Some(summary) => chosen.push((summary.clone(), candidate.origin)),
                    None => unfit.push(candidate.id),
                }
            }
            if chosen.len() >= count {
                break;
            }
        }
        if !unfit.is_empty() {
            rankings.strike(me, &unfit, count);
        }
        chosen.truncate(count);
        let fans =
            questions.among(FANS.of(me), &Vec::from_iter(chosen.iter().map(|(summary, _)| summary.id)));
        let with_known_fans = |(summary, origin): (DinerSummary, Origin)| {
            let known_fans = questions.intersection(FOLLOWING.of(me), FANS.of(summary.id));
            (summary, origin, known_fans)
        };
        let chosen = chosen.into_iter().map(with_known_fans).collect();
        Ok(Self {
            me,
            chosen,
            fans,
            private: questions.intersection(FOLLOWING.of(me), PRIVATE.only()),
            basis: BasisKeys::ask(questions, me),
        })
    }

    /// The diners whose summaries [`Self::finish`] needs.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        self.known_fans(answers).iter().flat_map(|ids| DinerGroup::named(ids)).collect()
    }

    fn known_fans(&self, answers: &Answers) -> Vec<Vec<DinerId>> {
        let is_open = |id: &DinerId| !answers[self.private].contains(id);
        self.chosen
            .iter()
            .map(|(_, _, key)| answers[*key].iter().copied().filter(is_open).collect())
            .collect()
    }

    pub fn finish(self, now: Moment, answers: &Answers, summaries: &Summaries, rankings: &Rankings) -> Panel {
        let known_fans = self.known_fans(answers);
        let offer = |((summary, origin, _), known_fans): ((DinerSummary, Origin, _), Vec<DinerId>)| {
            let follows_me = answers[self.fans].contains(&summary.id);
            let reason = match (DinerGroup::new(&known_fans, summaries), origin) {
                _ if follows_me => message("mark-follows-you"),
                (Some(group), _) => group.fill(message("reason-followed-by")),
                (None, Origin::Graph) => message("reason-taste"),
                (None, Origin::Lottery) => message("reason-lottery"),
                (None, Origin::Popular) => message("reason-popular"),
                (None, Origin::Fan | Origin::Directory) => message("reason-directory"),
            };
            Offer { row: Row { summary, is_me: false, is_followed: false, follows_me }, reason }
        };
        let offers = self.chosen.into_iter().zip(known_fans).map(offer).collect();
        Panel { offers, is_stale: !rankings.is_fresh(self.me, self.basis.read(answers, now)) }
    }
}
