//! The proof, in plain words.

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::Viewer;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::{Chance, Promise, Proof};
use crate::features::lotteries::proof::stakes::Stake;
use crate::features::lotteries::proof::tickets::{self, Ticket};
use crate::features::lotteries::rows::entries::{self, Standing};
use crate::features::lotteries::rows::{entrant_list, lottery, outcome};
use crate::features::lotteries::views::board::{Board, WinnersPage};
use crate::features::lotteries::views::roster::Readers;
use crate::store::Sql;
use crate::web::{Db, Frame, PageResult, show};

/// The most tickets that one visit hashes. Past it, a rank is estimated from the ticket alone.
const MOST_HASHED: u64 = 100_000;
/// The whole check, for a shell.
const RECIPE: &str = include_str!("recipe.sh");

#[derive(Template)]
#[template(path = "lotteries/proof.html")]
struct ProofPage<'a> {
    f: &'a Frame,
    promise: Promise,
    lottery: Lottery,
    proof: Option<Proof>,
    board: Board,
    tickets: Vec<MyTicket>,
}

struct MyTicket {
    prize: String,
    hex: String,
    rank: usize,
    is_exact: bool,
}

#[get("/lotteries/{id}/proof")]
pub async fn view(
    f: Frame,
    me: Option<Viewer>,
    id: Path<LotteryId>,
    Query(page): Query<WinnersPage>,
    store: Db,
) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        let proof = outcome::outcome(db.sql, *id)?
            .filter(|outcome| outcome.is_public())
            .map(|outcome| outcome.proof);
        let tickets = me
            .as_ref()
            .zip(proof.as_ref())
            .map(|(me, proof)| tickets_of(db.sql, &lottery, proof, me.id));
        let tickets = tickets.transpose()?.unwrap_or_default();
        Ok((
            tickets,
            Board::load_page(db, &lottery, Readers::Public, page)?,
            lottery,
            proof,
        ))
    });
    let (tickets, board, lottery, proof) = found.await?;
    show(&ProofPage {
        f: &f,
        promise: lottery.rules()?.chance,
        lottery,
        proof,
        board,
        tickets,
    })
}

fn tickets_of(
    sql: &mut Sql,
    lottery: &Lottery,
    proof: &Proof,
    me: DinerId,
) -> Result<Vec<MyTicket>> {
    let Some(entry) =
        entries::find(sql, lottery.id, me)?.filter(|entry| entry.standing == Standing::Stands)
    else {
        return Ok(Vec::new());
    };
    let (chances, prizes) = (lottery.chances(0), lottery.plan.prizes.len());
    let entrants = (chances * prizes as u64 <= MOST_HASHED)
        .then(|| entrant_list::load(sql, lottery))
        .transpose()?;
    let ticket = |prize| {
        let mut ticket_of = tickets::tickets(proof.version, &proof.seed, prize);
        let mine = ticket_of(Stake {
            number: me.into(),
            chances: entry.chances,
        });
        let lower = match &entrants {
            Some(entrants) => entrants
                .iter()
                .filter(|other| ticket_of(**other) < mine)
                .count(),
            None => estimated_lower(&mine, lottery),
        };
        let prize = lottery.plan.prize_name(prize).to_owned();
        MyTicket {
            prize,
            hex: hex::encode(mine),
            rank: lower + 1,
            is_exact: entrants.is_some(),
        }
    };
    Ok((0..prizes).map(ticket).collect())
}

/// How many entrants are likely to hold a lower ticket, if each has the average of chances.
fn estimated_lower(ticket: &Ticket, lottery: &Lottery) -> usize {
    let share_below = f64::from(u32::from_be_bytes([
        ticket[0], ticket[1], ticket[2], ticket[3],
    ])) / f64::from(u32::MAX);
    let (entrants, chances) = (lottery.entrants(0) as f64, lottery.chances(0) as f64);
    (entrants * (1.0 - (1.0 - share_below).powf(chances / entrants))) as usize
}
