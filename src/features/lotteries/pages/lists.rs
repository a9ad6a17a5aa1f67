//! Lists of lotteries, and of the diners in one.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::i18n::Message;
use crate::base::ids::LotteryId;
use crate::base::paging::{Cursor, Page};
use crate::base::source::Source;
use crate::features::accounts::summary::Summaries;
use crate::features::accounts::{Handle, Viewer};
use crate::features::follows::rows::DinerRow;
use crate::features::lotteries::collect::wins::{self, Win};
use crate::features::lotteries::proof::stakes::Stake;
use crate::features::lotteries::rows::selection::{self, Listing, Selection};
use crate::features::lotteries::rows::{entries, lottery};
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::lotteries::views::entrants;
use crate::features::lotteries::views::roster::{Entrant, Roster};
use crate::features::lotteries::{Lottery, State, paths};
use crate::features::places::place;
use crate::features::vouchers::claim::Claim;
use crate::store::Reader;
use crate::web::{Db, Frame, PageResult, see_other, show};

#[derive(Template)]
#[template(path = "lotteries/all.html")]
struct AllPage<'a> {
    f: &'a Frame,
    open: Vec<Card>,
    has_more_open: bool,
    past: Page<Card>,
}

#[get("/lotteries")]
pub async fn index(
    f: Frame,
    me: Option<Viewer>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let me = me.map(|me| me.id);
    let lists = store.read(move |db| {
        let past = Selection::listed(Listing::Past).page(db.sql, cursor)?;
        let open = if past.previous.is_none() {
            selection::open_now(db.sql)?
        } else {
            Vec::new()
        };
        let has_more_open = !open.is_empty()
            && Selection::listed(Listing::In(State::Open)).count(db.sql)?
                > selection::MOST_OPEN as i64;
        let mut open = cards::load(db, me, [open, past.items.clone()].concat())?;
        Ok((
            past.with(open.split_off(open.len() - past.items.len())),
            open,
            has_more_open,
        ))
    });
    let (past, open, has_more_open) = lists.await?;
    show(&AllPage {
        f: &f,
        open,
        has_more_open,
        past,
    })
}

#[derive(Template)]
#[template(path = "lotteries/open.html")]
struct OpenPage<'a> {
    f: &'a Frame,
    page: Page<Card>,
}

#[get("/lotteries/open")]
pub async fn all_open(
    f: Frame,
    me: Option<Viewer>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let me = me.map(|me| me.id);
    let page = store.read(move |db| {
        let mut page = Selection::listed(Listing::In(State::Open)).page(db.sql, cursor)?;
        page.items.retain(|lottery| !lottery.awaits_its_banquet());
        Ok(page.with(cards::load(db, me, page.items.clone())?))
    });
    show(&OpenPage {
        f: &f,
        page: page.await?,
    })
}

#[derive(Deserialize)]
struct Tagged {
    from: Option<String>,
}

/// The link on a place's table cards. It leads to this week's lottery, or else to the place.
#[get("/places/{handle}/lottery")]
pub async fn this_weeks(
    f: Frame,
    handle: Path<Handle>,
    Query(link): Query<Tagged>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let place = place::requested(db.sql, &handle)?.account;
        let open = Selection::listed(Listing::In(State::Open))
            .hosted_by(place.id())
            .soonest_first(db.sql)?;
        if place.is_active() {
            Ok((place, open.first().map(|lottery| lottery.id)))
        } else {
            Err(Error::NotFound)
        }
    });
    let (place, open) = found.await?;
    f.note_place(place.id());
    Ok(see_other(&match (open, link.from) {
        (Some(id), Some(tag)) => {
            format!("{}?from={}", paths::lottery(id), Source::of_tag(&tag).tag())
        }
        (Some(id), None) => paths::lottery(id),
        (None, _) => place.summary.path(),
    }))
}

#[derive(Template)]
#[template(path = "lotteries/mine.html")]
struct MinePage<'a> {
    f: &'a Frame,
    wins: Vec<(Claim, Win)>,
    entered: Page<Card>,
}

#[get("/lotteries/mine")]
pub async fn my_entries(
    f: Frame,
    me: Viewer,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let lists = store.read(move |db| {
        let page = entries::of_diner(db.sql, me.id, cursor)?;
        let mut found = lottery::by_id(db.sql, page.items.iter().map(|entry| entry.lottery_id))?;
        let lotteries = page
            .items
            .iter()
            .filter_map(|entry| found.remove(&entry.lottery_id))
            .collect();
        let wins = wins::of_diner(db.sql, me.id, 100)?
            .into_iter()
            .map(|win| (win.award.claim(db.now), win))
            .collect();
        Ok((wins, page.with(cards::load(db, Some(me.id), lotteries)?)))
    });
    let (wins, entered) = lists.await?;
    show(&MinePage {
        f: &f,
        wins,
        entered,
    })
}

#[derive(Template)]
#[template(path = "lotteries/entrants.html")]
struct EntrantsPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    page: Page<(Stake, Option<DinerRow>)>,
}

#[get("/lotteries/{id}/entrants")]
pub async fn entrant_list(
    f: Frame,
    me: Option<Viewer>,
    id: Path<LotteryId>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        let me = me.as_ref().map(|me| me.id);
        Ok((entrants::page(db, me, &lottery, cursor)?, lottery))
    });
    let (page, lottery) = found.await?;
    show(&EntrantsPage {
        f: &f,
        lottery,
        page,
    })
}

pub struct LeftOut {
    pub who: Entrant,
    pub reason: Option<Message>,
}

pub fn load_left_out(db: &mut Reader, id: LotteryId, cursor: Cursor) -> Result<Page<LeftOut>> {
    let page = entries::left_out(db.sql, id, cursor)?;
    let roster = Roster::Diners(Summaries::load(
        db.sql,
        page.items.iter().map(|entry| entry.diner_id),
    )?);
    Ok(page.map(|entry| LeftOut {
        who: roster.get(entry.diner_id.into()),
        reason: entry.left_out_because(),
    }))
}

#[derive(Template)]
#[template(path = "lotteries/left_out.html")]
struct LeftOutPage<'a> {
    f: &'a Frame,
    lottery: Lottery,
    page: Page<LeftOut>,
}

#[get("/lotteries/{id}/left-out")]
pub async fn left_out_list(
    f: Frame,
    id: Path<LotteryId>,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let list = store.read(move |db| {
        Ok((
            lottery::published(db.sql, *id)?,
            load_left_out(db, *id, cursor)?,
        ))
    });
    let (lottery, page) = list.await?;
    show(&LeftOutPage {
        f: &f,
        lottery,
        page,
    })
}
