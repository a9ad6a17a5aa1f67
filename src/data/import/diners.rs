//! Imports diners. It never changes one who is already here.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, anyhow, bail, ensure};

use super::cells::{self, quoted};
use super::layout::Columns;
use super::report::Report;
use super::table::{Row, Table};
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::features::accounts::diner;
use crate::features::accounts::lookup::{self, DinerKey, KnownDiners};
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::accounts::password::Hash;
use crate::features::accounts::{Handle, email};
use crate::store::Store;
use crate::store::sql::visibility::Status;

pub const COLUMNS: Columns = Columns {
    names: &[
        &["handle", "username"],
        &["id"],
        &["name", "nickname"],
        &["bio"],
        &["email"],
        &["password_hash", "password"],
    ],
    required: 1,
    may_be_bare: false,
};
const HANDLE: usize = 0;
const ID: usize = 1;
const NAME: usize = 2;
const BIO: usize = 3;
const EMAIL: usize = 4;
const PASSWORD: usize = 5;

/// Rows go in this order, so that a new id or a derived handle never takes what a later row owns.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    OwnHandle,
    DerivedHandle,
    NoId,
}

struct Parsed {
    line: u64,
    diner: NewDiner,
    /// The old user name.
    old: String,
    /// The handles to try, in order.
    handles: Vec<Handle>,
    is_derived: bool,
}

pub fn import(store: &Store, table: &Table, report: &mut Report) -> Result<()> {
    let mut import = Import {
        store,
        hasher: RandomState::new(),
        seen: BTreeMap::new(),
        known: KnownDiners::default(),
    };
    let mut highest = None;
    table.each_batch("Checking", report, |rows, report| {
        let rows = parse_all(&rows, report);
        highest = highest.max(rows.iter().filter_map(|row| row.diner.id()).max());
        import.check_ids(&rows)
    })?;
    if let Some(highest) = highest.filter(|_| !report.is_dry_run) {
        store.write_blocking(move |tx| lookup::reserve_ids(tx, highest))?;
    }
    report.count("Imported", 0);
    import.seen.clear();
    for turn in [Turn::OwnHandle, Turn::DerivedHandle, Turn::NoId] {
        report.is_quiet = true;
        table.each_batch("Importing", report, |rows, report| {
            let mut rows = parse_all(&rows, report);
            rows.retain(|row| row.turn() == turn);
            report.is_quiet = false;
            import.create(rows, report)?;
            report.is_quiet = true;
            Ok(())
        })?;
    }
    Ok(())
}

struct Import<'a> {
    store: &'a Store,
    hasher: RandomState,
    /// Digests of what earlier rows said about an id or a user name. A hash map would take twice the memory.
    seen: BTreeMap<u64, u64>,
    known: KnownDiners,
}

impl Import<'_> {
    /// The follows that come next name diners by id, so a clash would tie them to the wrong person.
    fn check_ids(&mut self, rows: &[Parsed]) -> Result<()> {
        let ids = Vec::from_iter(
            rows.iter()
                .filter_map(|row| row.diner.id())
                .map(DinerKey::Id),
        );
        let known = self
            .store
            .read_blocking(|db| Ok(KnownDiners::load(db.sql, &ids)?))?;
        for (row, id) in rows.iter().filter_map(|row| Some((row, row.diner.id()?))) {
            let stop = |owner: &str| {
                anyhow!(
                    "line {}: the id {id} belongs to {owner}; nothing was imported",
                    row.line
                )
            };
            if let Some(owner) = known
                .get(&DinerKey::Id(id))
                .filter(|owner| owner.status != Status::Deleted)
            {
                ensure!(
                    row.handles
                        .iter()
                        .any(|handle| handle.key() == owner.handle_key),
                    stop(&owner.handle_key)
                );
            }
            ensure!(
                self.agrees(id, row.old.to_lowercase()),
                stop("another diner earlier in the file")
            );
        }
        Ok(())
    }

    fn agrees(&mut self, key: impl std::hash::Hash, value: impl std::hash::Hash) -> bool {
        let value = self.hasher.hash_one(value);
        *self.seen.entry(self.hasher.hash_one(key)).or_insert(value) == value
    }

    fn create(&mut self, rows: Vec<Parsed>, report: &mut Report) -> Result<()> {
        // A dry run keeps those it would have created.
        if !report.is_dry_run {
            self.known = KnownDiners::default();
        }
        let handles = rows
            .iter()
            .flat_map(|row| row.handles.clone())
            .map(DinerKey::Handle);
        let named = Vec::from_iter(
            handles.chain(
                rows.iter()
                    .filter_map(|row| row.diner.id())
                    .map(DinerKey::Id),
            ),
        );
        self.store
            .read_blocking(|db| Ok(self.known.look_up(db.sql, &named)?))?;

        let mut new = Vec::new();
        for row in rows {
            match self.free_handle(&row) {
                Err(why) => report.refuse(row.line, why),
                Ok(None) => self.pass_over(&row, report)?,
                Ok(Some(handle)) => {
                    if row.is_derived {
                        report.note(
                            row.line,
                            format!(
                                "{} is no valid handle, and becomes {handle}",
                                quoted(&row.old)
                            ),
                        );
                    }
                    report.count("Imported", 1);
                    report.count(
                        "With no password; see `potluck diner links`",
                        row.diner.password.is_none().into(),
                    );
                    self.known.add(
                        row.diner.id().unwrap_or(DinerId(-(row.line as i64))),
                        &handle,
                    );
                    new.push(NewDiner {
                        handle,
                        ..row.diner
                    });
                }
            }
        }
        if !report.is_dry_run && !new.is_empty() {
            self.store
                .write_batch(move |tx| new_diner::create_all(tx, &new))?;
        }
        Ok(())
    }

    /// With no id to go by, the diner who has the handle may be somebody else.
    fn pass_over(&self, row: &Parsed, report: &mut Report) -> Result<()> {
        report.count("Already here", 1);
        if row.diner.id().is_none()
            && let Some(here) = self
                .store
                .read_blocking(|db| Ok(diner::find(db.sql, &row.diner.handle)?))?
            && (&here.summary.name, &here.email) != (&row.diner.name, &row.diner.email)
        {
            report.note(
                row.line,
                format!(
                    "{} is already here, with another name or address",
                    here.summary.handle
                ),
            );
        }
        Ok(())
    }

    /// `None` if the diner is already here.
    fn free_handle(&mut self, row: &Parsed) -> Result<Option<Handle>> {
        let NewDiner {
            name, bio, email, ..
        } = &row.diner;
        let id = row.diner.id();
        ensure!(
            self.agrees(
                (row.old.to_lowercase(), id),
                (name.to_lowercase(), bio, email)
            ),
            "an earlier row has this handle, with other details"
        );
        let free = row
            .handles
            .iter()
            .find(|handle| self.known.with_handle(handle).is_none());
        if let Some(owner) = id.and_then(|id| self.known.get(&DinerKey::Id(id))) {
            ensure!(
                owner.status != Status::Deleted,
                "diner {} was deleted",
                owner.id
            );
            return Ok(None);
        }
        ensure!(
            free.is_some() || id.is_none(),
            "the handle {} belongs to a diner with another id",
            row.handles[0]
        );
        Ok(free.cloned())
    }
}

impl Parsed {
    fn turn(&self) -> Turn {
        match (self.diner.id(), self.is_derived) {
            (Some(_), false) => Turn::OwnHandle,
            (Some(_), true) => Turn::DerivedHandle,
            (None, _) => Turn::NoId,
        }
    }
}

fn parse_all(rows: &[Row], report: &mut Report) -> Vec<Parsed> {
    rows.iter()
        .filter_map(|row| parse(row).map_err(|why| report.refuse(row.line, why)).ok())
        .collect()
}

fn parse(row: &Row) -> Result<Parsed> {
    let (old, given) = (row.text(HANDLE), |column| {
        Some(row.text(column)).filter(|cell| !cell.is_empty())
    });
    ensure!(!old.is_empty(), "handle is empty");
    let is_rounded = old.contains("E+") && old.parse::<f64>().is_ok();
    ensure!(
        !is_rounded,
        "a spreadsheet has rounded the user name to {}",
        quoted(old)
    );
    let id = given(ID)
        .map(|cell| {
            cells::id(cell).unwrap_or_else(|| bail!("the id {} is not a number", quoted(cell)))
        })
        .transpose()?;
    let own = Handle::chosen(old).ok();
    let handles = own.clone().map_or_else(|| derive(old, id), |own| vec![own]);
    let name = given(NAME)
        .or(public_part(old))
        .unwrap_or(handles[0].as_str());
    let diner = NewDiner {
        imported: Some(new_diner::Imported {
            id,
            ..Default::default()
        }),
        name: diner::parse_name(name).map_err(|problem| anyhow!("name: {problem}"))?,
        bio: diner::parse_bio(row.text(BIO)).map_err(|problem| anyhow!("bio: {problem}"))?,
        email: given(EMAIL)
            .map(email::parse)
            .transpose()
            .map_err(|problem| anyhow!("email: {problem}"))?,
        password: Hash::imported(row.text(PASSWORD)),
        ..NewDiner::named_after(handles[0].clone())
    };
    Ok(Parsed {
        line: row.line,
        diner,
        old: old.to_owned(),
        handles,
        is_derived: own.is_none(),
    })
}

/// A phone number, or a whole address, must not become public.
fn public_part(old: &str) -> Option<&str> {
    old.trim_start_matches('@')
        .split('@')
        .next()
        .filter(|part| part.contains(char::is_alphabetic))
}

/// The same row always gives the same handles, so a second import finds the diner that the first one made.
fn derive(old: &str, id: Option<DinerId>) -> Vec<Handle> {
    let ascii = deunicode::deunicode(public_part(old).unwrap_or_default()).to_lowercase();
    let words = Vec::from_iter(
        ascii
            .split(|c: char| !c.is_ascii_alphanumeric())
            .filter(|word| !word.is_empty()),
    );
    let (slug, mark) = (
        words.join("_"),
        id.map_or_else(|| secrets::sha(old)[..8].to_owned(), |id| id.to_string()),
    );
    let plain = id.map(|_| format!("{slug:.30}"));
    let marked = if slug.is_empty() {
        format!("diner{mark}")
    } else {
        format!("{slug:.13}_{mark}")
    };
    plain
        .into_iter()
        .chain([marked])
        .filter_map(|handle| Handle::chosen(&handle).ok())
        .collect()
}
