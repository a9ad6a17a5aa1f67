//! A lottery in a list, with its host and its entrants.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerGroup, DinerSummary, Summaries};
use crate::features::follows::FOLLOWING;
use crate::features::lotteries::rows::entries;
use crate::features::lotteries::{ENTRANTS, Lottery};
use crate::features::places::place;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};
use crate::store::{Reader, Sql};

pub struct Card {
    pub lottery: Lottery,
    pub host: Option<DinerSummary>,
    /// Its own photo, or else that of the place that hosts it.
    pub picture: Option<String>,
    pub entrants: u64,
    pub is_entered: bool,
    /// People whom the viewer follows that entered.
    pub group: Option<DinerGroup>,
}

/// The questions behind some cards, which can share a round trip with others.
pub struct Cards {
    asked: Vec<Asked>,
    viewer: Option<DinerId>,
}

struct Asked {
    lottery: Lottery,
    entrants: CountKey,
    me: Option<MembersKey>,
    followed: Option<MembersKey>,
}

impl Cards {
    pub fn ask(questions: &mut Questions, me: Option<DinerId>, lotteries: Vec<Lottery>) -> Self {
        let ask = |lottery: Lottery| {
            let set = ENTRANTS.of(lottery.id);
            let followed = me.map(|me| questions.intersection(FOLLOWING.of(me), set));
            Asked {
                lottery,
                entrants: questions.count(set),
                me: me.map(|me| questions.among(set, &[me])),
                followed,
            }
        };
        Self {
            asked: lotteries.into_iter().map(ask).collect(),
            viewer: me,
        }
    }

    pub fn finish(self, sql: &mut Sql, answers: &Answers) -> Result<Vec<Card>> {
        let members = |key: Option<MembersKey>| key.map_or(&[][..], |key| &answers[key]);
        let shown = |asked: &Asked| {
            DinerGroup::named(members(asked.followed)).chain([asked.lottery.plan.host])
        };
        let summaries = Summaries::load(sql, self.asked.iter().flat_map(shown))?;
        let archived: Vec<_> = self
            .asked
            .iter()
            .filter(|asked| asked.lottery.is_archived)
            .map(|asked| asked.lottery.id)
            .collect();
        let entered_long_ago = match self.viewer {
            Some(me) if !archived.is_empty() => entries::standing_among(sql, me, &archived)?,
            _ => Vec::new(),
        };
        let bare = self
            .asked
            .iter()
            .filter(|asked| asked.lottery.photo.is_none());
        let hosts = bare
            .filter_map(|asked| summaries.get(asked.lottery.plan.host))
            .filter(|host| host.is_place);
        let covers = place::covers(sql, &hosts.map(|host| host.id).collect::<Vec<_>>())?;
        let card = |asked: Asked| Card {
            picture: asked
                .lottery
                .photo
                .as_ref()
                .or(covers.get(&asked.lottery.plan.host))
                .cloned(),
            host: summaries.get(asked.lottery.plan.host),
            entrants: asked.lottery.entrants(answers[asked.entrants]),
            is_entered: !members(asked.me).is_empty()
                || entered_long_ago.contains(&asked.lottery.id),
            group: DinerGroup::new(members(asked.followed), &summaries),
            lottery: asked.lottery,
        };
        Ok(self.asked.into_iter().map(card).collect())
    }
}

pub fn load(db: &mut Reader, me: Option<DinerId>, lotteries: Vec<Lottery>) -> Result<Vec<Card>> {
    let mut questions = Questions::default();
    let cards = Cards::ask(&mut questions, me, lotteries);
    let answers = db.ask(&questions)?;
    cards.finish(db.sql, &answers)
}

pub fn load_one(db: &mut Reader, me: Option<DinerId>, lottery: Lottery) -> Result<Card> {
    Ok(load(db, me, vec![lottery])?.remove(0))
}
