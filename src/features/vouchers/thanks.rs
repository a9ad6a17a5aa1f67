//! The vouchers that are a lottery's thank-yous.

use std::collections::HashSet;

use diesel::prelude::*;

use super::Voucher;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::secrets;
use crate::features::accounts::{Diner, diner, email};
use crate::store::sql::conditions::{Condition, among, unindexed, unindexed_null};
use crate::store::sql::schema::vouchers;
use crate::store::{Sql, Tx};

/// The same for every `+tag` and letter case of her address.
pub fn mailbox_of(diner: &Diner) -> Option<i64> {
    Some(secrets::short_digest(&email::mailbox(
        diner.email.as_deref()?,
    )))
}

/// One who was thanked for a visit may have had no address then.
pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::AddressConfirmed(id) = *event {
            let hers = vouchers::table
                .filter(vouchers::diner_id.eq(id))
                .filter(vouchers::lottery_id.is_not_null());
            diesel::update(hers.filter(unindexed_null(vouchers::mailbox)))
                .set(vouchers::mailbox.eq(mailbox_of(&diner::get(tx.sql, id)?)))
                .execute(tx.sql)?;
        }
    }
    Ok(())
}

/// Which of some diners, and of their mailboxes, hold an unused thank-you from one place.
pub struct Holders {
    diners: HashSet<DinerId>,
    mailboxes: HashSet<i64>,
}

impl Holders {
    pub fn among(
        sql: &mut Sql,
        now: Moment,
        place: DinerId,
        diners: &[Diner],
    ) -> QueryResult<Self> {
        let mut unused = |whose: Condition| {
            vouchers::table
                .filter(whose)
                .filter(vouchers::expires_at.gt(now))
                .filter(unindexed(vouchers::place_id, "=", place.0))
                .filter(unindexed(vouchers::lottery_id, ">", 0))
                .filter(vouchers::used_at.is_null())
                .filter(vouchers::is_void.eq(false))
                .select((vouchers::diner_id, vouchers::mailbox))
                .load::<(DinerId, Option<i64>)>(sql)
        };
        let ids: Vec<_> = diners.iter().map(Diner::id).collect();
        let mailboxes: Vec<_> = diners.iter().filter_map(mailbox_of).collect();
        let rows = [
            unused(among(vouchers::diner_id, &ids))?,
            unused(among(vouchers::mailbox, &mailboxes))?,
        ]
        .concat();
        Ok(Self {
            diners: rows.iter().map(|(diner, _)| *diner).collect(),
            mailboxes: rows.iter().filter_map(|(_, mailbox)| *mailbox).collect(),
        })
    }

    /// Says whether she may have one, and if so counts her as a holder from now on.
    pub fn admit(&mut self, diner: &Diner) -> bool {
        self.diners.insert(diner.id())
            && mailbox_of(diner).is_none_or(|mailbox| self.mailboxes.insert(mailbox))
    }
}

pub fn of_diner_in(
    sql: &mut Sql,
    diner: DinerId,
    lotteries: &[LotteryId],
) -> QueryResult<Vec<Voucher>> {
    vouchers::table
        .filter(among(vouchers::lottery_id, lotteries))
        .filter(vouchers::diner_id.eq(diner))
        .select(Voucher::as_select())
        .load(sql)
}
