//! The monthly letter of figures, for admins and managers who ask.

use diesel::dsl::exists;
use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::figure::{Figure, Figures};
use super::report::Report;
use crate::base::calendar::Month;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::features::accounts::{diner, email};
use crate::features::places::{place, powers};
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Letter};
use crate::services::site_settings;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::monthly_letters;
use crate::store::sql::visibility::Audience;
use crate::store::{Reader, Sql, Tx};

/// Nine in the morning of the second, when the month is over in every zone.
const AFTER_THE_MONTH: SignedDuration = SignedDuration::from_hours(33);

pub fn is_wanted(sql: &mut Sql, diner: DinerId) -> QueryResult<bool> {
    diesel::select(exists(monthly_letters::table.find(diner))).get_result(sql)
}

pub fn set_wanted(tx: &mut Tx, diner: DinerId, should_send: bool) -> Result<()> {
    match (is_wanted(tx.sql, diner)?, should_send) {
        (false, true) => schedule(tx, diner),
        (true, false) => erase(tx, diner),
        _ => Ok(()),
    }
}

/// For the first month whose letter is not yet due.
fn schedule(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let zone = site_settings::zone(tx)?;
    let month = Month::of(tx.now - AFTER_THE_MONTH, &zone);
    let row = (
        monthly_letters::diner_id.eq(diner),
        monthly_letters::month.eq(month),
        monthly_letters::due_at.eq(month.plus(1).start(&zone) + AFTER_THE_MONTH),
    );
    each_dialect!(tx.sql, |sql| diesel::replace_into(monthly_letters::table)
        .values(row)
        .execute(sql))?;
    Ok(())
}

/// Gives how many it queued.
pub fn queue_some(tx: &mut Tx) -> Result<usize> {
    let due: Vec<(DinerId, Month)> = monthly_letters::table
        .filter(monthly_letters::due_at.le(tx.now))
        .select((monthly_letters::diner_id, monthly_letters::month))
        .limit(50)
        .load(tx.sql)?;
    for &(diner, month) in &due {
        jobs::enqueue(tx, &MonthlyLetter { diner, month })?;
        schedule(tx, diner)?;
    }
    Ok(due.len())
}

/// It is written only as it is sent, of the places that its reader manages then.
#[derive(Serialize, Deserialize)]
pub struct MonthlyLetter {
    diner: DinerId,
    month: Month,
}

impl Job for MonthlyLetter {
    const KIND: &'static str = "monthly_letter";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        match store.read_blocking(|db| self.write(db, config))? {
            Some(letter) if mail::is_set_up(config) => letter.send(attempt, &self).map(drop),
            _ => Ok(()),
        }
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.diner)
    }
}

impl MonthlyLetter {
    fn write(&self, db: &mut Reader, config: &Config) -> Result<Option<Letter>> {
        let Some((to, language)) = email::of_diner(db.sql, self.diner)? else {
            return Ok(None);
        };
        let reader = diner::get(db.sql, self.diner)?;
        let reach = powers::granted_to(db.sql, &reader)?.manages;
        if reach.is_empty() || !is_wanted(db.sql, self.diner)? {
            return Ok(None);
        }
        let (site, places) = (
            site_settings::site(db.sql, config)?,
            place::all(db.sql, Audience::Admins)?,
        );
        let report = Report::load(db, &reach, places, [self.month; 2], &site.zone)?;
        let mut rows = report.by_place(None);
        if rows.len() != 1 {
            rows.retain(|(_, figures)| !figures.is_blank());
            rows.insert(0, (message("all-places"), report.total(None)));
        }
        let paragraphs: Vec<_> = rows
            .into_iter()
            .map(|(name, figures)| paragraph(name, figures, language))
            .collect();
        let subject = message("mail-monthly-subject")
            .with("site", &site.name)
            .with("month", language.month(self.month));
        let url = format!("{}/admin/insights?month={}", config.origin(), self.month);
        let body = message("mail-monthly-body")
            .with("figures", paragraphs.join("\n\n"))
            .with("url", &url);
        Ok(Some(
            Letter::new(self.diner, &to, language, subject, body)
                .with_button(&url, "mail-report-button"),
        ))
    }
}

fn paragraph(name: Message, figures: Figures, language: Language) -> String {
    let mut lines = vec![name.in_language(language).to_string()];
    for figure in Figure::ALL {
        let label = message(figure.names().label).in_language(language);
        lines.push(format!("- {label}: {}", figures[figure]));
    }
    lines.join("\n")
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(monthly_letters::table.find(diner)).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"wants_monthly_letter": is_wanted(db.sql, diner)?}))
}
