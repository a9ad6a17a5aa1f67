//! A diner's language. One that she chose is that of her pages on every device, her mail and her push messages.
//! Until then, her mail and push messages go by the page that she was last known to read.

use diesel::prelude::*;
use diesel::sql_types::{Nullable, Text};

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::site_settings;
use crate::store::sql::conditions::Fragment;
use crate::store::sql::schema::diners;
use crate::store::{Sql, Tx};

pub fn choose(tx: &mut Tx, id: DinerId, language: Language) -> Result<()> {
    let chosen = (
        diners::language.eq(language.tag()),
        diners::has_chosen_language.eq(true),
    );
    diesel::update(diners::table.find(id))
        .set(chosen)
        .execute(tx.sql)?;
    tx.announce(&[Event::MemberChanged(id)])
}

/// For what she chose as a guest, in the browser in which she has now signed in.
pub fn choose_unless_chosen(tx: &mut Tx, id: DinerId, language: Language) -> Result<()> {
    if has_chosen(tx.sql, id)? {
        return Ok(());
    }
    choose(tx, id, language)
}

/// She is reading a page in it.
pub fn note(tx: &mut Tx, id: DinerId, language: Language) -> Result<()> {
    let unchosen = diners::table
        .find(id)
        .filter(diners::has_chosen_language.eq(false))
        .filter(diners::language.ne(language.tag()));
    if diesel::update(unchosen)
        .set(diners::language.eq(language.tag()))
        .execute(tx.sql)?
        > 0
    {
        tx.announce(&[Event::MemberChanged(id)])?;
    }
    Ok(())
}

/// For a query on `diners`: the tag of the one that she chose.
pub fn chosen_tag() -> Fragment<Nullable<Text>> {
    let text = "CASE WHEN diners.has_chosen_language THEN diners.language END";
    Fragment::new(text.to_owned(), Vec::new())
}

/// For her mail and her push messages: her own, or the nearest that the site offers.
pub fn of(sql: &mut Sql, id: DinerId) -> Result<Language> {
    let tag: String = diners::table.find(id).select(diners::language).first(sql)?;
    Ok(site_settings::choices(sql)?.language_for(Language::of_tag(&tag)))
}

/// For a letter that was asked for on a page in `of_page`, perhaps by someone who is signed out.
pub fn chosen_or(sql: &mut Sql, id: DinerId, of_page: Language) -> Result<Language> {
    if has_chosen(sql, id)? {
        of(sql, id)
    } else {
        Ok(of_page)
    }
}

fn has_chosen(sql: &mut Sql, id: DinerId) -> QueryResult<bool> {
    diners::table
        .find(id)
        .select(diners::has_chosen_language)
        .first(sql)
}
