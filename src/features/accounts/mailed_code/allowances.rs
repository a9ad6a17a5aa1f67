//! How many wrong codes may be tried in a day. The counts are in SQL, so they hold across servers.

use diesel::prelude::*;

use super::pending::BrowserKey;
use crate::base::clock::{Moment, days};
use crate::base::error::{Error, Result};
use crate::base::secrets;
use crate::features::accounts::email;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::wrong_tries;
use crate::store::{Sql, Tx};
use crate::web::Frame;
use crate::web::site::Room;

const WHOLE_SITE: &str = "site";
const FOR_ONE_MAILBOX: i64 = 10;
/// The site's budget lets one in this many of a full room get a code wrong.
const GUESTS_TO_A_WRONG_TRY: u32 = 4;

/// The browser that asks for a code, or gives one.
#[derive(Clone)]
pub struct Asker {
    pub(super) key: BrowserKey,
    pub(super) room: Room,
    /// The handle that last signed in with it.
    known_as: Option<String>,
}

impl Asker {
    pub fn of(f: &Frame) -> Self {
        Self {
            key: BrowserKey::of(f),
            room: f.site.choices.room,
            known_as: f.known_as(),
        }
    }

    pub(super) fn allowance_for(&self, sql: &mut Sql, address: &str) -> QueryResult<Allowance> {
        let owners = email::owners(sql, address)?;
        let is_known = owners
            .iter()
            .any(|owner| Some(owner.summary.handle.to_ascii_lowercase()) == self.known_as);
        Ok(Allowance {
            mailbox: email::mailbox(address),
            is_known,
        })
    }
}

pub(super) struct Allowance {
    mailbox: String,
    /// A browser that has signed in to the address's account draws on nothing that a stranger can use up.
    is_known: bool,
}

impl Allowance {
    pub fn name(&self) -> String {
        secrets::sha(format!("{}:{}", self.is_known, self.mailbox))
    }

    /// Each count that a wrong try goes into, with its most.
    fn counts(&self, room: Room) -> Vec<(String, i64)> {
        let mut counts = vec![(self.name(), FOR_ONE_MAILBOX)];
        if !self.is_known {
            counts.push((
                WHOLE_SITE.to_owned(),
                (room.guests() / GUESTS_TO_A_WRONG_TRY).into(),
            ));
        }
        counts
    }

    pub fn ensure_any_left(&self, tx: &mut Tx, room: Room) -> Result<()> {
        for (name, most) in self.counts(room) {
            let (tries, ends_at) = count_of(tx, &name)?;
            if tries >= most {
                return Err(Error::TooFast(
                    ends_at
                        .timestamp()
                        .duration_since(tx.now.timestamp())
                        .unsigned_abs(),
                ));
            }
        }
        Ok(())
    }

    pub fn count_wrong_try(&self, tx: &mut Tx, room: Room) -> QueryResult<()> {
        for (name, most) in self.counts(room) {
            let (tries, ends_at) = count_of(tx, &name)?;
            if name == WHOLE_SITE && tries + 1 == most {
                tracing::warn!(
                    "{most} mailed codes were wrong in a day; new browsers need a password until {}",
                    ends_at.timestamp()
                );
            }
            let row = (
                wrong_tries::allowance.eq(name),
                wrong_tries::tries.eq(tries + 1),
                wrong_tries::ends_at.eq(ends_at),
            );
            each_dialect!(tx.sql, |sql| diesel::replace_into(wrong_tries::table)
                .values(row)
                .execute(sql))?;
        }
        Ok(())
    }
}

/// The tries so far, and when their day ends. It began with the first of them.
fn count_of(tx: &mut Tx, name: &str) -> QueryResult<(i64, Moment)> {
    let count = wrong_tries::table
        .find(name)
        .filter(wrong_tries::ends_at.gt(tx.now))
        .select((wrong_tries::tries, wrong_tries::ends_at))
        .first(tx.sql)
        .optional()?;
    Ok(count.unwrap_or((0, tx.now + days(1))))
}

pub(super) fn prune(tx: &mut Tx) -> QueryResult<usize> {
    diesel::delete(wrong_tries::table.filter(wrong_tries::ends_at.le(tx.now))).execute(tx.sql)
}
