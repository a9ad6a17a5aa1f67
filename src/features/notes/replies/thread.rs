//! The replies under a note, as one reader finds them.

use super::{reply, replying};
use crate::base::error::Result;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::summary::Summaries;
use crate::features::follows::FOLLOWING;
use crate::features::notes::Note;
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{NoteCard, NoteCards, ReplyCard};
use crate::features::notes::refusal::NoteRefusal;
use crate::store::Reader;
use crate::store::index::sets::Questions;

pub struct Thread {
    pub card: NoteCard,
    /// The oldest first. Its `next` page has earlier ones.
    pub replies: Page<ReplyCard>,
    /// What keeps the reader from replying, but for being a guest.
    pub obstacle: Option<NoteRefusal>,
}

impl Thread {
    /// `None` if the author is hidden.
    pub fn load(
        db: &mut Reader,
        reader: Onlooker,
        note: Note,
        cursor: Cursor,
    ) -> Result<Option<Self>> {
        let mut page = match reader {
            Onlooker::Outsider => Page::empty(),
            _ => reply::page(db.sql, &note, reader.id(), cursor)?,
        };
        let mut questions = Questions::default();
        let followed = questions.among(FOLLOWING.of(note.author_id), reader.id().as_slice());
        let cards = NoteCards::ask(&mut questions, reader, vec![note.clone()]).without_replies();
        let answers = db.ask(&questions)?;

        let writers = page.items.iter().map(|reply| reply.writer_id);
        let mut summaries =
            Summaries::recall(db, cards.named(&answers).into_iter().chain(writers))?;
        let oldest_first = std::mem::take(&mut page.items).into_iter().rev();
        let replies = page.with(
            oldest_first
                .filter_map(|reply| ReplyCard::new(reply, &summaries, db.now))
                .collect(),
        );
        let obstacle = match reader.id() {
            Some(me) => replying::obstacle(db.sql, &note, me, !answers[followed].is_empty())?,
            None => (!note.takes_replies()).then_some(NoteRefusal::NoReplies),
        };
        let card = cards.finish(db, &answers, &mut summaries)?.pop();
        Ok(card.map(|card| Self {
            card,
            replies,
            obstacle,
        }))
    }
}
