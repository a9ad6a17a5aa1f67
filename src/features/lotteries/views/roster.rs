//! Ties the numbers in a draw to people.

use std::collections::HashMap;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::guest_list::{self, Guest};
use crate::store::Sql;
use crate::web::Frame;

/// Whom a page is for. Guests' names are not even loaded for the public, so no template can leak one.
#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Public,
    /// The organiser, the stage and the till.
    Team,
}

#[derive(Clone)]
pub struct Entrant {
    pub number: Number,
    pub person: Person,
}

#[derive(Clone)]
pub enum Person {
    Diner(DinerSummary),
    /// A diner who is suspended or deleted.
    Gone,
    Guest(Guest),
    /// For the public, and for everyone once the names are erased.
    UnnamedGuest,
}

pub enum Roster {
    Diners(Summaries),
    Guests(HashMap<Number, Guest>),
}

impl Roster {
    pub fn load(
        sql: &mut Sql,
        lottery: &Lottery,
        readers: Readers,
        numbers: impl IntoIterator<Item = Number>,
    ) -> Result<Self> {
        if !lottery.plan.has_guests() {
            let ids = numbers.into_iter().map(|number| DinerId(number.0));
            return Ok(Self::Diners(Summaries::load(sql, ids)?));
        }
        let guests = match readers {
            Readers::Public => Vec::new(),
            Readers::Team => {
                guest_list::numbered(sql, lottery.id, &numbers.into_iter().collect::<Vec<_>>())?
            }
        };
        let named = guests.into_iter().filter(|guest| !guest.name.is_empty());
        Ok(Self::Guests(
            named.map(|guest| (guest.number, guest)).collect(),
        ))
    }

    pub fn get(&self, number: Number) -> Entrant {
        let person = match self {
            Self::Diners(summaries) => summaries
                .get(DinerId(number.0))
                .map_or(Person::Gone, Person::Diner),
            Self::Guests(guests) => guests
                .get(&number)
                .cloned()
                .map_or(Person::UnnamedGuest, Person::Guest),
        };
        Entrant { number, person }
    }
}

impl Entrant {
    pub fn is_gone(&self) -> bool {
        matches!(self.person, Person::Gone)
    }

    /// `None` if this reader may not see which diner it is.
    pub fn diner(&self, f: &Frame) -> Option<&DinerSummary> {
        match &self.person {
            Person::Diner(summary) if f.may_name(&summary.is_place) => Some(summary),
            _ => None,
        }
    }

    pub fn guest(&self) -> Option<&Guest> {
        match &self.person {
            Person::Guest(guest) => Some(guest),
            _ => None,
        }
    }

    pub fn name(&self, f: &Frame) -> Option<&str> {
        let of_diner = self.diner(f).map(|summary| summary.name.as_str());
        of_diner.or(self.guest().map(|guest| guest.name.as_str()))
    }

    pub fn handle_or_number(&self, f: &Frame) -> String {
        self.diner(f)
            .map_or_else(|| self.number.to_string(), |summary| summary.handle.clone())
    }

    /// What goes under a name: their number, and their handle or table.
    pub fn details(&self, f: &Frame) -> String {
        let handle = self.diner(f).map(|summary| format!("@{}", summary.handle));
        let seat = self
            .guest()
            .map(|guest| guest.seat(f))
            .filter(|seat| !seat.is_empty());
        let number = f.t("number").with("id", self.number).to_string();
        [number]
            .into_iter()
            .chain(handle)
            .chain(seat)
            .collect::<Vec<_>>()
            .join(" · ")
    }

    /// "No. 7", and their name if this reader may know it.
    pub fn label(&self, f: &Frame) -> String {
        let number = f.t("number").with("id", self.number);
        match self.name(f) {
            Some(name) => f
                .t("name-and-number")
                .with("name", name)
                .with("number", number)
                .to_string(),
            None => number.to_string(),
        }
    }
}
