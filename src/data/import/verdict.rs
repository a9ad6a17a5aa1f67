//! What becomes of a row that may be of someone who is here, or who has left.

use anyhow::Result;

use super::ledger::{Ledger, Mention};
use super::member::{Member, Options};
use super::recognition::{Identified, Known};
use super::report::Report;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::text;
use crate::features::accounts::Handle;
use crate::features::accounts::correction::Correction;
use crate::features::accounts::departures::Departure;
use crate::features::accounts::lookup::{DinerKey, KnownDiner};
use crate::features::accounts::new_diner::NewDiner;
use crate::store::sql::visibility::Status;

/// Of each kind, on one page.
const MOST_QUESTIONS: i64 = 200;

pub(super) enum Verdict {
    New(Handle),
    /// With a remark, if the one who is here may be somebody else.
    AlreadyHere(Option<Message>),
    Corrected(DinerId, Correction),
    /// They have left, and are not brought back.
    Left,
    Refused(Message),
}

pub(super) fn leave_alone(here: &KnownDiner, member: &Member) -> Verdict {
    if here.status == Status::Deleted {
        return Verdict::Refused(message("import-deleted").with("id", here.id));
    }
    let NewDiner { name, email, .. } = &member.diner;
    let may_be_another = member.diner.id().is_none()
        && !member.user_name.is_empty()
        && (&here.name, &here.email) != (name, email);
    let remark = || message("import-here-but-differs").with("handle", &here.handle_key);
    Verdict::AlreadyHere(may_be_another.then(remark))
}

/// For a list of members to invite.
pub(super) struct Judge<'a, 'r> {
    pub known: &'a Known,
    pub options: &'a Options,
    pub ledger: &'a mut Ledger,
    pub report: &'a mut Report<'r>,
}

impl<'a> Judge<'a, '_> {
    /// `None` for someone who is new.
    pub fn judge(&mut self, row: &Identified) -> Result<Option<Verdict>> {
        if let Some(here) = self.known.same_member(row) {
            return Ok(Some(self.correct(here, row)));
        }
        match self.known.departure(row) {
            Some(Departure::Erased) => {
                self.report.note(row.member.line, message("import-erased"));
                Ok(Some(Verdict::Left))
            }
            Some(Departure::Withdrawn) => self.judge_withdrawn(row),
            None => self.judge_stranger(row),
        }
    }

    fn judge_withdrawn(&mut self, row: &Identified) -> Result<Option<Verdict>> {
        let member = &row.member;
        let joined = self
            .likeliest_at_address(member)
            .filter(|here| here.status != Status::Invited);
        let (what, choice) = match joined {
            Some(here) => (
                about("import-withdrawn-but-joined", member, here),
                "tick-to-merge",
            ),
            None => (
                message("import-withdrawn").with("name", &member.diner.name),
                "tick-to-readmit",
            ),
        };
        let has_room = self.has_room_for("withdrawn")?;
        if self.is_ticked(member) {
            return joined.map(|here| self.merge(here, row)).transpose();
        }
        self.ask(member, what, has_room.then_some(choice));
        Ok(Some(Verdict::Left))
    }

    /// For a row that only a handle or an address ties to anyone here.
    fn judge_stranger(&mut self, row: &Identified) -> Result<Option<Verdict>> {
        let member = &row.member;
        if let Some(here) = self.likeliest_at_address(member) {
            let has_joined = here.status != Status::Invited;
            let has_room = self.has_room_for(if has_joined { "joined" } else { "invited" })?;
            if self.is_ticked(member) {
                return self.merge(here, row).map(Some);
            }
            // Once imported, the row would be a second record that no later list asks about.
            if has_joined && !has_room && self.options.ticked.is_some() {
                return Ok(Some(Verdict::Refused(about(
                    "import-ask-later",
                    member,
                    here,
                ))));
            }
            self.ask(
                member,
                about("import-address-shared", member, here),
                has_room.then_some("tick-to-merge"),
            );
        }
        if member.user_name.is_empty() {
            return Ok(None);
        }
        let here = self.known.diners.one(&DinerKey::handle(&member.handles[0]));
        Ok(here.map(|here| leave_alone(here, member)))
    }

    fn is_ticked(&self, member: &Member) -> bool {
        self.options
            .ticked
            .as_ref()
            .is_some_and(|ticked| ticked.contains(&member.line))
    }

    fn has_room_for(&mut self, kind: &str) -> Result<bool> {
        Ok(self.ledger.count(("question", kind))? <= MOST_QUESTIONS)
    }

    fn ask(&mut self, member: &Member, what: Message, choice: Option<&'static str>) {
        match choice {
            Some(choice) => self.report.ask(member.line, what, choice),
            None => self.report.note(member.line, what),
        }
    }

    /// A second row would overwrite the first one's number.
    fn merge(&mut self, here: &KnownDiner, row: &Identified) -> Result<Verdict> {
        Ok(match self.ledger.mention(("merged", here.id), ())? {
            Mention::First => self.correct(here, row),
            _ => Verdict::Refused(about("import-merged-twice", &row.member, here)),
        })
    }

    fn correct(&mut self, here: &KnownDiner, row: &Identified) -> Verdict {
        let member = &row.member;
        let mut correction = self.known.correction(here, row);
        if self.known.has_erased_address(member) && correction.address.take().is_some() {
            self.report
                .note(member.line, message("import-address-erased"));
        }
        if here.status == Status::Deleted || correction.is_empty() {
            return leave_alone(here, member);
        }
        let mut note = |what: Message| self.report.note(member.line, what.with("name", &here.name));
        if let Some(name) = &correction.name {
            note(message("import-name-corrected").with("new", name));
        }
        if let Some(address) = &correction.address {
            note(message("import-address-corrected").with("new", address));
            if let Some(other) = self.known.sharing_address(member).next() {
                self.report
                    .note(member.line, about("import-address-shared", member, other));
            }
        }
        Verdict::Corrected(here.id, correction)
    }

    /// A guest at the table gives only a first name.
    fn likeliest_at_address(&self, member: &Member) -> Option<&'a KnownDiner> {
        let listed = text::searchable(&member.diner.name);
        self.known
            .sharing_address(member)
            .min_by_key(|here| (!listed.contains(&text::searchable(&here.name)), here.id))
    }
}

fn about(key: &'static str, member: &Member, here: &KnownDiner) -> Message {
    message(key)
        .with("name", &member.diner.name)
        .with("other", &here.name)
        .with("handle", &here.handle_key)
}
