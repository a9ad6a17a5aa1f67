//! Six digits by mail, which show that a browser's owner can read an address. `docs/security.md` has the rules.

mod allowances;
mod letter;
mod pending;

use diesel::prelude::*;

pub use self::allowances::Asker;
pub use self::letter::CodeLetter;
use self::pending::Pending;
pub use self::pending::{BrowserKey, LIFETIME, erase};
use crate::base::error::{Error, Result};
use crate::base::i18n::{Language, message};
use crate::base::ids::DinerId;
use crate::base::{secrets, text};
use crate::services::jobs;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::sql::schema::mailed_codes;
use crate::store::{Reader, Store, Tx};

const MOST_WRONG_TRIES: i64 = 5;

#[derive(Clone)]
pub struct CodeRequest {
    pub asker: Asker,
    pub address: String,
    /// Someone who is signed in, and has no password to prove themselves with.
    pub diner: Option<DinerId>,
    pub language: Language,
}

/// It takes the place of the browser's earlier code. It does the same work whether or not the address is known.
pub fn ask(tx: &mut Tx, limits: &Limits, request: &CodeRequest) -> Result<()> {
    let CodeRequest {
        asker,
        address,
        diner,
        language,
    } = request;
    let allowance = asker.allowance_for(tx.sql, address)?;
    allowance.ensure_any_left(tx, asker.room)?;
    limits.spend(Limit::CodeByRecipient, allowance.name())?;
    let stamp = rand::random();
    let row = (
        mailed_codes::browser.eq(asker.key.browser()),
        mailed_codes::stamp.eq(stamp),
        mailed_codes::address.eq(address),
        mailed_codes::diner_id.eq(diner),
        mailed_codes::expires_at.eq(tx.now + LIFETIME),
    );
    asker.key.forget(tx)?;
    diesel::insert_into(mailed_codes::table)
        .values(row)
        .execute(tx.sql)?;
    jobs::enqueue(
        tx,
        &CodeLetter {
            key: asker.key.clone(),
            stamp,
            language: *language,
        },
    )
}

/// A right code, which works until it is spent.
#[derive(Clone)]
pub struct ProvedAddress {
    key: BrowserKey,
    pub address: String,
}

/// It is a write of its own, since a wrong try must be counted although the press fails. A mistake belongs to `field`.
pub async fn check(
    store: &Store,
    asker: Asker,
    diner: Option<DinerId>,
    typed: &str,
    field: &'static str,
) -> Result<ProvedAddress> {
    let digits = text::fold(typed).replace([' ', '-'], "");
    let checked = store.write(move |tx| {
        let Some(pending) = Pending::find(tx.sql, tx.now, &asker.key)?
            .filter(|pending| pending.diner_id == diner && pending.wrong_tries < MOST_WRONG_TRIES)
        else {
            return Ok(Err("problem-mailed-code-over"));
        };
        let allowance = asker.allowance_for(tx.sql, &pending.address)?;
        allowance.ensure_any_left(tx, asker.room)?;
        let row = mailed_codes::table.find(asker.key.browser());
        if pending
            .digest
            .is_some_and(|digest| secrets::same(&digest, &asker.key.digest_of(&digits)))
        {
            diesel::update(row)
                .set(mailed_codes::is_proved.eq(true))
                .execute(tx.sql)?;
            return Ok(Ok(ProvedAddress {
                key: asker.key.clone(),
                address: pending.address,
            }));
        }
        let wrong_tries = pending.wrong_tries + 1;
        diesel::update(row)
            .set(mailed_codes::wrong_tries.eq(wrong_tries))
            .execute(tx.sql)?;
        allowance.count_wrong_try(tx, asker.room)?;
        Ok(Err(if wrong_tries < MOST_WRONG_TRIES {
            "problem-mailed-code"
        } else {
            "problem-mailed-code-over"
        }))
    });
    checked
        .await?
        .map_err(|problem| Error::invalid(field, message(problem)))
}

impl ProvedAddress {
    /// For a browser that has given its right code to sign in, and had more to say first.
    pub fn recall(db: &mut Reader, key: &BrowserKey) -> QueryResult<Option<Self>> {
        let proved = Pending::find(db.sql, db.now, key)?
            .filter(|pending| pending.is_proved && pending.diner_id.is_none());
        Ok(proved.map(|pending| Self {
            key: key.clone(),
            address: pending.address,
        }))
    }

    pub fn spend(&self, tx: &mut Tx) -> Result<()> {
        let pending = Pending::find(tx.sql, tx.now, &self.key)?;
        if !pending.is_some_and(|pending| pending.is_proved && pending.address == self.address) {
            return Err(Error::invalid("code", message("problem-mailed-code-over")));
        }
        Ok(self.key.forget(tx)?)
    }
}

pub fn prune(tx: &mut Tx) -> QueryResult<usize> {
    Ok(pending::prune(tx)? + allowances::prune(tx)?)
}
