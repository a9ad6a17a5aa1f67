//! The pages that tell guests their numbers: slips, a sheet for each table, and a list to project.

use std::collections::HashMap;

use actix_web::get;
use actix_web::web::{Path, Query};
use askama::Template;
use serde::Deserialize;

use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::access::LotteryOrganiser;
use crate::features::lotteries::rows::guest_list::{self, Guest};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Handout {
    Slips,
    Tables,
    Board,
}

impl Handout {
    fn guests_per_part(self) -> usize {
        match self {
            Self::Slips | Self::Tables => 1200,
            Self::Board => 40,
        }
    }
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    part: usize,
}

/// As many guests as one page takes, table by table.
struct Part {
    lottery: Lottery,
    guests: Vec<Guest>,
    /// From 1.
    number: usize,
    of: usize,
}

impl Part {
    fn tables(&self) -> Vec<&[Guest]> {
        self.guests
            .chunk_by(|one, next| one.table == next.table)
            .collect()
    }
}

#[derive(Template)]
#[template(path = "lotteries/guests_print.html")]
struct PrintPage<'a> {
    f: &'a Frame,
    handout: Handout,
    part: Part,
}

#[derive(Template)]
#[template(path = "lotteries/guests_board.html")]
struct BoardPage<'a> {
    f: &'a Frame,
    part: Part,
}

#[get("/admin/lotteries/{id}/guests/{handout:slips|tables|board}")]
pub async fn view(
    f: Frame,
    _: LotteryOrganiser,
    path: Path<(LotteryId, Handout)>,
    Query(wanted): Query<Wanted>,
    store: Db,
) -> PageResult {
    let (id, handout) = *path;
    let part = store.read(move |db| {
        let (lottery, all) = (
            guest_list::lottery_of(db.sql, id)?,
            by_table(guest_list::all(db.sql, id)?),
        );
        let mut parts = all.chunks(handout.guests_per_part());
        let of = parts.len().max(1);
        let number = wanted.part.clamp(1, of);
        Ok(Part {
            lottery,
            guests: parts.nth(number - 1).unwrap_or_default().to_vec(),
            number,
            of,
        })
    });
    match (handout, part.await?) {
        (Handout::Board, part) => show(&BoardPage { f: &f, part }),
        (_, part) => show(&PrintPage {
            f: &f,
            handout,
            part,
        }),
    }
}

/// Numbered tables in their order, after the named ones as the list first has them.
fn by_table(mut guests: Vec<Guest>) -> Vec<Guest> {
    let mut first_seated = HashMap::new();
    for guest in &guests {
        first_seated
            .entry(guest.table.clone())
            .or_insert(guest.number);
    }
    guests.sort_by_cached_key(|guest| (numbered(&guest.table), first_seated[&guest.table]));
    guests
}

/// What stands before a table's first number, and that number: A2 comes before A10, and both before B1.
fn numbered(table: &str) -> Option<(String, u32)> {
    let table = text::fold(table);
    let (before, rest) = table.split_at(table.find(|c: char| c.is_ascii_digit())?);
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    Some((before.trim().to_owned(), digits.parse().ok()?))
}
