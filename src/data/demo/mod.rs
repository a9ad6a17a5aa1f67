//! A made-up community, built through the same verbs as a real one.

mod lotteries;
mod people;
mod places;

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::base::error::{Error, Result};
use crate::features::accounts::diner;
use crate::features::accounts::password::Password;
use crate::services::site_settings;
use crate::store::Store;
use crate::store::sql::visibility::Status;

const MARK: &str = "demo";
const PASSWORD: &str = "pass-the-dumplings";

/// Fills an empty database, and gives the sign-ins.
pub fn prepare(store: &Store) -> Result<String> {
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
        lotteries::invent(tx, &mut chance, today, &people)?;
        tx.now = today;
        Ok(site_settings::set(tx, MARK, "yes")?)
    })?;
    Ok(format!(
        "Sign in as the diner \"mei\", the manager \"lin\" or the admin \"chef\", with the password {PASSWORD}"
    ))
}
