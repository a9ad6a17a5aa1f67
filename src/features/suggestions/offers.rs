//! Suggestions as they are shown: filtered just now, each with a reason that is true just now.

use super::cache::{BasisKeys, Rankings};
use super::candidates::{self, Origin};
use super::reasons::Reasons;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::follows::FANS;
use crate::features::follows::known_fans::KnownFans;
use crate::features::follows::rows::Row;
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
pub fn ranked_now(
    db: &mut Reader,
    rankings: &Rankings,
    me: DinerId,
    count: usize,
) -> Result<Vec<Offer>> {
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
    chosen: Vec<(DinerSummary, Reasons)>,
    fans: MembersKey,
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
                db,
                me,
                &Vec::from_iter(window.iter().map(|candidate| candidate.id)),
            )?;
            for candidate in window
                .iter()
                .filter(|candidate| Some(candidate.id) != except)
            {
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
        let fans = questions.among(
            FANS.of(me),
            &Vec::from_iter(chosen.iter().map(|(summary, _)| summary.id)),
        );
        let known_fans = KnownFans::new(questions, me);
        let with_reasons = |(summary, origin): (DinerSummary, Origin)| {
            let reasons = Reasons::ask(questions, me, known_fans, summary.id, origin);
            (summary, reasons)
        };
        let chosen = chosen.into_iter().map(with_reasons).collect();
        Ok(Self {
            me,
            chosen,
            fans,
            basis: BasisKeys::ask(questions, me),
        })
    }

    /// The diners whose summaries [`Self::finish`] needs.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        self.chosen
            .iter()
            .flat_map(|(_, reasons)| reasons.named(answers))
            .collect()
    }

    pub fn finish(
        self,
        now: Moment,
        answers: &Answers,
        summaries: &Summaries,
        rankings: &Rankings,
    ) -> Panel {
        let mut offers = Vec::new();
        for (summary, reasons) in self.chosen {
            let follows_me = answers[self.fans].contains(&summary.id);
            let reason = if follows_me {
                message("mark-follows-you")
            } else {
                reasons.best(answers, summaries)
            };
            offers.push(Offer {
                row: Row {
                    follows_me,
                    ..Row::of_stranger(summary)
                },
                reason,
            });
        }
        Panel {
            offers,
            is_stale: !rankings.is_fresh(self.me, self.basis.read(answers, now)),
        }
    }
}
