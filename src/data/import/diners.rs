//! Imports diners. It never changes one who is already here.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::cells::quoted;
use super::ledger::{Ledger, Mention};
use super::member::{Member, Options};
use super::report::Report;
use super::table::Table;
use crate::base::i18n::{Message, message};
use crate::base::text;
use crate::features::accounts::Handle;
use crate::features::accounts::lookup::{self, DinerKey, KnownDiner, KnownDiners};
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::store::Store;
use crate::store::sql::visibility::Status;

/// Rows go in this order, so that a new id or a derived handle never takes what a later row owns.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Turn {
    IdAndHandle,
    IdOnly,
    UserNameOnly,
    Neither,
}

enum Verdict {
    New(Handle),
    /// With a remark, if the one who is here may be somebody else.
    AlreadyHere(Option<Message>),
    Refused(Message),
}

pub fn import(store: &Store, table: &Table, options: &Options, report: &mut Report) -> Result<()> {
    let mut import = Import {
        store,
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
        import.check_ids(&members)
    })?;
    if let Some(highest) = highest_id.filter(|_| !report.is_dry_run) {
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

    fn look_up(&self, keys: impl Iterator<Item = DinerKey>) -> Result<KnownDiners> {
        let keys: Vec<_> = keys.into_iter().collect();
        Ok(self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, &keys)?))?)
    }

    fn create(&mut self, members: Vec<Member>, report: &mut Report) -> Result<()> {
        let mut identified = Vec::new();
        for member in members {
            let namesake = if member.may_have_namesakes() {
                self.ledger.count(member.digest(0))?
            } else {
                1
            };
            identified.push((member.digest(namesake), member));
        }
        let known = self.look_up(
            identified
                .iter()
                .flat_map(|(digest, member)| keys_of(member, digest)),
        )?;
        let mut new = Vec::new();
        for (digest, member) in identified {
            match self.judge(&member, &digest, &known)? {
                Verdict::New(handle) => new.push(admit(member, handle, digest, report)),
                Verdict::Refused(why) => report.refuse(member.line, why),
                Verdict::AlreadyHere(remark) => {
                    report.count("tally-already-here", 1);
                    remark
                        .into_iter()
                        .for_each(|remark| report.note(member.line, remark));
                }
            }
        }
        if !report.is_dry_run && !new.is_empty() {
            self.store
                .write_batch(move |tx| new_diner::create_all(tx, &new))?;
        }
        Ok(())
    }

    fn judge(&mut self, member: &Member, digest: &str, known: &KnownDiners) -> Result<Verdict> {
        let (
            id,
            NewDiner {
                name, bio, email, ..
            },
        ) = (member.diner.id(), &member.diner);
        match self
            .ledger
            .mention((digest, id), (name.to_lowercase(), bio, email))?
        {
            Mention::First => {}
            Mention::Agrees => return Ok(Verdict::AlreadyHere(None)),
            Mention::Differs => return Ok(Verdict::Refused(message("import-repeat-differs"))),
        }
        match earlier_account(member, digest, known) {
            Some(here) if here.status == Status::Deleted => {
                return Ok(Verdict::Refused(
                    message("import-deleted").with("id", here.id),
                ));
            }
            Some(here) => {
                let may_be_another = id.is_none()
                    && !member.user_name.is_empty()
                    && (&here.name, &here.email) != (name, email);
                let remark = || message("import-here-but-differs").with("handle", &here.handle_key);
                return Ok(Verdict::AlreadyHere(may_be_another.then(remark)));
            }
            None => {}
        }
        for handle in &member.handles {
            // The ledger has those of this batch, and all those of a dry run.
            if known.one(&DinerKey::handle(handle)).is_none()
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

fn keys_of(member: &Member, digest: &str) -> Vec<DinerKey> {
    let mut keys: Vec<_> = member.handles.iter().map(DinerKey::handle).collect();
    match member.diner.id() {
        Some(id) => keys.push(DinerKey::Id(id)),
        None => keys.push(DinerKey::ImportedAs(digest.to_owned())),
    }
    let address = member
        .diner
        .email
        .clone()
        .filter(|_| member.user_name.is_empty());
    keys.extend(address.map(DinerKey::Email));
    keys
}

/// The account that an earlier import made of this row, or that its member has made for themselves.
fn earlier_account<'a>(
    member: &Member,
    digest: &str,
    known: &'a KnownDiners,
) -> Option<&'a KnownDiner> {
    if let Some(id) = member.diner.id() {
        return known.one(&DinerKey::Id(id));
    }
    known
        .one(&DinerKey::ImportedAs(digest.to_owned()))
        .or_else(|| {
            if member.user_name.is_empty() {
                let owners = known.all(&DinerKey::Email(member.diner.email.clone()?));
                owners.iter().find(|owner| {
                    text::searchable(&owner.name) == text::searchable(&member.diner.name)
                })
            } else {
                known.one(&DinerKey::handle(&member.handles[0]))
            }
        })
}

fn admit(member: Member, handle: Handle, digest: String, report: &mut Report) -> NewDiner {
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
