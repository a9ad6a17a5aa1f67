//! Two-step sign-in: after the password, a code from an app, or a recovery code.

pub mod authenticator;
pub mod recovery_codes;

use diesel::dsl::exists;
use diesel::prelude::*;
use jiff::SignedDuration;
use serde_json::{Value, json};

use self::authenticator::Authenticator;
use super::refusal::AccountRefusal;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::store::sql::schema::authenticators;
use crate::store::{Reader, Sql, Store, Tx};

/// After these, each wrong code doubles the wait for the next.
const FREE_GUESSES: i64 = 5;
const FIRST_WAIT: SignedDuration = SignedDuration::from_secs(30);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(6);

#[derive(Queryable, Selectable)]
#[diesel(table_name = authenticators)]
struct Stored {
    secret: String,
    last_step: i64,
    guesses: i64,
    next_guess_at: Moment,
}

/// A typed code that has been counted against its account.
pub struct Guess {
    diner: DinerId,
    code: String,
}

pub fn is_on(sql: &mut Sql, diner: DinerId) -> QueryResult<bool> {
    diesel::select(exists(authenticators::table.find(diner))).get_result(sql)
}

/// `typed` shows that the app has the secret.
pub fn turn_on(
    tx: &mut Tx,
    diner: DinerId,
    authenticator: &Authenticator,
    typed: &str,
) -> Result<()> {
    if is_on(tx.sql, diner)? {
        return Err(AccountRefusal::TwoStepIsOn.into());
    }
    let step = authenticator
        .step_of(&digits(typed), tx.now)?
        .ok_or_else(wrong_code)?;
    let row = (
        authenticators::diner_id.eq(diner),
        authenticators::secret.eq(authenticator.to_hex()),
        authenticators::last_step.eq(step),
        authenticators::guesses.eq(0),
        authenticators::next_guess_at.eq(tx.now),
    );
    diesel::insert_into(authenticators::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

pub fn turn_off(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(authenticators::table.find(diner)).execute(tx.sql)?;
    recovery_codes::erase(tx, diner)
}

impl Guess {
    /// The count is in SQL, so that it holds across servers and restarts. It is a write of its own, since a wrong
    /// code undoes the write that checks it.
    pub async fn count(store: &Store, diner: DinerId, typed: &str) -> Result<Self> {
        let counted = store.write(move |tx| {
            let stored = load(tx.sql, diner)?;
            if tx.now < stored.next_guess_at {
                let wait = stored
                    .next_guess_at
                    .timestamp()
                    .duration_since(tx.now.timestamp());
                return Err(Error::TooFast(wait.unsigned_abs()));
            }
            note_guesses(tx, diner, stored.guesses + 1)
        });
        counted.await?;
        Ok(Self {
            diner,
            code: digits(typed),
        })
    }

    /// Fails unless the code is right. It then never works again.
    pub fn spend(&self, tx: &mut Tx) -> Result<()> {
        let stored = load(tx.sql, self.diner)?;
        match Authenticator::from_hex(&stored.secret)?.step_of(&self.code, tx.now)? {
            Some(step) if step > stored.last_step => {
                diesel::update(authenticators::table.find(self.diner))
                    .set(authenticators::last_step.eq(step))
                    .execute(tx.sql)?;
            }
            Some(_) => return Err(Error::invalid("code", message("problem-two-step-used"))),
            None if recovery_codes::spend(tx, self.diner, &self.code)? => {}
            None => return Err(wrong_code()),
        }
        note_guesses(tx, self.diner, 0)
    }
}

fn load(sql: &mut Sql, diner: DinerId) -> Result<Stored> {
    let stored = authenticators::table
        .find(diner)
        .select(Stored::as_select());
    Ok(stored
        .first(sql)
        .optional()?
        .ok_or(AccountRefusal::TwoStepIsOff)?)
}

fn note_guesses(tx: &mut Tx, diner: DinerId, guesses: i64) -> Result<()> {
    let wait = match guesses - FREE_GUESSES {
        ..0 => SignedDuration::ZERO,
        doublings => FIRST_WAIT
            .saturating_mul(1 << doublings.min(20))
            .min(LONGEST_WAIT),
    };
    let columns = (
        authenticators::guesses.eq(guesses),
        authenticators::next_guess_at.eq(tx.now + wait),
    );
    diesel::update(authenticators::table.find(diner))
        .set(columns)
        .execute(tx.sql)?;
    Ok(())
}

fn digits(typed: &str) -> String {
    text::fold(typed).replace([' ', '-'], "")
}

fn wrong_code() -> Error {
    Error::invalid("code", message("problem-two-step-code"))
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"signs_in_with_two_steps": is_on(db.sql, diner)?}))
}
