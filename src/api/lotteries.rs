//! Lotteries, and entering them.

use actix_web::http::StatusCode;
use actix_web::web::{Data, Json, Path, Query};
use actix_web::{HttpRequest, HttpResponse};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::access::{DinerKey, DinerOrSiteKey};
use super::list::{Items, Paging};
use super::writing::{ApiAnswer, Writing};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::enter::entering::EntryRequest;
use crate::features::lotteries::enter::withdrawing;
use crate::features::lotteries::proof::record::{Number, Prize};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::selection::{Listing, Selection};
use crate::features::lotteries::views::board::{Board, WinnersPage};
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::lotteries::views::entrants;
use crate::features::lotteries::views::roster::{Person, Readers};
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Sql;
use crate::web::Db;

#[derive(Serialize, ToSchema)]
#[schema(as = Lottery)]
pub struct ShownLottery {
    id: i64,
    title: String,
    description: String,
    terms: String,
    /// `upcoming`, `open`, `held`, `closed`, `drawn` or `cancelled`.
    state: &'static str,
    /// A handle, or null if the host is suspended or deleted.
    host: Option<String>,
    #[schema(format = DateTime)]
    closes_at: String,
    prizes: Vec<ShownPrize>,
    entrants: u64,
    /// By the key's diner.
    is_entered: bool,
    takes_entries: bool,
    /// Entering needs a `code`: the one that is shown in the room, or a visit code.
    needs_code: bool,
    /// The handle of someone whom entrants must follow.
    must_follow: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = Prize)]
struct ShownPrize {
    name: String,
    count: usize,
}

impl ShownLottery {
    fn of_all(sql: &mut Sql, now: Moment, cards: Vec<Card>) -> Result<Vec<Self>> {
        let stars = cards
            .iter()
            .filter_map(|card| card.lottery.plan.conditions.must_follow);
        let stars = Summaries::load(sql, stars)?;
        Ok(cards
            .into_iter()
            .map(|card| Self::of(card, now, &stars))
            .collect())
    }

    fn of(card: Card, now: Moment, stars: &Summaries) -> Self {
        let (lottery, plan) = (&card.lottery, &card.lottery.plan);
        let to_prize = |prize: &Prize| ShownPrize {
            name: prize.name.clone(),
            count: prize.count,
        };
        let star = plan.conditions.must_follow.and_then(|star| stars.get(star));
        Self {
            id: lottery.id.0,
            title: plan.title.clone(),
            description: plan.description.clone(),
            terms: plan.terms.clone(),
            state: lottery.state_key(&now).trim_start_matches("state-"),
            host: card.host.map(|host| host.handle),
            closes_at: plan.closes_at.timestamp().to_string(),
            prizes: plan.prizes.iter().map(to_prize).collect(),
            entrants: card.entrants,
            is_entered: card.is_entered,
            takes_entries: lottery.takes_entries(&now),
            needs_code: plan.takes_visit_codes() || !plan.conditions.entry_code.is_empty(),
            must_follow: star.map(|star| star.handle),
        }
    }
}

/// A banquet's guest, and a diner who is suspended or deleted, has only a number.
#[derive(Serialize, ToSchema)]
#[schema(as = Entrant)]
pub struct ShownEntrant {
    /// As in the draw's record. A diner's is their member id.
    number: i64,
    handle: Option<String>,
    name: Option<String>,
}

impl ShownEntrant {
    fn new(number: Number, diner: Option<DinerSummary>) -> Self {
        let (handle, name) = diner.map(|diner| (diner.handle, diner.name)).unzip();
        Self {
            number: number.0,
            handle,
            name,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Winner {
    #[serde(flatten)]
    entrant: ShownEntrant,
    prize: String,
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(default)]
struct Entry {
    /// The entry code, or a visit code.
    code: String,
    /// Follow whoever must be followed, if need be.
    follow: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct WinnersPaging {
    /// As the last page's `next` has it.
    #[param(maximum = 255)]
    after: Option<u8>,
}

/// The listed lotteries that are open or past
#[utoipa::path(get, path = "/lotteries", tag = "diner", params(Paging),
    responses((status = 200, description = "Up to 20, the newest first", body = Items<ShownLottery>)))]
pub async fn list_lotteries(
    DinerKey(me): DinerKey,
    request: HttpRequest,
    Query(paging): Query<Paging>,
    store: Db,
) -> Result<Json<Items<ShownLottery>>> {
    let page = store.read(move |db| {
        let mut page = Selection::listed(Listing::Opened).page(db.sql, paging.cursor())?;
        page.items.retain(|lottery| !lottery.awaits_its_banquet());
        let cards = cards::load(db, Some(me), page.items.clone())?;
        Ok(page.with(ShownLottery::of_all(db.sql, db.now, cards)?))
    });
    Ok(Items::of_page(&request, page.await?))
}

/// A lottery
#[utoipa::path(get, path = "/lotteries/{id}", tag = "diner", params(("id" = i64, Path)),
    responses((status = 200, description = "The lottery", body = ShownLottery)))]
pub async fn get_lottery(
    DinerKey(me): DinerKey,
    id: Path<LotteryId>,
    store: Db,
) -> Result<Json<ShownLottery>> {
    let shown = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        let cards = cards::load(db, Some(me), vec![lottery])?;
        Ok(ShownLottery::of_all(db.sql, db.now, cards)?.remove(0))
    });
    shown.await.map(Json)
}

/// Those who are in a lottery
#[utoipa::path(get, path = "/lotteries/{id}/entrants", tag = "diner", params(("id" = i64, Path), Paging),
    responses((status = 200, description = "Up to 20 entrants", body = Items<ShownEntrant>)))]
pub async fn list_entrants(
    _: DinerKey,
    request: HttpRequest,
    id: Path<LotteryId>,
    Query(paging): Query<Paging>,
    store: Db,
) -> Result<Json<Items<ShownEntrant>>> {
    let page = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        entrants::page(db, None, &lottery, paging.cursor())
    });
    let page = page
        .await?
        .map(|(stake, row)| ShownEntrant::new(stake.number, row.map(|row| row.summary)));
    Ok(Items::of_page(&request, page))
}

/// Those who hold a lottery's prizes, as far as they are revealed
#[utoipa::path(get, path = "/lotteries/{id}/winners", tags = ["diner", "site"],
    params(("id" = i64, Path), WinnersPaging),
    responses((status = 200, description = "Up to 100 for each prize", body = Items<Winner>)))]
pub async fn list_winners(
    _: DinerOrSiteKey,
    request: HttpRequest,
    id: Path<LotteryId>,
    Query(paging): Query<WinnersPaging>,
    store: Db,
) -> Result<Json<Items<Winner>>> {
    let page = WinnersPage::numbered(u16::from(paging.after.unwrap_or(0)) + 1);
    let board = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        Board::load_page(db, &lottery, Readers::Public, page)
    });
    let (board, mut winners) = (board.await?, Vec::new());
    for prize in board.prizes {
        for holder in prize.holders {
            let diner = match holder.who.person {
                Person::Diner(diner) => Some(diner),
                Person::Gone | Person::Guest(_) | Person::UnnamedGuest => None,
            };
            let entrant = ShownEntrant::new(holder.who.number, diner);
            winners.push(Winner {
                entrant,
                prize: prize.name.clone(),
            });
        }
    }
    Ok(Items::new(
        &request,
        winners,
        board.next_page.map(|next| next - 1),
    ))
}

/// Enter a lottery
#[utoipa::path(put, path = "/lotteries/{id}/entry", tag = "diner", params(("id" = i64, Path)),
    request_body = Option<Entry>,
    responses((status = 204, description = "The key's diner is in it")))]
pub async fn enter(
    DinerKey(me): DinerKey,
    id: Path<LotteryId>,
    limits: Data<Limits>,
    writing: Writing,
) -> actix_web::Result<HttpResponse> {
    limits.spend(Limit::Enter, me)?;
    let sent = writing.json::<Option<Entry>>()?.unwrap_or_default();
    let request = EntryRequest {
        code: sent.code,
        will_follow: sent.follow,
        ..EntryRequest::new(*id, me)
    };
    let entered = writing.write_with_others(request, |_| ApiAnswer::empty(StatusCode::NO_CONTENT));
    Ok(entered.await?)
}

/// Withdraw from a lottery
#[utoipa::path(delete, path = "/lotteries/{id}/entry", tag = "diner", params(("id" = i64, Path)),
    responses((status = 204, description = "The key's diner is not in it")))]
pub async fn withdraw(
    DinerKey(me): DinerKey,
    id: Path<LotteryId>,
    limits: Data<Limits>,
    writing: Writing,
) -> Result<HttpResponse> {
    limits.spend(Limit::Enter, me)?;
    let withdrawn = writing.write(move |tx| {
        withdrawing::withdraw(tx, *id, me)?;
        Ok(ApiAnswer::empty(StatusCode::NO_CONTENT))
    });
    withdrawn.await
}
