//! Suggestions as they are shown: filtered just now, each with a reason that is true just now.

use super::cache::{BasisKeys, Rankings};
use super::candidates::{self, Origin};
use crate::error::Result;
use crate::face::{Company, Face, Faces};
use crate::follows::rows::Row;
use crate::i18n::{Message, message};
use crate::ids::DinerId;
use crate::store::Reader;
use crate::store::sets::{Answers, MembersKey, Questions, Set};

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
    let mut attempt = || {
        rankings.refresh_if_stale(db, me)?;
        let mut questions = Questions::default();
        let asked = Asked::new(db, &mut questions, rankings, me, count, None)?;
        let answers = db.ask(&questions)?;
        asked.finish(db, &answers, rankings)
    };
    // Filtering can use a ranking up.
    let panel = attempt()?;
    Ok(if panel.is_stale { attempt()? } else { panel }.offers)
}

/// The questions behind a panel, which can share a round trip with others. It never ranks.
pub struct Asked {
    me: DinerId,
    chosen: Vec<(Face, Origin, MembersKey)>,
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
            let faces = candidates::offerable(
                db.sql,
                me,
                &Vec::from_iter(window.iter().map(|candidate| candidate.id)),
            )?;
            for candidate in window.iter().filter(|candidate| Some(candidate.id) != except) {
                match faces.iter().find(|face| face.id == candidate.id) {
                    Some(face) => chosen.push((face.clone(), candidate.origin)),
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
        let fans = questions.among(Set::Fans(me), &Vec::from_iter(chosen.iter().map(|(face, _)| face.id)));
        let with_known_fans = |(face, origin): (Face, Origin)| {
            let known_fans = questions.followed_in(me, Set::Fans(face.id));
            (face, origin, known_fans)
        };
        let chosen = chosen.into_iter().map(with_known_fans).collect();
        Ok(Self {
            me,
            chosen,
            fans,
            private: questions.followed_in(me, Set::Private),
            basis: BasisKeys::ask(questions, me),
        })
    }

    pub fn finish(self, db: &mut Reader, answers: &Answers, rankings: &Rankings) -> Result<Panel> {
        let open = |key: MembersKey| {
            Vec::from_iter(answers[key].iter().copied().filter(|id| !answers[self.private].contains(id)))
        };
        let known_fans: Vec<Vec<DinerId>> = self.chosen.iter().map(|(_, _, key)| open(*key)).collect();
        let faces = Faces::load(db.sql, known_fans.iter().flat_map(|ids| Company::named(ids)))?;
        let offer = |((face, origin, _), known_fans): ((Face, Origin, _), Vec<DinerId>)| {
            let follows_me = answers[self.fans].contains(&face.id);
            let reason = match (Company::new(&known_fans, &faces), origin) {
                _ if follows_me => message("mark-follows-you"),
                (Some(company), _) => company.fill(message("reason-followed-by")),
                (None, Origin::Graph) => message("reason-taste"),
                (None, Origin::Lottery) => message("reason-lottery"),
                (None, Origin::Popular) => message("reason-popular"),
                (None, Origin::Fan | Origin::Directory) => message("reason-directory"),
            };
            Offer { row: Row { face, is_me: false, is_followed: false, follows_me }, reason }
        };
        let offers = self.chosen.into_iter().zip(known_fans).map(offer).collect();
        Ok(Panel { offers, is_stale: !rankings.is_fresh(self.me, self.basis.read(answers, db.now)) })
    }
}
