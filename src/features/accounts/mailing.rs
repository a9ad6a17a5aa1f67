//! Mails invitations one at a time, at a pace that a relay will put up with.

use diesel::dsl::{count, count_star};
use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::link_letter::{LinkLetter, Topic};
use super::{consent, member_record};
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::audit::{self, Actor};
use crate::services::jobs::{self, Attempt, Job};
use crate::services::mail;
use crate::services::site_settings;
use crate::store::sql::schema::{diners, invitations};
use crate::store::sql::visibility::Status;
use crate::store::{Sql, Tx};

/// The letters an hour that an admin can choose from.
pub const PACES: [u32; 3] = [60, 300, 1200];

/// It queues the next member's letter, and then itself.
#[derive(Serialize, Deserialize)]
pub struct Mailing {
    pub per_hour: u32,
    /// For members whose list names none.
    pub language: Language,
    /// It also writes to those who were mailed before.
    pub is_reminder: bool,
    pub after: DinerId,
}

/// Of the members who have yet to accept.
pub struct Tally {
    pub waiting: i64,
    pub with_address: i64,
    /// They have an address, and are not mailed. The other counts of addresses leave them out.
    pub refused_offers: i64,
    pub mailed: i64,
}

pub fn tally(sql: &mut Sql) -> QueryResult<Tally> {
    let (all, addresses): (i64, i64) = waiting()
        .select((count_star(), count(diners::email)))
        .get_result(sql)?;
    let (with_address, mailed) = waiting()
        .filter(consent::has_not_refused())
        .select((count(diners::email), count(invitations::mailed_at)))
        .get_result(sql)?;
    Ok(Tally {
        waiting: all,
        with_address,
        refused_offers: addresses - with_address,
        mailed,
    })
}

/// It takes the place of any mailing under way.
pub fn start(tx: &mut Tx, mailing: &Mailing, actor: Actor) -> Result<()> {
    jobs::cancel_all::<Mailing>(tx)?;
    jobs::enqueue(tx, mailing)?;
    audit::act("audit-invitations-mailed").record(tx, actor)
}

/// While the relay refuses, letters pile up to be tried again. They stop too.
pub fn stop(tx: &mut Tx, actor: Actor) -> Result<()> {
    jobs::cancel_for_owners::<LinkLetter>(tx, Status::Invited)?;
    jobs::cancel_all::<Mailing>(tx)?;
    audit::act("audit-mailing-stopped").record(tx, actor)
}

impl Job for Mailing {
    const KIND: &'static str = "mail_invitations";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            let Some((diner, address)) = self.next_member(tx.sql)? else {
                return Ok(());
            };
            let listed = member_record::of(tx.sql, diner)?.language();
            let wanted = listed.into_iter().chain([self.language]);
            let language = site_settings::choices(tx.sql)?.language_for(wanted);
            jobs::enqueue(
                tx,
                &LinkLetter {
                    topic: Topic::Invitation,
                    diner,
                    address,
                    language,
                },
            )?;
            let pause = SignedDuration::from_hours(1) / self.per_hour.max(1) as i32;
            jobs::enqueue_at(
                tx,
                &Self {
                    after: diner,
                    ..self
                },
                tx.now + pause,
            )
        })
    }

    fn can_run(config: &Config) -> bool {
        mail::is_set_up(config)
    }
}

impl Mailing {
    fn next_member(&self, sql: &mut Sql) -> QueryResult<Option<(DinerId, String)>> {
        let is_due = invitations::mailed_at
            .is_null()
            .or(self.is_reminder.into_sql::<diesel::sql_types::Bool>());
        waiting()
            .filter(diners::id.gt(self.after))
            .filter(diners::email.is_not_null().and(is_due))
            .filter(consent::has_not_refused())
            .filter(jobs::has_none_waiting::<LinkLetter>())
            .order(diners::id)
            .select((diners::id, diners::email.assume_not_null()))
            .first(sql)
            .optional()
    }
}

#[diesel::dsl::auto_type]
fn waiting() -> _ {
    let invited: Status = Status::Invited;
    diners::table
        .inner_join(invitations::table)
        .filter(diners::status.eq(invited))
}
