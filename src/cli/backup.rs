use std::path::Path;

use anyhow::{Context, Result};

use crate::base::config::Config;
use crate::data::backup::{restore, save};
use crate::site::features::FEATURES;
use crate::store::sql::dialect::Database;

pub fn save(config: &Config, file: &Path) -> Result<()> {
    let saved = save::save(&Database::of(config)?, FEATURES, file);
    let rows = saved.with_context(|| format!("cannot write {}", file.display()))?;
    println!("Saved {rows} rows to {}.", file.display());
    if rows == 0 {
        eprintln!(
            "The database is empty. If the site is not, check POTLUCK_DATA_DIR and DATABASE_URL."
        );
    }
    Ok(())
}

pub fn restore(config: &Config, file: &Path) -> Result<()> {
    let rows = restore::load(&Database::of(config)?, FEATURES, file)?;
    println!("Restored {rows} rows.");
    Ok(())
}
