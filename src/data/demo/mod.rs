//! A made-up community, built through the same verbs as a real one.

mod dishes;
mod lotteries;
mod notes;
mod people;
mod places;
mod regulars;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;
use crate::features::accounts::diner;
use crate::features::accounts::password::Password;
use crate::services::pictures::Exposure;
use crate::services::{site_pages, site_settings};
use crate::store::sql::visibility::Status;
use crate::store::{Store, Tx};
use crate::web::site::SitePage;

const MARK: &str = "demo";
const PASSWORD: &str = "pass-the-dumplings";

/// Fills an empty database, and gives the sign-ins.
pub fn prepare(store: &Store, config: &Config) -> Result<String> {
    let site = store.read_blocking(|db| site_settings::site(db.sql, config))?;
    let hash = Password::new(PASSWORD)
        .map_err(|problem| Error::invalid("password", problem))?
        .hash_blocking()?;
    store.write_blocking(move |tx| {
        if site_settings::get(tx.sql, MARK)?.is_some() {
            return Ok(());
        }
        if !diner::with_status(tx.sql, Status::Active)?.is_empty() {
            return Err(anyhow::anyhow!(
                "the demo's folder holds real diners; choose another data folder"
            )
            .into());
        }
        // Each step sets the transaction's clock, which gives the community a past.
        let (today, mut chance) = (tx.now, StdRng::seed_from_u64(7));
        let people = people::invent(tx, &mut chance, today, &hash)?;
        places::invent(tx, &people, &hash)?;
        regulars::invent(tx, &mut chance, today, &people)?;
        lotteries::invent(tx, &mut chance, today, &people, &site)?;
        notes::invent(tx, &mut chance, today, &people)?;
        tx.now = today;
        describe_site(tx)?;
        Ok(site_settings::set(tx, MARK, "yes")?)
    })?;
    Ok(format!(
        "Sign in as the diner \"mei\", the manager \"lin\" or the admin \"chef\", with the password {PASSWORD}"
    ))
}

fn describe_site(tx: &mut Tx) -> Result<()> {
    let hero = dishes::store(tx, "dumplings", Exposure::Public)?.id;
    site_settings::change_choices(tx, |choices| {
        choices.hero = Some(hero);
        "Asia/Shanghai".clone_into(&mut choices.time_zone);
    })?;
    let terms = [
        (
            Language::ENGLISH,
            "This site is a **demo**. Its people, places and prizes are made up.",
        ),
        (
            Language::of_tag("zh-Hans").unwrap_or_default(),
            "本站仅供**演示**，食客、餐厅和奖品均为虚构。",
        ),
        (
            Language::of_tag("zh-Hant").unwrap_or_default(),
            "本網站只作**示範**，食客、餐廳和獎品均屬虛構。",
        ),
    ];
    terms.into_iter().try_for_each(|(language, body)| {
        site_pages::publish(tx, SitePage::Terms, language, body, None)
    })
}
