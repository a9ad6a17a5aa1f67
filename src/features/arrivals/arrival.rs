//! A row of `arrivals`. A member of whose coming nothing is known has none.

use std::collections::HashMap;

use diesel::prelude::*;
use serde_json::{Value, json};

use super::friends;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::arrivals;
use crate::store::{Reader, Sql, Tx};

#[derive(Clone, Copy, Default, Queryable)]
pub struct Arrival {
    pub place: Option<DinerId>,
    pub source: Source,
    pub brought_by: Option<DinerId>,
}

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        match *event {
            Event::Joined {
                diner,
                place,
                source,
                brought_by,
            } if place.is_some() || brought_by.is_some() => {
                record(
                    tx,
                    diner,
                    Arrival {
                        place,
                        source,
                        brought_by,
                    },
                )?;
            }
            Event::AddressConfirmed(diner) => {
                friends::mark_shared_mailbox(tx, diner)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn record(tx: &mut Tx, diner: DinerId, arrival: Arrival) -> Result<()> {
    let row = (
        arrivals::diner_id.eq(diner),
        arrivals::place_id.eq(arrival.place),
        arrivals::source.eq(arrival.source),
        arrivals::brought_by.eq(arrival.brought_by),
        arrivals::created_at.eq(tx.now),
    );
    diesel::insert_into(arrivals::table)
        .values(row)
        .execute(tx.sql)?;
    if let Some(inviter) = arrival.brought_by
        && !friends::mark_shared_mailbox(tx, diner)?
    {
        tx.announce(&[Event::FriendBrought {
            friend: diner,
            inviter,
        }])?;
    }
    Ok(())
}

pub fn of_each(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<HashMap<DinerId, Arrival>> {
    let mut found = HashMap::new();
    for diners in diners.chunks(MAX_IDS) {
        let rows = arrivals::table
            .filter(among(arrivals::diner_id, diners))
            .select((
                arrivals::diner_id,
                (arrivals::place_id, arrivals::source, arrivals::brought_by),
            ));
        found.extend(each_dialect!(sql, |sql| rows.load::<(DinerId, Arrival)>(sql))?);
    }
    Ok(found)
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let arrival = of_each(db.sql, &[diner])?
        .remove(&diner)
        .unwrap_or_default();
    let brought: Vec<DinerId> = arrivals::table
        .filter(arrivals::brought_by.eq(diner))
        .select(arrivals::diner_id)
        .load(db.sql)?;
    Ok(json!({
        "joined_through": {
            "place": Summaries::handles(db.sql, arrival.place.as_slice())?.pop(),
            "link": arrival.source.tag(),
            "brought_by": Summaries::handles(db.sql, arrival.brought_by.as_slice())?.pop(),
        },
        "friends_brought": Summaries::handles(db.sql, &brought)?,
    }))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(arrivals::table.find(diner)).execute(tx.sql)?;
    diesel::update(arrivals::table.filter(arrivals::brought_by.eq(diner)))
        .set(arrivals::brought_by.eq(None::<DinerId>))
        .execute(tx.sql)?;
    Ok(())
}
