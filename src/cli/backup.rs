use std::path::Path;

use anyhow::{Context, Result};

use crate::base::config::Config;
use crate::data::backup::save::{self, Source};
use crate::data::backup::{Loaded, restore};
use crate::site::features::FEATURES;
use crate::store::sql::database::Database;
use crate::store::storage::Storage;

pub fn save(config: &Config, file: &Path, skips_lost_pictures: bool) -> Result<()> {
    let (database, storage) = (Database::of(config)?, Storage::of(config)?);
    let source = Source {
        database: &database,
        storage: storage.as_ref(),
        features: FEATURES,
        skips_lost_pictures,
    };
    let saved =
        save::save(&source, file).with_context(|| format!("cannot write {}", file.display()))?;
    println!("Saved {} rows to {}.", saved.rows, file.display());
    if saved.rows == 0 {
        eprintln!(
            "The database is empty. If the site is not, check POTLUCK_DATA_DIR and DATABASE_URL."
        );
    }
    if saved.lost_pictures > 0 {
        eprintln!(
            "Pictures left out, as the storage has lost them: {}.",
            saved.lost_pictures
        );
    }
    Ok(())
}

pub fn restore(config: &Config, file: &Path) -> Result<()> {
    let (database, storage) = (Database::of(config)?, Storage::of(config)?);
    let loaded = restore::load(&database, storage.as_ref(), FEATURES, file)?;
    println!("Restored {} rows.", loaded.rows);
    warn_of_losses(&loaded);
    Ok(())
}

pub fn check(file: &Path) -> Result<()> {
    let loaded = restore::check(FEATURES, file, &std::env::temp_dir())
        .with_context(|| format!("the trial restore of {} failed", file.display()))?;
    println!("{} can be restored: {} rows.", file.display(), loaded.rows);
    warn_of_losses(&loaded);
    Ok(())
}

fn warn_of_losses(loaded: &Loaded) {
    if loaded.lost_sheets > 0 {
        eprintln!(
            "An older Potluck left a large sheet of members out of this backup. It had yet to be imported: upload it again."
        );
    }
}
