//! The words of an invitation, with the few lines that the restaurant adds in each language.

use diesel::QueryResult;

use crate::base::error::Result;
use crate::base::i18n::{Language, Message, message};
use crate::services::audit::{self, Actor};
use crate::services::site_settings;
use crate::store::{Sql, Tx};

pub const MAX_OWN_LINES: usize = 600;

fn setting(language: Language) -> String {
    format!("invitation:{}", language.tag())
}

pub fn own_lines(sql: &mut Sql, language: Language) -> QueryResult<String> {
    Ok(site_settings::get(sql, &setting(language))?.unwrap_or_default())
}

pub fn set_own_lines(tx: &mut Tx, language: Language, lines: &str, actor: Actor) -> Result<()> {
    site_settings::set(tx, &setting(language), lines)?;
    audit::act("audit-invitation-lines")
        .because(language.tag())
        .record(tx, actor)
}

/// It still needs its `site`, `name` and `url`.
pub fn body(own_lines: &str) -> Message {
    let paragraph = if own_lines.is_empty() {
        String::new()
    } else {
        format!("{own_lines}\n\n")
    };
    message("mail-invitation-body").with("lines", paragraph)
}
