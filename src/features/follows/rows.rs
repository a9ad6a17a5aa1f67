//! A diner in a list, with how they stand to the viewer.

use super::{FANS, FOLLOWING};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Page;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::Reader;
use crate::store::index::sets::{Answers, MembersKey, Questions};

#[derive(Clone)]
pub struct Row {
    pub summary: DinerSummary,
    pub is_me: bool,
    pub is_followed: bool,
    pub follows_me: bool,
}

/// The two questions behind a page of rows, which can share a round trip with others.
pub struct Relationships(Option<(DinerId, MembersKey, MembersKey)>);

impl Relationships {
    pub fn ask(questions: &mut Questions, me: Option<DinerId>, ids: &[DinerId]) -> Self {
        Self(me.map(|me| (me, questions.among(FOLLOWING.of(me), ids), questions.among(FANS.of(me), ids))))
    }

    pub fn row(&self, answers: &Answers, summary: DinerSummary) -> Row {
        let Some((me, followed, fans)) = self.0 else {
            return Row { summary, is_me: false, is_followed: false, follows_me: false };
        };
        let (is_followed, follows_me) =
            (answers[followed].contains(&summary.id), answers[fans].contains(&summary.id));
        Row { is_me: summary.id == me, is_followed, follows_me, summary }
    }

    pub fn rows(&self, answers: &Answers, summaries: &Summaries, ids: &[DinerId]) -> Vec<Row> {
        summaries.in_order(ids).into_iter().map(|summary| self.row(answers, summary)).collect()
    }
}

pub fn load(db: &mut Reader, me: Option<DinerId>, ids: &[DinerId]) -> Result<Vec<Row>> {
    let mut questions = Questions::default();
    let relationships = Relationships::ask(&mut questions, me, ids);
    Ok(relationships.rows(&db.ask(&questions)?, &Summaries::load(db.sql, ids.iter().copied())?, ids))
}

pub fn load_page(db: &mut Reader, me: Option<DinerId>, page: &Page<DinerId>) -> Result<Page<Row>> {
    Ok(page.with(load(db, me, &page.items)?))
}
