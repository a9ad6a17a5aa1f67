//! How a follows file names a diner: by id, by handle, or as the diners file did.

use anyhow::{Result, bail, ensure};
use clap::ValueEnum;

use super::cells::{self, quoted};
use crate::base::ids::DinerId;
use crate::features::accounts::lookup::{self, DinerKey, KnownDiner, KnownDiners};
use crate::features::accounts::{Handle, email};
use crate::store::Store;
use crate::store::sql::visibility::Status;

/// What a cell of digits is.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Digits {
    Ids,
    /// User names in the diners file, such as phone or member numbers
    Names,
}

pub struct Naming {
    digits: Option<Digits>,
    /// If no diner has one, no cell needs to be looked up as one.
    has_imported_names: bool,
}

/// A cell, and all that it could mean.
pub struct Name {
    cell: String,
    id: Option<DinerKey>,
    /// The surest first.
    others: Vec<DinerKey>,
}

impl Naming {
    pub fn new(store: &Store, digits: Option<Digits>) -> Result<Self> {
        let has_imported_names =
            store.read_blocking(|db| Ok(lookup::has_imported_names(db.sql)?))?;
        Ok(Self {
            digits,
            has_imported_names,
        })
    }

    pub fn read(&self, cell: &str) -> Result<Name> {
        let id = cells::id(cell)
            .filter(|_| self.digits != Some(Digits::Names))
            .transpose()?;
        let mut others = Vec::new();
        if self.has_imported_names && (id.is_none() || self.digits.is_none()) {
            others.push(DinerKey::ImportedAs(lookup::name_digest(cell)));
        }
        if id.is_none() {
            others.extend(
                cell.parse::<Handle>()
                    .map(|handle| DinerKey::handle(&handle)),
            );
            others.extend(email::parse_known(cell).map(DinerKey::Email));
        }
        Ok(Name {
            cell: cell.to_owned(),
            id: id.map(DinerKey::Id),
            others,
        })
    }
}

impl Name {
    pub fn keys(&self) -> impl Iterator<Item = &DinerKey> {
        self.id.iter().chain(&self.others)
    }

    pub fn id(&self) -> Option<DinerId> {
        match self.id {
            Some(DinerKey::Id(id)) => Some(id),
            _ => None,
        }
    }

    /// `None` for an id that nobody has.
    pub fn find(&self, known: &KnownDiners) -> Result<Option<DinerId>> {
        let by_id = self.id.as_ref().and_then(|id| known.one(id));
        let by_name = self
            .others
            .iter()
            .map(|key| known.all(key))
            .find(|found| !found.is_empty());
        let cell = || quoted(&self.cell);
        let found: &KnownDiner = match (by_id, by_name.unwrap_or_default()) {
            (Some(diner), named) => {
                // Those who came with no id can only have been meant by name.
                let rival = named
                    .iter()
                    .find(|named| named.id != diner.id && !named.has_imported_id);
                ensure!(
                    rival.is_none(),
                    "{} is one diner's id and another's user name; say which with --digits",
                    cell()
                );
                diner
            }
            (None, [diner]) => diner,
            (None, []) if self.id.is_some() => return Ok(None),
            (None, []) => bail!("{} is no diner's handle, user name or address", cell()),
            (None, _) => bail!("{} names more than one diner", cell()),
        };
        ensure!(
            found.status != Status::Deleted,
            "diner {} was deleted",
            found.id
        );
        Ok(Some(found.id))
    }
}
