//! The one write that turns a right code into a session.

use crate::base::error::{Error, Result};
use crate::base::i18n::{Language, message};
use crate::base::ids::DinerId;
use crate::features::accounts::arrival::{self, Newcomer};
use crate::features::accounts::consent::{self, ConsentSource};
use crate::features::accounts::link_letter::{LinkLetter, Topic};
use crate::features::accounts::mailed_code::ProvedAddress;
use crate::features::accounts::pages::code_request::Applicant;
use crate::features::accounts::pages::signing_in::SigningIn;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Diner, diner, password, sign_up, two_step};
use crate::features::places::powers;
use crate::services::feature::Features;
use crate::services::jobs;
use crate::services::presses::{Answer, CookieChange, Press};
use crate::store::Tx;
use crate::web::PageResult;

const ACCOUNT_PAGE: &str = "/signin/mail/account";

/// What she said on the page after the code.
#[derive(Default)]
pub struct Choice {
    pub account: Option<DinerId>,
    pub name: Option<String>,
    pub was_asked: bool,
}

pub struct Admission {
    proved: ProvedAddress,
    choice: Choice,
    /// The words to which she agreed.
    offers: Option<String>,
    next: String,
    signing_in: SigningIn,
    features: Features,
    language: Language,
}

impl Admission {
    pub fn new(
        press: &Press,
        features: Features,
        proved: ProvedAddress,
        mut choice: Choice,
    ) -> Self {
        let (mut offers, mut next) = (None, "/".to_owned());
        if let Some(applicant) = Applicant::waiting(press)
            && applicant.address == proved.address
        {
            offers = applicant.offers;
            if !applicant.next.is_empty() {
                next = applicant.next;
            }
            if !choice.was_asked && !applicant.name.is_empty() {
                choice.name = Some(applicant.name);
            }
        }
        Self {
            proved,
            choice,
            offers,
            next,
            signing_in: SigningIn::resuming(press, features).by_code(),
            features,
            language: press.language,
        }
    }

    pub async fn press(self, press: &Press) -> PageResult {
        press.write(move |tx| self.run(tx)).await
    }

    fn run(&self, tx: &mut Tx) -> Result<Answer> {
        let accounts = arrival::accounts(tx.sql, &self.proved.address)?;
        let chosen = match (&accounts[..], self.choice.account) {
            ([], _) => None,
            ([only], None) => Some(only),
            (_, id) => match accounts.iter().find(|account| Some(account.id()) == id) {
                Some(chosen) => Some(chosen),
                None => return self.ask_for("account", "problem-choice"),
            },
        };
        match chosen {
            Some(diner) if diner.is_active() => self.sign_in(tx, diner),
            invited => self.join(tx, invited.map(Diner::id)),
        }
    }

    /// The code stays good meanwhile.
    fn ask_for(&self, field: &'static str, problem: &'static str) -> Result<Answer> {
        if self.choice.was_asked {
            return Err(Error::invalid(field, message(problem)));
        }
        Ok(Answer::wordless(ACCOUNT_PAGE).with(CookieChange::GoOn))
    }

    fn sign_in(&self, tx: &mut Tx, diner: &Diner) -> Result<Answer> {
        self.proved.spend(tx)?;
        if powers::granted_to(tx.sql, diner)?.is_organiser()
            && !two_step::is_on(tx.sql, diner.id())?
        {
            return self.lead_to_password(tx, diner.id());
        }
        self.note_consent(tx, diner.id())?;
        match self
            .signing_in
            .ask_for_code(tx, diner.id(), Answer::wordless(&self.next))?
        {
            Some(asked) => Ok(asked),
            None => self.let_in(tx, diner.id()),
        }
    }

    fn lead_to_password(&self, tx: &mut Tx, diner: DinerId) -> Result<Answer> {
        if password::hash_of(tx.sql, diner)?.is_some() {
            return Err(AccountRefusal::CodeIsNotEnough.into());
        }
        let address = self.proved.address.clone();
        jobs::enqueue(
            tx,
            &LinkLetter {
                topic: Topic::Reset,
                diner,
                address,
                language: self.language,
            },
        )?;
        Ok(Answer::new(message("notice-set-a-password"), "/signin").with(CookieChange::GoOn))
    }

    fn join(&self, tx: &mut Tx, invited: Option<DinerId>) -> Result<Answer> {
        if invited.is_none() {
            sign_up::ensure_open(tx.sql)?;
        }
        let Some(name) = &self.choice.name else {
            return self.ask_for("name", "problem-required");
        };
        self.proved.spend(tx)?;
        let newcomer = Newcomer {
            name,
            address: &self.proved.address,
            language: self.language,
        };
        let id = if let Some(id) = invited {
            newcomer.accept_invitation(tx, self.features, id)?;
            self.signing_in.note_acceptance(tx, id)?;
            id
        } else {
            let id = newcomer.sign_up(tx)?;
            self.signing_in.note_new_account(tx, id)?;
            id
        };
        self.note_consent(tx, id)?;
        Ok(self.let_in(tx, id)?.for_newcomer())
    }

    fn note_consent(&self, tx: &mut Tx, diner: DinerId) -> Result<()> {
        match &self.offers {
            Some(words) => consent::decide(tx, diner, true, words, ConsentSource::Joining),
            None => Ok(()),
        }
    }

    fn let_in(&self, tx: &mut Tx, id: DinerId) -> Result<Answer> {
        let greeting = diner::get(tx.sql, id)?.summary.greeting();
        self.signing_in
            .let_in(tx, id, Answer::new(greeting, &self.next))
    }
}
