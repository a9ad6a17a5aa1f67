use actix_web::get;
use actix_web::web::{Data, Path};
use askama::Template;

use super::header::{self, Header};
use crate::base::caller::Caller;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page, RowIds};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::accounts::{Diner, Handle, diner};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::collect::wins::{self, Win};
use crate::features::lotteries::rows::selection::{self, Listing, Selection};
use crate::features::lotteries::views::cards::{Card, Cards};
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{NoteCard, NoteCards};
use crate::features::notes::{Note, lists, mentions};
use crate::features::suggestions::cache::Rankings;
use crate::features::suggestions::nearby::Nearby;
use crate::features::suggestions::offers::Offer;
use crate::store::index::sets::Questions;
use crate::store::{Reader, Sql};
use crate::web::{Db, Frame, PageResult, qr, show};

const NOTES_SHOWN: usize = 5;
const PHOTOS_SHOWN: usize = 6;
const COMMON_SHOWN: usize = 6;

#[derive(Template)]
#[template(path = "profiles/profile.html")]
struct ProfilePage<'a> {
    f: &'a Frame,
    header: &'a Header,
    profile: &'a Profile,
}

struct Profile {
    header: Header,
    common: Vec<DinerSummary>,
    hosted: Vec<Card>,
    wins: Vec<Win>,
    offers: Vec<Offer>,
    /// A place's pinned note comes first.
    notes: Page<NoteCard>,
    /// Notes with photos. Those about a place fill up its own.
    pictured: Vec<Note>,
    has_more_photos: bool,
    /// What diners have written about a place.
    mentions: Page<NoteCard>,
}

/// What a diner has ever done. Each that they have not spares their page a statement.
#[derive(Clone, Copy)]
struct History {
    has_written: bool,
    has_photos: bool,
    has_hosted: bool,
    has_won: bool,
}

#[get("/diners/{handle}")]
pub async fn view(
    f: Frame,
    reader: Onlooker,
    caller: Option<Caller>,
    handle: Path<Handle>,
    rankings: Data<Rankings>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let (diner, history) = find(db.sql, &handle, reader)?;
        Profile::load(db, &rankings, reader, caller.as_ref(), diner, history)
    });
    let profile = found.await?;
    if let Some(place) = &profile.header.place {
        f.note_place(place.id());
    }
    show(&ProfilePage {
        f: &f,
        header: &profile.header,
        profile: &profile,
    })
}

fn find(sql: &mut Sql, handle: &Handle, reader: Onlooker) -> Result<(Diner, History)> {
    let facts = [
        lists::has_written(),
        lists::has_photos(),
        selection::has_hosted(),
        selection::has_won(),
    ];
    let (diner, [has_written, has_photos, has_hosted, has_won]) =
        diner::visible_with_facts(sql, handle, reader == Onlooker::Outsider, facts)?;
    Ok((
        diner,
        History {
            has_written,
            has_photos,
            has_hosted,
            has_won,
        },
    ))
}

impl ProfilePage<'_> {
    fn pinned_note(&self) -> RowIds {
        let notes = self.profile.notes.items.iter().map(|card| &card.note);
        notes
            .filter(|note| note.is_pinned)
            .map(|note| note.id)
            .collect()
    }
}

impl Profile {
    /// Gathers every part's questions first, so that they share a round trip to Redis.
    fn load(
        db: &mut Reader,
        rankings: &Rankings,
        reader: Onlooker,
        caller: Option<&Caller>,
        diner: Diner,
        history: History,
    ) -> Result<Self> {
        let (me, them) = (reader.id(), diner.summary.clone());
        let (notes, mentions) = if history.has_written || them.is_place {
            notes_of(db.sql, &them, reader, caller)?
        } else {
            (Page::empty(), Page::empty())
        };
        let mut pictured = if history.has_photos {
            pictured_notes(db.sql, them.id, reader, &notes)?
        } else {
            Vec::new()
        };
        let has_more_photos = pictured.len() > PHOTOS_SHOWN;
        pictured.extend(
            mentions
                .items
                .iter()
                .filter(|note| note.has_photos())
                .cloned(),
        );
        pictured.truncate(PHOTOS_SHOWN);
        let hosted = if history.has_hosted {
            lotteries_of(db, &them)?
        } else {
            Vec::new()
        };
        let wins = if history.has_won {
            wins::of_diner(db.sql, them.id, 10)?
        } else {
            Vec::new()
        };
        let mut questions = Questions::default();
        let nearby = me.map(|me| Nearby::ask(&mut questions, me, &diner));
        let header = header::Asked::new(&mut questions, me, diner);
        let hosted = Cards::ask(&mut questions, me, hosted);
        let [note_cards, mention_cards] = [&notes, &mentions]
            .map(|page| NoteCards::ask(&mut questions, reader, page.items.clone()));
        let answers = db.ask(&questions)?;

        let common: Vec<_> = header
            .common(&answers)
            .iter()
            .copied()
            .take(COMMON_SHOWN)
            .collect();
        let named = [
            header.named(&answers),
            common.clone(),
            note_cards.named(&answers),
            mention_cards.named(&answers),
        ];
        let mut summaries = Summaries::recall(db, named.concat())?;
        Ok(Self {
            header: header.finish(db, &answers, &mut summaries)?,
            pictured,
            has_more_photos,
            common: summaries.in_order(&common),
            hosted: hosted.finish(db.sql, &answers)?,
            wins: wins::listed(wins),
            offers: nearby
                .map(|nearby| nearby.finish(db, &answers, rankings))
                .transpose()?
                .unwrap_or_default(),
            notes: notes.with(note_cards.finish(db, &answers, &mut summaries)?),
            mentions: mentions.with(mention_cards.finish(db, &answers, &mut summaries)?),
        })
    }
}

/// Their own latest notes, and those about them.
fn notes_of(
    sql: &mut Sql,
    them: &DinerSummary,
    reader: Onlooker,
    caller: Option<&Caller>,
) -> Result<(Page<Note>, Page<Note>)> {
    let mut own = lists::latest_by(sql, them.id, reader, NOTES_SHOWN)?;
    if !them.is_place {
        return Ok((own, Page::empty()));
    }
    if let Some(pinned) = lists::pinned(sql, them.id, reader)? {
        own.items.retain(|note| note.id != pinned.id);
        own.items.insert(0, pinned);
    }
    let about = mentions::page(sql, them.id, reader, caller, Cursor::default())?;
    Ok((
        own,
        about
            .shortened(NOTES_SHOWN, |(key, _)| *key)
            .map(|(_, note)| note),
    ))
}

/// It asks for none if the `latest` are all that there is.
fn pictured_notes(
    sql: &mut Sql,
    them: DinerId,
    reader: Onlooker,
    latest: &Page<Note>,
) -> Result<Vec<Note>> {
    if latest.next.is_none() {
        return Ok(latest
            .items
            .iter()
            .filter(|note| note.has_photos())
            .cloned()
            .collect());
    }
    Ok(lists::with_photos(sql, them, reader, Cursor::default())?.items)
}

/// A place's next lottery comes after those that are open.
fn lotteries_of(db: &mut Reader, host: &DinerSummary) -> Result<Vec<Lottery>> {
    let mut hosted = selection::hosted_by(db.sql, host.id, 4)?;
    if host.is_place {
        let upcoming = Selection::listed(Listing::Upcoming)
            .hosted_by(host.id)
            .soonest_first(db.sql)?;
        let after_the_open = hosted
            .iter()
            .take_while(|lottery| lottery.is_open(&db.now))
            .count();
        hosted.splice(after_the_open..after_the_open, upcoming.into_iter().take(1));
    }
    Ok(hosted)
}

#[derive(Template)]
#[template(path = "profiles/qr.html")]
struct QrPage<'a> {
    f: &'a Frame,
    qr: String,
    summary: DinerSummary,
}

/// A QR code to show across the table.
#[get("/diners/{handle}/qr")]
pub async fn view_qr(f: Frame, handle: Path<Handle>, store: Db) -> PageResult {
    let hides_people = f.hides_people();
    let summary = store
        .read(move |db| diner::visible_to(db.sql, &handle, hides_people))
        .await?
        .summary;
    show(&QrPage {
        f: &f,
        qr: qr::svg(&f.url_to_share(summary.path()))?,
        summary,
    })
}
