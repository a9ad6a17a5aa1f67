//! The landing page, and a diner's feed.

use actix_web::get;
use actix_web::web::{Data, Query};
use askama::Template;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{AlreadyShown, Cursor, Page, RowIds};
use crate::features::accounts::Viewer;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::follows;
use crate::features::follows::rows::{DinerRow, Relationships};
use crate::features::lotteries::State;
use crate::features::lotteries::collect::wins::{self, Win};
use crate::features::lotteries::rows::selection::{self, Listing, Selection};
use crate::features::lotteries::views::cards::{self, Card, Cards};
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{NoteCard, NoteCards};
use crate::features::notes::{self, Note, lists};
use crate::features::places::place;
use crate::features::suggestions::cache::Rankings;
use crate::features::suggestions::offers::{self, Offer};
use crate::store::index::sets::Questions;
use crate::store::{Reader, Sql};
use crate::web::{Db, Frame, PageResult, show};

const WINS_SHOWN: usize = 5;
const LOTTERIES_SHOWN: usize = 4;
const PLACES_NOTES_SHOWN: usize = 2;
/// Suggestions come after this many notes.
const NOTES_BEFORE_PEOPLE: usize = 3;

#[derive(Template)]
#[template(path = "home/landing.html")]
struct LandingPage<'a> {
    f: &'a Frame,
    open: Vec<Card>,
}

#[derive(Template)]
#[template(path = "home/home.html")]
struct HomePage<'a> {
    f: &'a Frame,
    me: &'a DinerSummary,
    feed: Feed,
    around: Surroundings,
}

#[derive(Template)]
#[template(path = "home/feed.html")]
struct FeedPage<'a> {
    f: &'a Frame,
    feed: Feed,
    shown: RowIds,
}

struct Feed {
    page: Page<NoteCard>,
    /// They follow nobody, so these are everyone's.
    is_everyones: bool,
}

/// What the home page has besides the feed.
struct Surroundings {
    /// Those of hosts whom I follow come first.
    lotteries: Vec<Card>,
    /// For someone whose own feed has little to show.
    other_notes: Vec<NoteCard>,
    wins: Vec<(DinerSummary, Win)>,
    new_fans: Vec<DinerRow>,
    offers: Vec<Offer>,
    places: Vec<DinerRow>,
}

#[get("/")]
pub async fn view(f: Frame, me: Option<Viewer>, rankings: Data<Rankings>, store: Db) -> PageResult {
    let Some(me) = me else {
        let open = store.read(|db| {
            let soonest = selection::open_now(db.sql)?.into_iter().take(3).collect();
            cards::load(db, None, soonest)
        });
        return show(&LandingPage {
            f: &f,
            open: open.await?,
        });
    };
    let top = f.pinned_rows();
    let found = store.read(move |db| {
        let feed = Feed::load_from(db, me.id, Cursor::default(), &top)?;
        let around = Surroundings::load(db, &rankings, me.id, &feed)?;
        Ok((feed, around))
    });
    let (feed, around) = found.await?;
    feed.pin(&f);
    show(&HomePage {
        f: &f,
        me: &me.diner.summary,
        feed,
        around,
    })
}

#[get("/feed")]
pub async fn view_feed(
    f: Frame,
    me: Viewer,
    Query(cursor): Query<Cursor>,
    Query(AlreadyShown { shown }): Query<AlreadyShown>,
    store: Db,
) -> PageResult {
    let top = f.pinned_rows();
    let mut feed = store
        .read(move |db| Feed::load_from(db, me.id, cursor, &top))
        .await?;
    if cursor.key().is_none() {
        feed.pin(&f);
    }
    feed.page.items.retain(|card| !shown.contains(card.note.id));
    show(&FeedPage { f: &f, feed, shown })
}

impl HomePage<'_> {
    fn shown_out_of_turn(&self) -> RowIds {
        self.around
            .other_notes
            .iter()
            .map(|card| card.note.id)
            .collect()
    }

    fn around_suggestions(&self) -> (&[NoteCard], &[NoteCard]) {
        let notes = &self.feed.page.items;
        notes.split_at(NOTES_BEFORE_PEOPLE.min(notes.len()))
    }
}

impl Feed {
    fn load_from(db: &mut Reader, me: DinerId, cursor: Cursor, pinned: &RowIds) -> Result<Self> {
        let mut feed = Self::load(db, me, cursor.or_from(pinned))?;
        feed.page.mark_if_first(cursor);
        Ok(feed)
    }

    fn pin(&self, f: &Frame) {
        f.pin(&notes::cards::top_of(&self.page));
    }

    fn load(db: &mut Reader, me: DinerId, cursor: Cursor) -> Result<Self> {
        if let Some(page) = notes::feed::page(db, me, cursor)? {
            return Ok(Self {
                page,
                is_everyones: false,
            });
        }
        let everyones = lists::from_everyone(db.sql, Onlooker::Diner(me), cursor)?;
        Ok(Self {
            page: notes::cards::load_page(db, Onlooker::Diner(me), everyones)?,
            is_everyones: true,
        })
    }

    /// A newcomer also gets the places' latest, and someone whose feed is empty gets anyone's.
    fn other_notes(&self, sql: &mut Sql, me: DinerId) -> Result<Vec<Note>> {
        let mut others = match (self.is_everyones, self.page.items.is_empty()) {
            (true, _) => lists::from_places(sql, Onlooker::Diner(me), Cursor::default())?.items,
            (false, true) => {
                return Ok(
                    lists::from_everyone(sql, Onlooker::Diner(me), Cursor::default())?.items,
                );
            }
            (false, false) => Vec::new(),
        };
        others.truncate(PLACES_NOTES_SHOWN);
        others.retain(|note| self.page.items.iter().all(|shown| shown.note.id != note.id));
        Ok(others)
    }
}

impl Surroundings {
    fn load(db: &mut Reader, rankings: &Rankings, me: DinerId, feed: &Feed) -> Result<Self> {
        let open =
            Selection::listed(Listing::In(State::Open)).nearest_to(db.sql, me, LOTTERIES_SHOWN)?;
        let mut latest = wins::of_followed(db.sql, me)?;
        latest.truncate(WINS_SHOWN);
        let mut fans = follows::lists::fans(db.sql, me, Cursor::default())?.items;
        fans.truncate(4);

        let mut questions = Questions::default();
        let lotteries = Cards::ask(&mut questions, Some(me), open);
        let other_notes = NoteCards::ask(
            &mut questions,
            Onlooker::Diner(me),
            feed.other_notes(db.sql, me)?,
        );
        let relationships = Relationships::ask(&mut questions, Some(me), &fans);
        let answers = db.ask(&questions)?;

        let winners = latest.iter().filter_map(|award| award.diner_id);
        let mut summaries = Summaries::recall(
            db,
            winners
                .chain(fans.clone())
                .chain(other_notes.named(&answers)),
        )?;
        let wins = wins::with_lotteries(db.sql, latest)?.into_iter();
        Ok(Self {
            lotteries: lotteries.finish(db.sql, &answers)?,
            other_notes: other_notes.finish(db, &answers, &mut summaries)?,
            wins: wins
                .filter_map(|win| Some((summaries.get(win.award.diner_id?)?, win)))
                .collect(),
            new_fans: relationships.rows(db.sql, &answers, summaries.in_order(&fans))?,
            offers: offers::ranked_now(db, rankings, me, 2)?,
            places: place::to_follow(db, me, 3)?,
        })
    }
}
