//! Tokens for the links in offers. Each names a diner and perhaps a note, works for ever, and needs no row.

use super::site_settings;
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, NoteId};
use crate::base::secrets;
use crate::store::{Sql, Tx};

const KEY_SETTING: &str = "links_key";

/// A token for one is no token for the other.
#[derive(Clone, Copy)]
pub enum Use {
    Unsubscribe = 0,
    CountOpening = 1,
}

#[derive(Clone, Copy)]
pub struct Recipient {
    pub diner: DinerId,
    /// The one that was announced to them.
    pub note: Option<NoteId>,
}

impl Recipient {
    pub fn token(self, tx: &mut Tx, purpose: Use) -> Result<String> {
        Ok(self.signed_with(&site_settings::key(tx, KEY_SETTING)?, purpose))
    }

    /// `NotFound` unless this site made the token.
    pub fn of_token(sql: &mut Sql, token: &str, purpose: Use) -> Result<Self> {
        let mut ids = token.split('_').map_while(|id| id.parse::<i64>().ok());
        let named = Self {
            diner: DinerId(ids.next().ok_or(Error::NotFound)?),
            note: ids.next().filter(|id| *id != 0).map(NoteId),
        };
        match site_settings::get(sql, KEY_SETTING)? {
            Some(key) if secrets::same(&named.signed_with(&key, purpose), token) => Ok(named),
            _ => Err(Error::NotFound),
        }
    }

    fn signed_with(self, key: &str, purpose: Use) -> String {
        let ids = format!("{}_{}", self.diner, self.note.map_or(0, |note| note.0));
        let signature = secrets::sha(format!("{key}:{}:{ids}", purpose as u8));
        format!("{ids}_{}", &signature[..32])
    }
}
