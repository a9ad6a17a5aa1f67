//! What a push message can be about. A diner gets every topic that she has not turned off.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::store::sql::conditions::Condition;
use crate::store::sql::schema::push_topics_off;
use crate::store::{Reader, Sql, Tx};
use crate::web::site::Site;

enum_column! {
    Topic { Win = 0, Reply = 1, FanRequest = 2, Voucher = 3, Announcement = 4 }
}

impl Topic {
    pub const ALL: [Self; 5] = [
        Self::Win,
        Self::Reply,
        Self::FanRequest,
        Self::Voucher,
        Self::Announcement,
    ];

    /// As a form has it, and the catalogue key of its label.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Win => ("win", "topic-win"),
            Self::Reply => ("reply", "topic-reply"),
            Self::FanRequest => ("fan_request", "topic-fan-request"),
            Self::Voucher => ("voucher", "topic-voucher"),
            Self::Announcement => ("announcement", "topic-announcement"),
        }
    }

    pub fn can_happen_on(self, site: &Site) -> bool {
        match self {
            Self::Win | Self::Reply | Self::FanRequest => true,
            Self::Voucher => site.choices.has_wallets,
            Self::Announcement => site.has_places,
        }
    }

    /// For a query on `push_subscriptions`.
    pub(super) fn is_wanted(self) -> Condition {
        let off = "SELECT 1 FROM push_topics_off WHERE push_topics_off.diner_id = push_subscriptions.diner_id AND topic = ?";
        Condition::new(format!("({off}) IS NULL"), vec![self as i64])
    }
}

pub fn turned_off(sql: &mut Sql, diner: DinerId) -> QueryResult<Vec<Topic>> {
    push_topics_off::table
        .filter(push_topics_off::diner_id.eq(diner))
        .select(push_topics_off::topic)
        .load(sql)
}

pub fn choose(tx: &mut Tx, diner: DinerId, wanted: &[Topic]) -> Result<()> {
    erase(tx, diner)?;
    for topic in Topic::ALL
        .into_iter()
        .filter(|topic| !wanted.contains(topic))
    {
        let row = (
            push_topics_off::diner_id.eq(diner),
            push_topics_off::topic.eq(topic),
        );
        diesel::insert_into(push_topics_off::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(())
}

pub fn turn_on(tx: &mut Tx, diner: DinerId, topic: Topic) -> Result<()> {
    diesel::delete(push_topics_off::table.find((diner, topic))).execute(tx.sql)?;
    Ok(())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(push_topics_off::table.filter(push_topics_off::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"push_turned_off_for": turned_off(db.sql, diner)?}))
}
