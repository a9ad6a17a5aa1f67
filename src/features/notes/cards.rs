//! A note as it is shown, with its author and its likes.

use jiff::SignedDuration;

use super::prose::{self, Prose};
use super::{LIKES, Note};
use crate::base::clock::days;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::paging::Page;
use crate::features::accounts::summary::{DinerGroup, DinerSummary, Summaries};
use crate::features::follows::FOLLOWING;
use crate::store::Reader;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};

/// A list shows this many characters of each note.
const SHOWN_IN_LISTS: usize = 280;
const LINES_IN_LISTS: usize = 8;
const SHOWN_AS_TITLE: usize = 60;

pub struct NoteCard {
    pub note: Note,
    pub author: DinerSummary,
    pub place: Option<DinerSummary>,
    pub likes: u64,
    pub is_liked: bool,
    /// People whom the viewer follows that like it.
    pub liked_by: Option<DinerGroup>,
    /// "3 h ago". `None` past a week, when the date says more.
    pub age: Option<Message>,
}

impl NoteCard {
    pub fn prose(&self, is_whole: bool) -> Prose<'_> {
        if is_whole {
            Prose::whole(&self.note.body)
        } else {
            Prose::start_of(&self.note.body, SHOWN_IN_LISTS, LINES_IN_LISTS)
        }
    }

    pub fn title(&self) -> String {
        prose::excerpt(&self.note.body, SHOWN_AS_TITLE)
    }
}

/// The questions behind some cards, which can share a round trip with others.
pub struct NoteCards(Vec<Asked>);

struct Asked {
    note: Note,
    likes: CountKey,
    me: Option<MembersKey>,
    followed: Option<MembersKey>,
}

fn members(answers: &Answers, key: Option<MembersKey>) -> &[DinerId] {
    key.map_or(&[], |key| &answers[key])
}

impl NoteCards {
    pub fn ask(questions: &mut Questions, me: Option<DinerId>, notes: Vec<Note>) -> Self {
        let ask = |note: Note| {
            let set = LIKES.of(note.id);
            Asked {
                note,
                likes: questions.count(set),
                me: me.map(|me| questions.among(set, &[me])),
                followed: me.map(|me| questions.intersection(FOLLOWING.of(me), set)),
            }
        };
        Self(notes.into_iter().map(ask).collect())
    }

    /// The diners whom the cards show, for a page that loads several parts' summaries at once.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        let named = |asked: &Asked| {
            DinerGroup::named(members(answers, asked.followed))
                .chain([asked.note.author_id])
                .chain(asked.note.place_id)
        };
        self.0.iter().flat_map(named).collect()
    }

    pub fn finish(
        self,
        db: &mut Reader,
        answers: &Answers,
        summaries: &mut Summaries,
    ) -> Result<Vec<NoteCard>> {
        summaries.add(db.sql, self.named(answers))?;
        let card = |Asked {
                        note,
                        likes,
                        me,
                        followed,
                    }| {
            Some(NoteCard {
                author: summaries.get(note.author_id)?,
                place: note
                    .place_id
                    .filter(|place| *place != note.author_id)
                    .and_then(|place| summaries.get(place)),
                likes: answers[likes],
                is_liked: !members(answers, me).is_empty(),
                liked_by: DinerGroup::new(members(answers, followed), summaries),
                age: age(db
                    .now
                    .timestamp()
                    .duration_since(note.created_at.timestamp())),
                note,
            })
        };
        Ok(self.0.into_iter().filter_map(card).collect())
    }
}

fn age(passed: SignedDuration) -> Option<Message> {
    match (passed.as_mins(), passed.as_hours()) {
        (..1, _) => Some(message("just-now")),
        (minutes, 0) => Some(message("minutes-ago").number(minutes)),
        (_, hours @ ..24) => Some(message("hours-ago").number(hours)),
        _ if passed < days(7) => Some(message("days-ago").number(passed.as_hours() / 24)),
        _ => None,
    }
}

pub fn load(db: &mut Reader, me: Option<DinerId>, notes: Vec<Note>) -> Result<Vec<NoteCard>> {
    let mut questions = Questions::default();
    let cards = NoteCards::ask(&mut questions, me, notes);
    let answers = db.ask(&questions)?;
    cards.finish(db, &answers, &mut Summaries::default())
}

pub fn load_page(
    db: &mut Reader,
    me: Option<DinerId>,
    mut page: Page<Note>,
) -> Result<Page<NoteCard>> {
    let notes = std::mem::take(&mut page.items);
    Ok(page.with(load(db, me, notes)?))
}
