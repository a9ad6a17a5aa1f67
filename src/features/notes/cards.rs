//! A note as it is shown, with its author and its likes.

use std::collections::HashMap;
use std::sync::Arc;

use super::access::Onlooker;
use super::prose::{self, Prose};
use super::replies::{Reply, endings};
use super::{LIKES, Note};
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::{Page, RowIds};
use crate::features::accounts::summary::{DinerGroup, DinerSummary, Summaries};
use crate::features::follows::FOLLOWING;
use crate::store::Reader;
use crate::store::index::sets::{Answers, CountKey, MembersKey, Questions};

/// A list shows this many characters of each note.
const SHOWN_IN_LISTS: usize = 280;
const LINES_IN_LISTS: usize = 8;
const REPLIES_IN_LISTS: usize = endings::LENGTH - 1;
const SHOWN_OF_A_REPLY: usize = 70;
const SHOWN_AS_TITLE: usize = 60;

pub struct NoteCard {
    pub note: Note,
    pub author: Arc<DinerSummary>,
    pub place: Option<Arc<DinerSummary>>,
    pub likes: u64,
    pub is_liked: bool,
    /// People whom the viewer follows that like it.
    pub liked_by: Option<DinerGroup>,
    pub age: Option<Message>,
    /// The last few, the oldest first.
    pub replies: Vec<ReplyCard>,
    pub has_earlier_replies: bool,
}

pub struct ReplyCard {
    pub reply: Reply,
    pub writer: Arc<DinerSummary>,
    pub age: Option<Message>,
}

impl ReplyCard {
    pub fn new(reply: Reply, summaries: &Summaries, now: Moment) -> Option<Self> {
        Some(Self {
            writer: summaries.share(reply.writer_id)?,
            age: age(reply.created_at, now),
            reply,
        })
    }

    pub fn prose(&self, is_whole: bool) -> Prose<'_> {
        if is_whole {
            Prose::whole(&self.reply.body)
        } else {
            Prose::start_of(&self.reply.body, SHOWN_OF_A_REPLY, 2)
        }
    }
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
pub struct NoteCards {
    asked: Vec<Asked>,
    reader: Onlooker,
    shows_replies: bool,
}

struct Asked {
    note: Note,
    likes: Option<CountKey>,
    me: Option<MembersKey>,
    followed: Option<MembersKey>,
}

fn members(answers: &Answers, key: Option<MembersKey>) -> &[DinerId] {
    key.map_or(&[], |key| &answers[key])
}

impl NoteCards {
    pub fn ask(questions: &mut Questions, reader: Onlooker, notes: Vec<Note>) -> Self {
        let me = reader.id();
        let ask = |note: Note| {
            if !note.may_have_likes {
                return Asked {
                    note,
                    likes: None,
                    me: None,
                    followed: None,
                };
            }
            let set = LIKES.of(note.id);
            Asked {
                note,
                likes: Some(questions.count(set)),
                me: me.map(|me| questions.among(set, &[me])),
                followed: me.map(|me| questions.intersection(FOLLOWING.of(me), set)),
            }
        };
        Self {
            asked: notes.into_iter().map(ask).collect(),
            reader,
            // Replies are by people, whom an outsider does not see.
            shows_replies: reader != Onlooker::Outsider,
        }
    }

    pub fn without_replies(self) -> Self {
        Self {
            shows_replies: false,
            ..self
        }
    }

    /// The diners whom the cards show, for a page that loads several parts' summaries at once.
    pub fn named(&self, answers: &Answers) -> Vec<DinerId> {
        let named = |asked: &Asked| {
            DinerGroup::named(members(answers, asked.followed))
                .chain([asked.note.author_id])
                .chain(asked.note.place_id)
        };
        self.asked.iter().flat_map(named).collect()
    }

    pub fn finish(
        self,
        db: &mut Reader,
        answers: &Answers,
        summaries: &mut Summaries,
    ) -> Result<Vec<NoteCard>> {
        let mut threads = self.latest_replies(db)?;
        let shown = threads
            .values()
            .flat_map(|thread| &thread[count_earlier(thread)..]);
        let writers = shown.map(|reply| reply.writer_id);
        summaries.add(db, self.named(answers).into_iter().chain(writers))?;
        let card = |Asked {
                        note,
                        likes,
                        me,
                        followed,
                    }| {
            let own = threads.remove(&note.id).unwrap_or_default();
            let earlier = count_earlier(&own);
            let to_card = |reply| ReplyCard::new(reply, summaries, db.now);
            Some(NoteCard {
                author: summaries.share(note.author_id)?,
                place: note
                    .place_id
                    .filter(|place| *place != note.author_id)
                    .and_then(|place| summaries.share(place)),
                likes: likes.map_or(0, |likes| answers[likes]),
                is_liked: !members(answers, me).is_empty(),
                liked_by: DinerGroup::new(members(answers, followed), summaries),
                age: age(note.created_at, db.now),
                replies: own.into_iter().skip(earlier).filter_map(to_card).collect(),
                has_earlier_replies: earlier > 0,
                note,
            })
        };
        Ok(self.asked.into_iter().filter_map(card).collect())
    }

    /// With more than are shown, if there are more.
    fn latest_replies(&self, db: &mut Reader) -> Result<HashMap<NoteId, Vec<Reply>>> {
        if !self.shows_replies {
            return Ok(HashMap::new());
        }
        let notes: Vec<_> = self.asked.iter().map(|asked| &asked.note).collect();
        Ok(endings::of_each(db, &notes, self.reader.id())?)
    }
}

/// How many replies come before those that a list shows.
fn count_earlier(thread: &[Reply]) -> usize {
    thread.len().saturating_sub(REPLIES_IN_LISTS)
}

/// "3 h ago". `None` past a week, when the date says more.
pub fn age(then: Moment, now: Moment) -> Option<Message> {
    let passed = now.timestamp().duration_since(then.timestamp());
    match (passed.as_mins(), passed.as_hours()) {
        (..1, _) => Some(message("just-now")),
        (minutes, 0) => Some(message("minutes-ago").number(minutes)),
        (_, hours @ ..24) => Some(message("hours-ago").number(hours)),
        _ if passed < days(7) => Some(message("days-ago").number(passed.as_hours() / 24)),
        _ => None,
    }
}

pub fn load(db: &mut Reader, reader: Onlooker, notes: Vec<Note>) -> Result<Vec<NoteCard>> {
    let mut questions = Questions::default();
    let cards = NoteCards::ask(&mut questions, reader, notes);
    let answers = db.ask(&questions)?;
    cards.finish(db, &answers, &mut Summaries::default())
}

pub fn load_page(
    db: &mut Reader,
    reader: Onlooker,
    mut page: Page<Note>,
) -> Result<Page<NoteCard>> {
    let notes = std::mem::take(&mut page.items);
    Ok(page.with(load(db, reader, notes)?))
}

/// What to pin a first page to.
pub fn top_of(page: &Page<NoteCard>) -> RowIds {
    page.items.iter().take(1).map(|card| card.note.id).collect()
}
