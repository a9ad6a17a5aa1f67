//! Imports diners. Only a list of members to invite changes anyone who is already here.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::cells::quoted;
use super::ledger::{Ledger, Mention};
use super::member::{Member, Options};
use super::recognition::{Identified, Known};
use super::report::Report;
use super::stamps;
use super::table::Table;
use super::verdict::{Judge, Verdict, leave_alone};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::Handle;
use crate::features::accounts::correction::Correction;
use crate::features::accounts::lookup::{self, DinerKey, KnownDiners};
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::store::Store;
use crate::store::sql::visibility::Status;

/// Each takes a few statements of its own.
const CORRECTED_PER_COMMIT: usize = 50;

/// Rows go in this order, so that a new id or a derived handle never takes what a later row owns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    IdAndHandle,
    IdOnly,
    UserNameOnly,
    Neither,
}

pub fn import(store: &Store, table: &Table, options: &Options, report: &mut Report) -> Result<()> {
    let mut import = Import {
        store,
        options,
        ledger: Ledger::new()?,
    };
    let (mut highest_id, mut turns) = (None, BTreeSet::new());
    table.each_batch(message("task-checking"), report, |records, report| {
        let parse = |record| {
            Member::parse(record, options)
                .map_err(|why| report.refuse(record.line, why))
                .ok()
        };
        let members: Vec<_> = records.iter().filter_map(parse).collect();
        highest_id = highest_id.max(members.iter().filter_map(|member| member.diner.id()).max());
        turns.extend(members.iter().map(turn_of));
        import.note_refusals(&members)?;
        import.check_ids(&members)
    })?;
    if let Some(highest) = highest_id
        && !report.is_dry_run
    {
        store.write_blocking(move |tx| lookup::reserve_ids(tx, highest))?;
    }
    for turn in turns {
        table.each_batch(message("task-importing"), report, |records, report| {
            let members = records
                .iter()
                .flat_map(|record| Member::parse(record, options));
            import.create(
                members.filter(|member| turn_of(member) == turn).collect(),
                report,
            )
        })?;
    }
    Ok(())
}

fn turn_of(member: &Member) -> Turn {
    match member.diner.id() {
        Some(_) if member.has_own_handle => Turn::IdAndHandle,
        Some(_) => Turn::IdOnly,
        None if member.user_name.is_empty() => Turn::Neither,
        None => Turn::UserNameOnly,
    }
}

struct Import<'a> {
    store: &'a Store,
    options: &'a Options,
    ledger: Ledger,
}

impl Import<'_> {
    /// The follows that come next name diners by id, so a clash would tie them to the wrong person.
    fn check_ids(&mut self, members: &[Member]) -> Result<()> {
        let known = self.look_up(
            members
                .iter()
                .filter_map(|member| member.diner.id())
                .map(DinerKey::Id),
        )?;
        for member in members {
            let Some(id) = member.diner.id() else {
                continue;
            };
            let clash = |key| message(key).with("line", member.line).with("id", id);
            let digest = member.digest(1);
            if let Some(owner) = known
                .one(&DinerKey::Id(id))
                .filter(|owner| owner.status != Status::Deleted)
            {
                let has_their_handle = member
                    .handles
                    .iter()
                    .any(|handle| handle.key() == owner.handle_key);
                let is_them = has_their_handle || owner.imported_as.as_ref() == Some(&digest);
                ensure!(
                    is_them,
                    clash("import-id-taken").with("handle", &owner.handle_key)
                );
            }
            ensure!(
                self.ledger.mention(("id", id), digest)? != Mention::Differs,
                clash("import-id-twice")
            );
        }
        Ok(())
    }

    /// One row's refusal holds for its address, whatever the others say.
    fn note_refusals(&mut self, members: &[Member]) -> Result<()> {
        for member in members.iter().filter(|member| member.refuses_offers()) {
            if let Some(address) = &member.diner.email {
                self.ledger.mention(("refused", address), ())?;
            }
        }
        Ok(())
    }

    fn look_up(&self, keys: impl Iterator<Item = DinerKey>) -> Result<KnownDiners> {
        let keys: Vec<_> = keys.into_iter().collect();
        Ok(self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, &keys)?))?)
    }

    fn create(&mut self, members: Vec<Member>, report: &mut Report) -> Result<()> {
        let rows = members
            .into_iter()
            .map(|member| self.identify(member))
            .collect::<Result<Vec<_>>>()?;
        let known = self
            .store
            .read_blocking(|db| Known::load(db.sql, &rows, self.options.is_invited))?;
        let (mut new, mut corrections) = (Vec::new(), Vec::new());
        let mut stamped = Vec::new();
        for mut row in rows {
            let line = row.member.line;
            if known.has_anothers_number(&row) {
                row.member.give_up_number();
            }
            let verdict = self.judge(&row, &known, report)?;
            if let Some(listed) = row.member.stamps
                && let Some(holder) = self.holder_of(&row, &verdict, &known)
            {
                stamped.push((holder, listed));
            }
            match verdict {
                Verdict::New(handle) => {
                    if known.owner_of_number(&row.member).is_some() {
                        row.member.give_up_number();
                    }
                    new.push(admit(row, handle, report));
                }
                Verdict::Corrected(id, correction) => {
                    report.count("tally-corrected", 1);
                    report.note_each(line, row.member.remarks);
                    corrections.push((id, correction));
                }
                Verdict::AlreadyHere(remark) => {
                    report.count("tally-already-here", 1);
                    report.note_each(line, remark.into_iter().chain(row.member.remarks));
                }
                Verdict::Left => report.count("tally-left", 1),
                Verdict::Refused(why) => report.refuse(line, why),
            }
        }
        if !report.is_dry_run {
            self.store_rows(new, corrections)?;
        }
        stamps::import(self.store, &stamped, report)
    }

    /// Whose a row's stamps are.
    fn holder_of(&self, row: &Identified, verdict: &Verdict, known: &Known) -> Option<DinerKey> {
        match verdict {
            Verdict::New(handle) => Some(DinerKey::handle(handle)),
            Verdict::Corrected(id, _) => Some(DinerKey::Id(*id)),
            Verdict::AlreadyHere(_) if self.options.is_invited => {
                Some(DinerKey::Id(known.same_member(row)?.id))
            }
            Verdict::AlreadyHere(_) | Verdict::Left | Verdict::Refused(_) => None,
        }
    }

    fn store_rows(
        &self,
        new: Vec<NewDiner>,
        mut corrections: Vec<(DinerId, Correction)>,
    ) -> Result<()> {
        if !new.is_empty() {
            self.store
                .write_batch(move |tx| new_diner::create_all(tx, &new))?;
        }
        while !corrections.is_empty() {
            let some =
                corrections.split_off(corrections.len().saturating_sub(CORRECTED_PER_COMMIT));
            self.store.write_batch(move |tx| {
                some.iter()
                    .try_for_each(|(id, correction)| correction.apply(tx, *id))
            })?;
        }
        Ok(())
    }

    fn identify(&mut self, mut member: Member) -> Result<Identified> {
        if let Some(address) = &member.diner.email
            && !member.refuses_offers()
            && self.ledger.knows(("refused", address))?
        {
            member.share_refusal(self.options.calendar.now);
        }
        let number = member.record().number_key();
        // A row that repeats both a name and its number is no namesake.
        let person = (member.digest(0), member.diner.id());
        let mention = match &number {
            Some(number) => self.ledger.mention(("number", number), &person)?,
            None => Mention::First,
        };
        if mention == Mention::Differs {
            member.give_up_number();
        }
        let namesake = if member.may_have_namesakes() {
            self.ledger.count(member.digest(0))?
        } else {
            1
        };
        Ok(Identified {
            digest: member.digest(namesake),
            is_repeat: mention == Mention::Agrees && member.may_have_namesakes(),
            member,
        })
    }

    fn judge(&mut self, row: &Identified, known: &Known, report: &mut Report) -> Result<Verdict> {
        let (member, id) = (&row.member, row.member.diner.id());
        let NewDiner {
            name, bio, email, ..
        } = &member.diner;
        match self
            .ledger
            .mention((&row.digest, id), (name.to_lowercase(), bio, email))?
        {
            Mention::First if !(row.is_repeat && self.options.is_invited) => {}
            Mention::First | Mention::Agrees => return Ok(Verdict::AlreadyHere(None)),
            Mention::Differs => return Ok(Verdict::Refused(message("import-repeat-differs"))),
        }
        let verdict = if self.options.is_invited {
            Judge {
                known,
                options: self.options,
                ledger: &mut self.ledger,
                report,
            }
            .judge(row)?
        } else {
            known
                .earlier_account(row)
                .map(|here| leave_alone(here, member))
        };
        if let Some(verdict) = verdict {
            return Ok(verdict);
        }
        for handle in &member.handles {
            // The ledger has those of this batch, and all those of a dry run.
            if known.diners.one(&DinerKey::handle(handle)).is_none()
                && self.ledger.mention(("handle", handle.key()), ())? == Mention::First
            {
                return Ok(Verdict::New(handle.clone()));
            }
        }
        Ok(Verdict::Refused(
            message("import-handle-taken").with("handle", &member.handles[0]),
        ))
    }
}

fn admit(
    Identified { member, digest, .. }: Identified,
    handle: Handle,
    report: &mut Report,
) -> NewDiner {
    report.note_each(member.line, member.remarks);
    if !member.has_own_handle && !member.user_name.is_empty() {
        let derived = message("import-derived")
            .with("cell", quoted(&member.user_name))
            .with("handle", &handle);
        report.note(member.line, derived);
    }
    let mut diner = NewDiner {
        handle,
        ..member.diner
    };
    if let Some(imported) = &mut diner.imported {
        // An invited member may choose another handle.
        imported.name_digest = (imported.is_invited || !member.has_own_handle).then_some(digest);
    }
    report.count("tally-imported", 1);
    match diner.status() {
        Status::Active => {
            report.count("tally-public", 1);
            report.count("tally-no-password", diner.password.is_none().into());
        }
        Status::Invited => report.count("tally-invited", 1),
        Status::Suspended | Status::Deleted => report.count("tally-suspended", 1),
    }
    diner
}
