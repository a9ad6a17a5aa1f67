//! The follows that were imported for an invited record go to the diner who claims it.

use diesel::prelude::*;

use super::bulk;
use super::graph::Follow;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::store::Tx;
use crate::store::sql::conditions::MAX_IDS;
use crate::store::sql::schema::follows;

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::RecordClaimed { record, by } = *event {
            hand_over(tx, record, by)?;
        }
    }
    Ok(())
}

fn hand_over(tx: &mut Tx, record: DinerId, heir: DinerId) -> QueryResult<()> {
    let live = || {
        follows::table
            .filter(follows::is_valid)
            .select(Follow::as_select())
    };
    let following = live().filter(follows::diner_id.eq(record)).load(tx.sql)?;
    let fans = live()
        .filter(follows::follow_diner_id.eq(record))
        .load(tx.sql)?;
    let following = following.into_iter().map(|follow| Follow {
        fan: heir,
        ..follow
    });
    let fans = fans.into_iter().map(|follow| Follow {
        star: heir,
        ..follow
    });
    let handed: Vec<_> = following
        .chain(fans)
        .filter(|follow| follow.fan != follow.star)
        .collect();
    for batch in handed.chunks(MAX_IDS) {
        bulk::apply(tx, batch)?;
    }
    Ok(())
}
