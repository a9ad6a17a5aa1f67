//! A winner's two letters: the news, if they asked for it, and a reminder before the deadline.

use diesel::prelude::*;

use super::awards::{Award, Claim, reminder_time};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::message;
use crate::features::accounts::email;
use crate::features::lotteries::lottery;
use crate::services::mail::{self, Letter};
use crate::store::sql::schema::awards;
use crate::store::{Sql, Tx};
use crate::web::paths;

pub fn due(sql: &mut Sql, now: Moment) -> QueryResult<Vec<Award>> {
    awards::table.filter(awards::mail_due_at.le(now)).limit(200).select(Award::as_select()).load(sql)
}

pub fn queue_what_is_due(tx: &mut Tx, config: &Config) -> Result<()> {
    for award in due(tx.sql, tx.now)? {
        let reminder = Some(reminder_time(award.created_at, award.deadline)).filter(|time| *time > tx.now);
        diesel::update(awards::table.find(award.id)).set(awards::mail_due_at.eq(reminder)).execute(tx.sql)?;
        let address = email::of_diner(tx.sql, award.diner_id)?;
        let Some((to, language)) = address.filter(|_| award.claim(tx.now) == Claim::Waiting) else {
            continue;
        };
        let lottery = lottery::get(tx.sql, award.lottery_id)?;
        let prize = lottery.plan.prize_name(award.prize);
        let subject = message(if reminder.is_some() { "mail-won-subject" } else { "mail-reminder-subject" });
        let body = message("mail-won-body")
            .with("prize", prize)
            .with("title", &lottery.plan.title)
            .with("deadline", lottery.time(&language, &award.deadline))
            .with("url", config.origin() + &paths::lottery(lottery.id));
        mail::queue(
            tx,
            Letter { diner: award.diner_id, to: &to, language, subject: subject.with("prize", prize), body },
        )?;
    }
    Ok(())
}
