//! Whether a row is of someone who is here, or who has left.

use std::collections::HashMap;

use super::member::Member;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::features::accounts::consent::{self, Consent};
use crate::features::accounts::correction::Correction;
use crate::features::accounts::departures::{self, Departure, Trace};
use crate::features::accounts::lookup::{DinerKey, KnownDiner, KnownDiners};
use crate::features::accounts::member_record::{self, MemberRecord};
use crate::store::Sql;
use crate::store::sql::conditions::MAX_IDS;
use crate::store::sql::visibility::Status;

/// A row, with its [`Member::digest`].
pub struct Identified {
    pub member: Member,
    pub digest: String,
    /// An earlier row has the same name and number, and nothing else tells the two apart.
    pub is_repeat: bool,
}

/// What the site knows that bears on one batch of rows.
pub struct Known {
    pub diners: KnownDiners,
    number_owners: HashMap<String, DinerId>,
    /// These three are loaded only for a list of members to invite.
    records: HashMap<DinerId, MemberRecord>,
    consents: HashMap<DinerId, Consent>,
    departures: HashMap<Trace, Departure>,
}

impl Known {
    pub fn load(sql: &mut Sql, rows: &[Identified], is_invited: bool) -> Result<Self> {
        let numbers: Vec<_> = rows
            .iter()
            .filter_map(|row| row.member.record().number_key())
            .collect();
        let number_owners = member_record::owners_of_numbers(sql, &numbers)?;
        let mut keys: Vec<_> = rows.iter().flat_map(|row| row.keys(is_invited)).collect();
        keys.extend(number_owners.values().map(|id| DinerKey::Id(*id)));
        let mut known = Self {
            diners: KnownDiners::load(sql, &keys)?,
            number_owners,
            records: HashMap::new(),
            consents: HashMap::new(),
            departures: HashMap::new(),
        };
        if is_invited {
            for ids in known.diners.ids().chunks(MAX_IDS) {
                known.records.extend(member_record::of_each(sql, ids)?);
                known.consents.extend(consent::of_each(sql, ids)?);
            }
            let traces: Vec<_> = rows.iter().flat_map(Identified::traces).collect();
            known.departures = departures::among(sql, &traces)?;
        }
        Ok(known)
    }

    pub fn owner_of_number(&self, member: &Member) -> Option<&KnownDiner> {
        let id = self.number_owners.get(&member.record().number_key()?)?;
        self.diners.one(&DinerKey::Id(*id))
    }

    /// The account that an earlier import made of this row, or that its member has made for themselves.
    pub fn earlier_account(
        &self,
        Identified { member, digest, .. }: &Identified,
    ) -> Option<&KnownDiner> {
        if let Some(id) = member.diner.id() {
            return self.diners.one(&DinerKey::Id(id));
        }
        self.diners
            .one(&DinerKey::ImportedAs(digest.clone()))
            .or_else(|| {
                if member.user_name.is_empty() {
                    self.sharing_address(member)
                        .find(|here| has_same_name(here, member))
                } else {
                    self.diners.one(&DinerKey::handle(&member.handles[0]))
                }
            })
    }

    /// As [`Self::earlier_account`], but sure enough to change their record. A handle alone proves nothing.
    /// A number decides, unless nothing else fits its owner and the row fits somebody else.
    pub fn same_member(
        &self,
        Identified { member, digest, .. }: &Identified,
    ) -> Option<&KnownDiner> {
        if let Some(id) = member.diner.id() {
            return self.diners.one(&DinerKey::Id(id));
        }
        let imported = self.diners.all(&DinerKey::ImportedAs(digest.clone()));
        let owner = self.owner_of_number(member);
        owner
            .filter(|owner| {
                has_same_name(owner, member)
                    || (owner.email.is_some() && owner.email == member.diner.email)
            })
            .or_else(|| {
                imported
                    .iter()
                    .find(|here| self.numbers_agree(here, member))
            })
            .or_else(|| {
                self.sharing_address(member)
                    .find(|here| has_same_name(here, member))
            })
            .or(owner)
    }

    pub fn has_anothers_number(&self, row: &Identified) -> bool {
        let id = |diner: &KnownDiner| diner.id;
        self.owner_of_number(&row.member)
            .is_some_and(|owner| self.same_member(row).map(id) != Some(owner.id))
    }

    /// Those who have the row's address, and no other number.
    pub fn sharing_address<'a>(&'a self, member: &Member) -> impl Iterator<Item = &'a KnownDiner> {
        let owners = match &member.diner.email {
            Some(address) => self.diners.all(&DinerKey::Email(address.clone())),
            None => &[],
        };
        owners
            .iter()
            .filter(|here| self.numbers_agree(here, member))
    }

    fn numbers_agree(&self, here: &KnownDiner, member: &Member) -> bool {
        let stored = self
            .records
            .get(&here.id)
            .and_then(MemberRecord::number_key);
        stored
            .zip(member.record().number_key())
            .is_none_or(|(stored, listed)| stored == listed)
    }

    pub fn departure(&self, row: &Identified) -> Option<Departure> {
        row.traces()
            .iter()
            .filter_map(|trace| self.departures.get(trace))
            .max()
            .copied()
    }

    pub fn has_erased_address(&self, member: &Member) -> bool {
        let trace = member.diner.email.clone().map(Trace::Address);
        trace.is_some_and(|trace| self.departures.get(&trace) == Some(&Departure::Erased))
    }

    pub fn correction(
        &self,
        here: &KnownDiner,
        Identified { member, digest, .. }: &Identified,
    ) -> Correction {
        let mut correction = Correction::default();
        if here.status == Status::Invited {
            if member.has_own_name && here.name != member.diner.name {
                correction.name = Some(member.diner.name.clone());
            }
            if here.email != member.diner.email {
                correction.address.clone_from(&member.diner.email);
            }
        }
        let stored = self.records.get(&here.id).cloned().unwrap_or_default();
        let updated = stored.updated_by(&member.record());
        if updated != stored {
            correction.record = Some(updated);
        }
        if let Some(listed) = member.consent()
            && self
                .consents
                .get(&here.id)
                .is_none_or(|stored| stored.gives_way_to(listed))
        {
            correction.consent = Some(listed.clone());
        }
        if here.imported_as.is_none() && !has_same_name(here, member) {
            correction.imported_as = Some(digest.clone());
        }
        correction
    }
}

impl Identified {
    fn keys(&self, is_invited: bool) -> Vec<DinerKey> {
        let member = &self.member;
        let mut keys: Vec<_> = member.handles.iter().map(DinerKey::handle).collect();
        match member.diner.id() {
            Some(id) => keys.push(DinerKey::Id(id)),
            None => keys.push(DinerKey::ImportedAs(self.digest.clone())),
        }
        if let Some(address) = &member.diner.email
            && (is_invited || member.user_name.is_empty())
        {
            keys.push(DinerKey::Email(address.clone()));
        }
        keys
    }

    fn traces(&self) -> Vec<Trace> {
        let mut traces = vec![Trace::ImportedAs(self.digest.clone())];
        traces.extend(self.member.diner.email.clone().map(Trace::Address));
        let number = self.member.record().number_key();
        if number.is_none() || !self.member.may_have_namesakes() {
            traces.push(Trace::NumberedAs(self.digest.clone()));
        }
        traces.extend(number.map(Trace::NumberKey));
        traces
    }
}

fn has_same_name(here: &KnownDiner, member: &Member) -> bool {
    text::searchable(&here.name) == text::searchable(&member.diner.name)
}
