//! A diner in a list, with how they stand to the viewer.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Page;
use crate::features::accounts::summary::{Face, Faces};
use crate::store::Reader;
use crate::store::index::sets::{Answers, MembersKey, Questions, Set};

#[derive(Clone)]
pub struct Row {
    pub face: Face,
    pub is_me: bool,
    pub is_followed: bool,
    pub follows_me: bool,
}

/// The two questions behind a page of rows, which can share a round trip with others.
pub struct Ties(Option<(DinerId, MembersKey, MembersKey)>);

impl Ties {
    pub fn ask(questions: &mut Questions, me: Option<DinerId>, ids: &[DinerId]) -> Self {
        Self(me.map(|me| (me, questions.among(Set::Follow(me), ids), questions.among(Set::Fans(me), ids))))
    }

    pub fn row(&self, answers: &Answers, face: Face) -> Row {
        let Some((me, followed, fans)) = self.0 else {
            return Row { face, is_me: false, is_followed: false, follows_me: false };
        };
        let (is_followed, follows_me) =
            (answers[followed].contains(&face.id), answers[fans].contains(&face.id));
        Row { is_me: face.id == me, is_followed, follows_me, face }
    }

    pub fn rows(&self, answers: &Answers, faces: &Faces, ids: &[DinerId]) -> Vec<Row> {
        faces.in_order(ids).into_iter().map(|face| self.row(answers, face)).collect()
    }
}

pub fn load(db: &mut Reader, me: Option<DinerId>, ids: &[DinerId]) -> Result<Vec<Row>> {
    let mut questions = Questions::default();
    let ties = Ties::ask(&mut questions, me, ids);
    Ok(ties.rows(&db.ask(&questions)?, &Faces::load(db.sql, ids.iter().copied())?, ids))
}

pub fn load_page(db: &mut Reader, me: Option<DinerId>, page: &Page<DinerId>) -> Result<Page<Row>> {
    Ok(page.with(load(db, me, &page.items)?))
}
