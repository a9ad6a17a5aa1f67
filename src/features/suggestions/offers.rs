//! Suggestions as they are shown: filtered just now, each with a reason that is true just now.

use super::cache::Rankings;
use super::candidates;
use super::origin::Origin;
use super::reasons::Reasons;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::arrivals::friends::Company;
use crate::features::follows::FANS;
use crate::features::follows::known_fans::KnownFans;
use crate::features::follows::rows::DinerRow;
use crate::store::Reader;
use crate::store::index::sets::Questions;

pub struct Offer {
    pub row: DinerRow,
    pub reason: Message,
}

/// Ranks on the spot if nothing fresh is cached.
pub fn ranked_now(
    db: &mut Reader,
    rankings: &Rankings,
    me: DinerId,
    count: usize,
) -> Result<Vec<Offer>> {
    rankings.refresh_if_stale(db, me)?;
    let mut chosen = choose(db, rankings, me, count)?;
    // Filtering can use a ranking up.
    if rankings.is_used_up(me) {
        rankings.refresh_if_stale(db, me)?;
        chosen = choose(db, rankings, me, count)?;
    }
    with_reasons(db, me, chosen)
}

/// The best candidates who may be offered right now.
fn choose(
    db: &mut Reader,
    rankings: &Rankings,
    me: DinerId,
    count: usize,
) -> Result<Vec<(DinerSummary, Origin)>> {
    let (mut chosen, mut unfit) = (Vec::new(), Vec::new());
    for window in rankings.cached(me).unwrap_or_default().chunks(count + 1) {
        let summaries = candidates::offerable(
            db,
            me,
            &window
                .iter()
                .map(|candidate| candidate.id)
                .collect::<Vec<_>>(),
        )?;
        for candidate in window {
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
    Ok(chosen)
}

fn with_reasons(
    db: &mut Reader,
    me: DinerId,
    chosen: Vec<(DinerSummary, Origin)>,
) -> Result<Vec<Offer>> {
    let mut questions = Questions::default();
    let fans = questions.among(
        FANS.of(me),
        &chosen
            .iter()
            .map(|(summary, _)| summary.id)
            .collect::<Vec<_>>(),
    );
    let known_fans = KnownFans::new(&mut questions, me);
    let ask = |(summary, origin): (DinerSummary, Origin)| {
        (
            Reasons::ask(&mut questions, me, known_fans, summary.id, origin),
            summary,
            origin,
        )
    };
    let asked: Vec<_> = chosen.into_iter().map(ask).collect();
    let answers = db.ask(&questions)?;
    let mut summaries = Summaries::recall(
        db,
        asked
            .iter()
            .flat_map(|(reasons, ..)| reasons.named(&answers)),
    )?;
    let offer = |(reasons, summary, origin): (Reasons, DinerSummary, Origin)| {
        let follows_me = answers[fans].contains(&summary.id);
        let reason = match origin {
            Origin::BroughtMe => message("reason-brought-me"),
            Origin::BroughtByMe => message("news-friend-joined"),
            _ if follows_me => message("mark-follows-you"),
            _ => reasons.best(db, &answers, &mut summaries)?,
        };
        Ok(Offer {
            row: DinerRow {
                follows_me,
                ..DinerRow::of_stranger(summary)
            },
            reason,
        })
    };
    asked.into_iter().map(offer).collect()
}

/// Whoever brought a newcomer, if they may be suggested to her.
pub fn inviter_of(db: &mut Reader, me: DinerId) -> Result<Option<DinerSummary>> {
    let inviter = Company::of(db.sql, me)?.inviter;
    Ok(candidates::offerable(db, me, inviter.as_slice())?.pop())
}
