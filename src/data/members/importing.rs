//! The job that imports an uploaded sheet, and how far it has come.

use diesel::dsl::exists;
use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::matching::Matching;
use super::reading::{self, Outcome};
use super::sheets;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::services::audit::{self, Actor};
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::site_settings;
use crate::store::sql::schema::{member_imports, member_sheets};
use crate::store::{Sql, Tx};

/// If its server says nothing for this long, another starts over. Those already imported are then found to be here.
const SILENCE_ALLOWED: SignedDuration = SignedDuration::from_mins(1);

pub struct Import {
    pub sheet: i64,
    pub started_at: Moment,
    pub percent: i16,
    pub outcome: Option<Outcome>,
}

/// A sheet is imported only once.
pub fn start(tx: &mut Tx, sheet: i64, matching: &Matching, actor: Actor) -> Result<()> {
    if find(tx.sql, sheet)?.is_some() {
        return Ok(());
    }
    if !diesel::select(exists(member_sheets::table.find(sheet))).get_result(tx.sql)? {
        return Err(Error::NotFound);
    }
    let row = (
        member_imports::sheet_id.eq(sheet),
        member_imports::started_at.eq(tx.now),
        member_imports::percent.eq(0),
    );
    diesel::insert_into(member_imports::table)
        .values(row)
        .execute(tx.sql)?;
    jobs::enqueue(
        tx,
        &ImportMembers {
            sheet,
            matching: matching.clone(),
        },
    )?;
    audit::act("audit-members-imported").record(tx, actor)
}

pub fn find(sql: &mut Sql, sheet: i64) -> Result<Option<Import>> {
    member_imports::table
        .find(sheet)
        .first(sql)
        .optional()?
        .map(parse)
        .transpose()
}

pub fn latest(sql: &mut Sql) -> Result<Vec<Import>> {
    let rows = member_imports::table
        .order(member_imports::sheet_id.desc())
        .limit(5);
    rows.load(sql)?.into_iter().map(parse).collect()
}

fn parse(
    (sheet, started_at, percent, outcome): (i64, Moment, i16, Option<String>),
) -> Result<Import> {
    let outcome = outcome
        .map(|json| serde_json::from_str(&json))
        .transpose()?;
    Ok(Import {
        sheet,
        started_at,
        percent,
        outcome,
    })
}

#[derive(Serialize, Deserialize)]
pub struct ImportMembers {
    sheet: i64,
    matching: Matching,
}

impl Job for ImportMembers {
    const KIND: &'static str = "import_members";
    const RETRIES: Retries = Retries {
        first_wait: SILENCE_ALLOWED,
        ..Retries::FOR_EVER
    };

    fn run(self, attempt: &Attempt) -> Result<()> {
        let (sheet, jobs::Context { store, config, .. }) = (self.sheet, attempt.context);
        let (uploaded, site) = store.read_blocking(|db| {
            Ok((
                sheets::load(db.sql, sheet)?,
                site_settings::site(db.sql, config)?,
            ))
        })?;
        let note_progress = |percent: u64| {
            attempt.carry_on(SILENCE_ALLOWED, move |tx| {
                diesel::update(member_imports::table.find(sheet))
                    .set(member_imports::percent.eq(percent as i16))
                    .execute(tx.sql)?;
                Ok(())
            })
        };
        let outcome = serde_json::to_string(&reading::import(
            store,
            &uploaded,
            self.matching,
            &site.zone,
            &note_progress,
        )?)?;
        attempt.finish_with(move |tx| {
            diesel::update(member_imports::table.find(sheet))
                .set(member_imports::outcome.eq(&outcome))
                .execute(tx.sql)?;
            sheets::delete(tx, sheet)?;
            Ok(())
        })
    }
}
