//! The one search box, for places, people and notes, and the further pages of its notes.

use actix_web::get;
use actix_web::web::{Data, Query};
use askama::Template;

use crate::base::error::Result;
use crate::base::paging::{Cursor, Page};
use crate::base::text;
use crate::features::accounts;
use crate::features::follows::rows::{self, DinerRow};
use crate::features::notes::access::Onlooker;
use crate::features::notes::cards::{self, NoteCard};
use crate::features::notes::{lists, search};
use crate::features::places::{Place, place};
use crate::services::rate_limit::Limits;
use crate::store::Reader;
use crate::store::sql::visibility::Audience;
use crate::web::{Db, Frame, PageResult, SearchQuery, show};

const ACCOUNTS_SHOWN: usize = 4;

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    f: &'a Frame,
    query: &'a SearchQuery,
    found: Found,
}

struct Found {
    places: Accounts,
    people: Accounts,
    /// With no query, everyone's latest.
    notes: Page<NoteCard>,
}

#[derive(Default)]
struct Accounts {
    rows: Vec<DinerRow>,
    /// On their own search's page.
    may_have_more: bool,
}

#[derive(Clone, Copy)]
enum Scope {
    Everything,
    Notes(Cursor),
}

#[get("/search")]
pub async fn everything(
    f: Frame,
    reader: Onlooker,
    query: Query<SearchQuery>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    render(&f, reader, &query, Scope::Everything, &limits, &store).await
}

#[get("/notes")]
pub async fn only_notes(
    f: Frame,
    reader: Onlooker,
    query: Query<SearchQuery>,
    Query(cursor): Query<Cursor>,
    limits: Data<Limits>,
    store: Db,
) -> PageResult {
    render(&f, reader, &query, Scope::Notes(cursor), &limits, &store).await
}

async fn render(
    f: &Frame,
    reader: Onlooker,
    query: &SearchQuery,
    scope: Scope,
    limits: &Limits,
    store: &Db,
) -> PageResult {
    let (me, sought) = (reader.id(), query.q.trim().to_owned());
    let cursor = scope.cursor().or_from(&f.pinned_rows());
    let mut found = if sought.is_empty() {
        store
            .read(move |db| Found::latest(db, reader, cursor))
            .await?
    } else {
        limits.spend_search(me, f.address)?;
        store
            .scan(move |db| Found::load(db, reader, &sought, scope, cursor))
            .await?
    };
    found.notes.mark_if_first(scope.cursor());
    if scope.cursor().key().is_none() {
        f.pin(&cards::top_of(&found.notes));
    }
    show(&SearchPage { f, query, found })
}

impl Scope {
    fn cursor(self) -> Cursor {
        match self {
            Self::Everything => Cursor::default(),
            Self::Notes(cursor) => cursor,
        }
    }
}

impl Found {
    fn latest(db: &mut Reader, reader: Onlooker, cursor: Cursor) -> Result<Self> {
        let latest = match reader {
            Onlooker::Outsider => lists::from_places(db.sql, reader, cursor)?,
            _ => lists::from_everyone(db.sql, reader, cursor)?,
        };
        Ok(Self {
            places: Accounts::default(),
            people: Accounts::default(),
            notes: cards::load_page(db, reader, latest)?,
        })
    }

    fn load(
        db: &mut Reader,
        reader: Onlooker,
        sought: &str,
        scope: Scope,
        cursor: Cursor,
    ) -> Result<Self> {
        let (mut places, mut people) = (Accounts::default(), Accounts::default());
        if let Scope::Everything = scope {
            places = Accounts::places(db, reader, sought)?;
            if reader != Onlooker::Outsider {
                people = Accounts::people(db, reader, sought)?;
            }
        }
        let matches = search::page(db.sql, sought, reader, cursor)?;
        Ok(Self {
            places,
            people,
            notes: cards::load_page(db, reader, matches)?,
        })
    }
}

impl Accounts {
    fn places(db: &mut Reader, reader: Onlooker, sought: &str) -> Result<Self> {
        let sought = text::searchable(sought);
        let (words, mut places) = (
            sought.split_whitespace().collect(),
            place::all(db.sql, Audience::Everyone)?,
        );
        places.retain(|place| place.matches(&words));
        let ids: Vec<_> = places.iter().take(ACCOUNTS_SHOWN).map(Place::id).collect();
        Ok(Self {
            rows: rows::load(db, reader.id(), &ids)?,
            may_have_more: places.len() > ACCOUNTS_SHOWN,
        })
    }

    fn people(db: &mut Reader, reader: Onlooker, sought: &str) -> Result<Self> {
        let page = accounts::search::quick_page(db.sql, sought)?;
        let mut rows = rows::load(db, reader.id(), &page.items)?;
        rows.retain(|row| !row.summary.is_place);
        let may_have_more = rows.len() > ACCOUNTS_SHOWN || page.next.is_some();
        rows.truncate(ACCOUNTS_SHOWN);
        Ok(Self {
            rows,
            may_have_more,
        })
    }

    fn is_blank(&self) -> bool {
        self.rows.is_empty() && !self.may_have_more
    }
}
