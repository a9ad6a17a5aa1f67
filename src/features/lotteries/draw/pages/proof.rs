//! The proof, in plain words.

use actix_web::get;
use actix_web::web::Path;
use askama::Template;

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::Viewer;
use crate::features::lotteries::draw::record::{Chance, Promise, Proof};
use crate::features::lotteries::draw::{entrant_list, results, tickets};
use crate::features::lotteries::enter::eligibility::Standing;
use crate::features::lotteries::enter::entries;
use crate::features::lotteries::{Lottery, lottery};
use crate::store::Sql;
use crate::web::{Db, Frame, PageResult, show};

/// The most tickets that one visit hashes. Past it, a rank is estimated from the ticket alone.
const MOST_HASHED: usize = 100_000;

#[derive(Template)]
#[template(path = "lotteries/proof.html")]
struct ProofPage<'a> {
    f: &'a Frame,
    promise: Promise,
    lottery: Lottery,
    proof: Option<Proof>,
    tickets: Vec<MyTicket>,
}

struct MyTicket {
    prize: String,
    hex: String,
    rank: usize,
    is_exact: bool,
}

#[get("/lotteries/{id}/proof")]
pub async fn view(f: Frame, me: Option<Viewer>, id: Path<LotteryId>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let lottery = lottery::published(db.sql, *id)?;
        let proof = results::outcome(db.sql, *id)?
            .filter(|outcome| outcome.is_public())
            .map(|outcome| outcome.proof);
        let tickets = me
            .as_ref()
            .zip(proof.as_ref())
            .map(|(me, proof)| tickets_of(db.sql, &lottery, proof, me.id));
        Ok((tickets.transpose()?.unwrap_or_default(), lottery, proof))
    });
    let (tickets, lottery, proof) = found.await?;
    show(&ProofPage {
        f: &f,
        promise: lottery.rules()?.chance,
        lottery,
        proof,
        tickets,
    })
}

fn tickets_of(
    sql: &mut Sql,
    lottery: &Lottery,
    proof: &Proof,
    me: DinerId,
) -> Result<Vec<MyTicket>> {
    if entries::find(sql, lottery.id, me)?.is_none_or(|entry| entry.standing != Standing::Stands) {
        return Ok(Vec::new());
    }
    let (count, prizes) = (
        lottery.entrant_count.unwrap_or(0) as usize,
        lottery.plan.prizes.len(),
    );
    let entrants = (count * prizes <= MOST_HASHED)
        .then(|| entrant_list::load(sql, lottery.id))
        .transpose()?;
    let ticket = |prize| {
        let mut ticket_of = tickets::tickets(&proof.seed, prize);
        let mine = ticket_of(me);
        let lower = match &entrants {
            Some(entrants) => entrants
                .iter()
                .filter(|other| ticket_of(**other) < mine)
                .count(),
            None => {
                (u32::from_be_bytes([mine[0], mine[1], mine[2], mine[3]]) as usize * count) >> 32
            }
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
