//! Imports follows: every row is read and sorted first, and then each pair is applied once.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, anyhow, bail};

use super::cells::{self, Calendar, quoted};
use super::layout::Columns;
use super::report::Report;
use super::staging::Staging;
use super::table::{Row, Table};
use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::features::accounts::Handle;
use crate::features::accounts::lookup::{DinerKey, KnownDiners};
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::follows::bulk::{self, Follow, Verdict};
use crate::features::follows::graph::MAX_FOLLOWS;
use crate::store::Store;
use crate::store::sql::visibility::Status;

pub const COLUMNS: Columns = Columns {
    names: &[
        &["diner_id", "follower_id", "follower", "source"],
        &["follow_diner_id", "followee_id", "followee", "target"],
        &["is_valid"],
        &["create_date", "created_at"],
        &["update_date", "updated_at"],
    ],
    required: 2,
    may_be_bare: true,
};
const FAN: usize = 0;
const STAR: usize = 1;
const IS_VALID: usize = 2;
const CREATED: usize = 3;
const UPDATED: usize = 4;

const PAIRS_PER_COMMIT: usize = 2000;

pub struct Options {
    pub create_missing: bool,
    pub calendar: Calendar,
}

pub fn import(store: &Store, table: &Table, options: &Options, report: &mut Report) -> Result<()> {
    let mut reading = Reading {
        store,
        options,
        staging: Staging::new()?,
        rows: 0,
        last_line: 0,
        unwritten: HashSet::new(),
    };
    table.each_batch("Reading", report, |rows, report| {
        reading.stage(rows, report)
    })?;

    report.begin("Importing", reading.rows);
    report.count("Imported", 0);
    let start = store.now().0 - reading.last_line as i64;
    let (mut batch, mut unwritten) = (Vec::<(u64, Follow)>::new(), HashMap::new());
    for (position, row) in (0..).zip(reading.staging.by_pair()?) {
        let (line, mut follow) = row?;
        if !follow.is_dated {
            // A microsecond apart, these keep the file's order.
            (follow.created_at, follow.updated_at) = (Moment(start + line), Moment(start + line));
        }
        if let Some((_, held)) = batch
            .last_mut()
            .filter(|(_, held)| (held.fan, held.star) == (follow.fan, follow.star))
        {
            held.created_at = held.created_at.min(follow.created_at);
            report.count("Repeated pairs", 1);
            continue;
        }
        if batch.len() == PAIRS_PER_COMMIT {
            apply(store, std::mem::take(&mut batch), &mut unwritten, report)?;
            report.reach(position);
        }
        batch.push((line as u64, follow));
    }
    apply(store, batch, &mut unwritten, report)
}

fn apply(
    store: &Store,
    batch: Vec<(u64, Follow)>,
    unwritten: &mut HashMap<DinerId, usize>,
    report: &mut Report,
) -> Result<()> {
    let follows = Vec::from_iter(batch.iter().map(|(_, follow)| *follow));
    let verdicts = if report.is_dry_run {
        store.read_blocking(|db| Ok(bulk::judge(db.sql, &follows, unwritten)?))?
    } else {
        store.write_batch(move |tx| Ok(bulk::apply(tx, &follows)?))?
    };
    for ((line, follow), verdict) in batch.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Apply if follow.is_valid => report.count("Imported", 1),
            Verdict::Apply => report.count("Imported as ended", 1),
            Verdict::Unchanged => report.count("Already here", 1),
            Verdict::Blocked => report.refuse(line, "one of them has blocked the other"),
            Verdict::OverLimit => report.refuse(
                line,
                format!(
                    "diner {} already follows {MAX_FOLLOWS}, the most",
                    follow.fan
                ),
            ),
        }
        if report.is_dry_run && verdict == Verdict::Apply && follow.is_valid {
            *unwritten.entry(follow.fan).or_default() += 1;
        }
    }
    Ok(())
}

struct Reading<'a> {
    store: &'a Store,
    options: &'a Options,
    staging: Staging,
    rows: u64,
    last_line: u64,
    /// The diners whom a dry run would have created.
    unwritten: HashSet<DinerId>,
}

struct Parsed {
    line: u64,
    pair: [DinerKey; 2],
    is_valid: bool,
    created_at: Option<Moment>,
    updated_at: Option<Moment>,
}

impl Reading<'_> {
    fn stage(&mut self, rows: Vec<Row>, report: &mut Report) -> Result<()> {
        let parse = |row: &Row| {
            self.parse(row)
                .map_err(|why| report.refuse(row.line, why))
                .ok()
        };
        let rows = Vec::from_iter(rows.iter().filter_map(parse));
        let mut known = self.store.read_blocking(|db| {
            Ok(KnownDiners::load(
                db.sql,
                rows.iter().flat_map(|row| &row.pair),
            )?)
        })?;
        if self.options.create_missing {
            self.create_missing(&rows, &mut known, report)?;
        }
        for row in rows {
            match self
                .find(&known, &row.pair[0])
                .and_then(|fan| Ok((fan, self.find(&known, &row.pair[1])?)))
            {
                Err(why) => report.refuse(row.line, why),
                Ok((fan, star)) if fan == star => report.count("Self-follows skipped", 1),
                Ok((fan, star)) => {
                    let dated = row.updated_at.or(row.created_at);
                    let updated_at = dated.unwrap_or(Moment(0));
                    let (is_valid, created_at) =
                        (row.is_valid, row.created_at.unwrap_or(updated_at));
                    self.staging.add(
                        row.line,
                        &Follow {
                            fan,
                            star,
                            is_valid,
                            is_dated: dated.is_some(),
                            created_at,
                            updated_at,
                        },
                    )?;
                    (self.rows, self.last_line) = (self.rows + 1, row.line);
                }
            }
        }
        Ok(())
    }

    fn parse(&self, row: &Row) -> Result<Parsed> {
        let named = |column: usize| match (row.text(column), cells::id(row.text(column))) {
            ("", _) => bail!("{} is empty", COLUMNS.names[column][0]),
            (_, Some(id)) => id.map(DinerKey::Id),
            (cell, None) => cell
                .parse()
                .map(DinerKey::Handle)
                .map_err(|_| anyhow!("{} is neither an id nor a handle", quoted(cell))),
        };
        Ok(Parsed {
            line: row.line,
            pair: [named(FAN)?, named(STAR)?],
            is_valid: row.get(IS_VALID).map_or(Ok(true), cells::truth)?,
            created_at: self.options.calendar.moment(row.text(CREATED))?,
            updated_at: self.options.calendar.moment(row.text(UPDATED))?,
        })
    }

    fn find(&self, known: &KnownDiners, named: &DinerKey) -> Result<DinerId> {
        match (known.get(named), named) {
            (Some(listed), _) if listed.status == Status::Deleted => {
                bail!("diner {} was deleted", listed.id)
            }
            (Some(listed), _) => Ok(listed.id),
            (None, DinerKey::Id(id)) if self.unwritten.contains(id) => Ok(*id),
            (None, DinerKey::Id(id)) if self.options.create_missing => {
                bail!("the handle diner{id} is someone else's")
            }
            (None, DinerKey::Id(id)) => {
                bail!("no diner has the id {id}; import diners first, or use --create-missing")
            }
            (None, DinerKey::Handle(handle)) => bail!("no diner has the handle {handle}"),
        }
    }

    fn create_missing(
        &mut self,
        rows: &[Parsed],
        known: &mut KnownDiners,
        report: &mut Report,
    ) -> Result<()> {
        let mut missing = HashMap::new();
        for named in rows
            .iter()
            .flat_map(|row| &row.pair)
            .filter(|named| known.get(named).is_none())
        {
            if let DinerKey::Id(id) = named
                && !self.unwritten.contains(id)
            {
                missing.insert(
                    *id,
                    format!("diner{id}")
                        .parse::<Handle>()
                        .ok()
                        .context("an id makes no handle")?,
                );
            }
        }
        let handles = Vec::from_iter(missing.values().cloned().map(DinerKey::Handle));
        let taken = self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, &handles)?))?;
        missing.retain(|_, handle| taken.with_handle(handle).is_none());
        report.count("Diners created", missing.len());
        if report.is_dry_run {
            self.unwritten.extend(missing.keys());
        } else if !missing.is_empty() {
            missing
                .iter()
                .for_each(|(id, handle)| known.add(*id, handle));
            let new = |(id, handle)| NewDiner {
                imported: Some(new_diner::Imported {
                    id: Some(id),
                    ..Default::default()
                }),
                ..NewDiner::named_after(handle)
            };
            let new = Vec::from_iter(missing.into_iter().map(new));
            self.store
                .write_batch(move |tx| new_diner::create_all(tx, &new))?;
        }
        Ok(())
    }
}
