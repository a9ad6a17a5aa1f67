//! A diner in a list, with how they stand to the viewer.

use super::{FANS, FOLLOWING, blocks, waiting};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Page;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::index::sets::{Answers, MembersKey, Questions};
use crate::store::{Reader, Sql};

#[derive(Clone)]
pub struct DinerRow {
    pub summary: DinerSummary,
    pub is_me: bool,
    pub is_followed: bool,
    pub follows_me: bool,
    /// The viewer waits for their approval.
    pub is_requested: bool,
    /// By the viewer.
    pub is_blocked: bool,
}

impl DinerRow {
    pub fn of_stranger(summary: DinerSummary) -> Self {
        Self {
            summary,
            is_me: false,
            is_followed: false,
            follows_me: false,
            is_requested: false,
            is_blocked: false,
        }
    }

    /// A block and a follow never stand together.
    fn may_be_blocked(&self) -> bool {
        !(self.is_me || self.is_followed || self.follows_me)
    }
}

/// The questions behind a page of rows, which can share a round trip with others. A guest has none.
pub struct Relationships(Option<Asked>);

struct Asked {
    me: DinerId,
    followed: MembersKey,
    fans: MembersKey,
}

impl Relationships {
    pub fn ask(questions: &mut Questions, me: Option<DinerId>, ids: &[DinerId]) -> Self {
        Self(me.map(|me| Asked {
            me,
            followed: questions.among(FOLLOWING.of(me), ids),
            fans: questions.among(FANS.of(me), ids),
        }))
    }

    pub fn rows(
        &self,
        sql: &mut Sql,
        answers: &Answers,
        summaries: Vec<DinerSummary>,
    ) -> Result<Vec<DinerRow>> {
        let mut rows: Vec<DinerRow> = summaries.into_iter().map(DinerRow::of_stranger).collect();
        let Some(asked) = &self.0 else {
            return Ok(rows);
        };
        for row in &mut rows {
            row.is_me = row.summary.id == asked.me;
            row.is_followed = answers[asked.followed].contains(&row.summary.id);
            row.follows_me = answers[asked.fans].contains(&row.summary.id);
        }
        let guarded = rows
            .iter()
            .filter(|row| row.summary.approves_fans && !row.is_followed && !row.is_me);
        let requested = waiting::asked_among(
            sql,
            asked.me,
            &guarded.map(|row| row.summary.id).collect::<Vec<_>>(),
        )?;
        for row in &mut rows {
            row.is_requested = requested.contains(&row.summary.id);
        }
        let strangers: Vec<DinerId> = rows
            .iter()
            .filter(|row| row.may_be_blocked())
            .map(|row| row.summary.id)
            .collect();
        if !strangers.is_empty() {
            let blocked = blocks::blocked_among(sql, asked.me, &strangers)?;
            for row in &mut rows {
                row.is_blocked = blocked.contains(&row.summary.id);
            }
        }
        Ok(rows)
    }
}

pub fn load(db: &mut Reader, me: Option<DinerId>, ids: &[DinerId]) -> Result<Vec<DinerRow>> {
    let mut questions = Questions::default();
    let relationships = Relationships::ask(&mut questions, me, ids);
    let answers = db.ask(&questions)?;
    let summaries = Summaries::recall(db, ids.iter().copied())?;
    relationships.rows(db.sql, &answers, summaries.in_order(ids))
}

pub fn load_page(
    db: &mut Reader,
    me: Option<DinerId>,
    page: &Page<DinerId>,
) -> Result<Page<DinerRow>> {
    Ok(page.with(load(db, me, &page.items)?))
}
