use anyhow::{Context, Result};

use crate::base::config::Config;
use crate::store::sql::upkeep;

pub fn run(config: &Config) -> Result<()> {
    let store = super::open(config)?;
    let database = store.database();
    upkeep::compact(database).with_context(|| format!("cannot compact {database}"))?;
    println!("Compacted {database}.");
    Ok(())
}
