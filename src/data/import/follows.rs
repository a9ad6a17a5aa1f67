//! Imports follows: every row is read and sorted first, and then each pair is applied once.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Result, anyhow, bail, ensure};

use super::cells::{self, Calendar};
use super::edge_list::WEIGHT;
use super::names::{Name, Naming};
use super::report::Report;
use super::staging::Staging;
use super::table::{Record, Table};
use crate::base::clock::Moment;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::Handle;
use crate::features::accounts::lookup::{DinerKey, KnownDiners};
use crate::features::accounts::new_diner::{self, Imported, NewDiner};
use crate::features::follows::bulk::{self, Verdict};
use crate::features::follows::graph::{Follow, MAX_FOLLOWS};
use crate::store::Store;

const PAIRS_PER_COMMIT: usize = 2000;

pub struct Options {
    pub create_missing: bool,
    pub goes_both_ways: bool,
    pub naming: Naming,
    pub calendar: Calendar,
}

pub fn import(store: &Store, table: &Table, options: &Options, report: &mut Report) -> Result<()> {
    let mut reading = Reading {
        store,
        options,
        staging: Staging::new()?,
        rows: 0,
        last_line: 0,
        created: HashSet::new(),
    };
    table.each_batch(message("task-checking"), report, |records, report| {
        reading.stage(records, report)
    })?;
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
            report.count("tally-repeated", 1);
            continue;
        }
        if batch.len() == PAIRS_PER_COMMIT {
            apply(store, std::mem::take(&mut batch), &mut unwritten, report)?;
            report.progress(&message("task-importing"), position, reading.rows)?;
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
    let follows: Vec<_> = batch.iter().map(|(_, follow)| *follow).collect();
    let verdicts = if report.is_dry_run {
        store.read_blocking(|db| Ok(bulk::judge(db.sql, &follows, unwritten)?))?
    } else {
        store.write_batch(move |tx| Ok(bulk::apply(tx, &follows)?))?
    };
    for ((line, follow), verdict) in batch.into_iter().zip(verdicts) {
        match verdict {
            Verdict::Apply if follow.is_valid => report.count("tally-imported", 1),
            Verdict::Apply => report.count("tally-imported-as-ended", 1),
            Verdict::Unchanged => report.count("tally-already-here", 1),
            Verdict::Blocked => report.refuse(line, anyhow!("one of them has blocked the other")),
            Verdict::NeedsApproval => {
                report.refuse(line, anyhow!("the followed diner approves each fan"))
            }
            Verdict::OverLimit => report.refuse(
                line,
                anyhow!(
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
    /// Those made for this batch. A dry run keeps all whom it would have made.
    created: HashSet<DinerId>,
}

struct Parsed {
    line: u64,
    pair: [Name; 2],
    is_valid: bool,
    created_at: Option<Moment>,
    updated_at: Option<Moment>,
}

impl Reading<'_> {
    fn stage(&mut self, records: &[Record], report: &mut Report) -> Result<()> {
        let parse = |record| {
            self.parse(record)
                .map_err(|why| report.refuse(record.line, why))
                .ok()
        };
        let rows: Vec<_> = records.iter().filter_map(parse).collect();
        let names = || rows.iter().flat_map(|row| &row.pair);
        let known = self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, names().flat_map(Name::keys))?))?;
        if self.options.create_missing {
            let unknown = names().filter(|name| matches!(name.find(&known), Ok(None)));
            self.create_missing(unknown.filter_map(Name::id).collect(), report)?;
        }
        for row in &rows {
            match row.pair.each_ref().map(|name| self.find(&known, name)) {
                [Err(why), _] | [_, Err(why)] => report.refuse(row.line, why),
                [Ok(fan), Ok(star)] if fan == star => report.count("tally-self-follows", 1),
                [Ok(fan), Ok(star)] => {
                    self.add(row, fan, star)?;
                    if self.options.goes_both_ways {
                        self.add(row, star, fan)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, row: &Parsed, fan: DinerId, star: DinerId) -> Result<()> {
        let dated = row.updated_at.or(row.created_at);
        let updated_at = dated.unwrap_or(Moment(0));
        let follow = Follow {
            fan,
            star,
            is_valid: row.is_valid,
            is_dated: dated.is_some(),
            created_at: row.created_at.unwrap_or(updated_at),
            updated_at,
        };
        (self.rows, self.last_line) = (self.rows + 1, row.line);
        self.staging.add(row.line, &follow)
    }

    fn parse(&self, record: &Record) -> Result<Parsed> {
        record.ensure_whole()?;
        let name = |field| match record.filled(field) {
            Some(cell) => self.options.naming.read(cell),
            None => bail!(message("import-empty-cell").with("field", field)),
        };
        // Such lists use 0 or -1 for a follow that has ended, and also for distrust.
        let is_positive = |weight: &str| weight.parse::<f64>().is_ok_and(|weight| weight > 0.0);
        ensure!(
            record.get(WEIGHT).is_none_or(is_positive),
            "its weight is not a number above 0"
        );
        Ok(Parsed {
            line: record.line,
            pair: [name("diner_id")?, name("follow_diner_id")?],
            is_valid: record
                .get("is_valid")
                .map_or(Ok(true), |cell| cells::truth("is_valid", cell))?,
            created_at: self.options.calendar.moment(record.text("create_date"))?,
            updated_at: self.options.calendar.moment(record.text("update_date"))?,
        })
    }

    fn find(&self, known: &KnownDiners, name: &Name) -> Result<DinerId> {
        let created = name.id().filter(|id| self.created.contains(id));
        name.find(known)?.or(created).ok_or_else(|| {
            let id = name.id().unwrap_or(DinerId(0));
            if self.options.create_missing {
                anyhow!("the handle diner{id} is someone else's")
            } else {
                anyhow!("no diner has the id {id}; import diners first, or use --create-missing")
            }
        })
    }

    fn create_missing(&mut self, unknown: BTreeSet<DinerId>, report: &mut Report) -> Result<()> {
        if !report.is_dry_run {
            self.created.clear();
        }
        let mut new = Vec::new();
        for id in unknown.into_iter().filter(|id| !self.created.contains(id)) {
            new.push(NewDiner {
                imported: Some(Imported {
                    id: Some(id),
                    ..Imported::default()
                }),
                ..NewDiner::named_after(format!("diner{id}").parse::<Handle>()?)
            });
        }
        let handles: Vec<_> = new
            .iter()
            .map(|new| DinerKey::handle(&new.handle))
            .collect();
        let taken = self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, &handles)?))?;
        new.retain(|new| taken.one(&DinerKey::handle(&new.handle)).is_none());
        report.count("tally-diners-created", new.len());
        self.created.extend(new.iter().filter_map(NewDiner::id));
        if !report.is_dry_run && !new.is_empty() {
            self.store
                .write_batch(move |tx| new_diner::create_all(tx, &new))?;
        }
        Ok(())
    }
}
