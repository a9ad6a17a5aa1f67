//! Sets a database up at the backup's version, loads the rows in one transaction, and then migrates it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;

use super::loading::{self, Files, Loaded};
use super::reading::{BackupFile, DAMAGED};
use super::{LAYOUT_VERSION, Line, PICTURE_FILES, tables_in};
use crate::services::feature::Features;
use crate::services::pictures::moving;
use crate::store::Sql;
use crate::store::sql::catalogue;
use crate::store::sql::database::Database;
use crate::store::sql::migrations::{self, Migrator};
use crate::store::sql::schema::diners;
use crate::store::storage::Storage;

/// Pictures go to the storage if there is one, and the backup is of a Potluck that had storages.
pub fn load(
    database: &Database,
    storage: Option<&Storage>,
    features: Features,
    path: &Path,
) -> Result<Loaded> {
    let files = storage.map_or(Files::InSql, Files::PicturesIn);
    let nothing_restored = || format!("nothing was restored from {}", path.display());
    let (mut migrator, loaded) =
        load_at_its_version(database, files, features, path).with_context(nothing_restored)?;
    migrator
        .migrate_to(migrations::newest_version())
        .context("the backup was restored, but not yet upgraded")?;
    Ok(loaded)
}

/// A trial restore, into a SQLite file in `folder` that is then removed. It needs no room for the pictures.
pub fn check(features: Features, path: &Path, folder: &Path) -> Result<Loaded> {
    let scratch = tempfile::tempdir_in(folder)?;
    let database = Database::Sqlite(scratch.path().join("trial.db"));
    let (mut migrator, loaded) = load_at_its_version(&database, Files::Discarded, features, path)?;
    migrator.migrate_to(migrations::newest_version())?;
    Ok(loaded)
}

fn load_at_its_version(
    database: &Database,
    files: Files,
    features: Features,
    path: &Path,
) -> Result<(Migrator, Loaded)> {
    let mut file = BackupFile::open(path)?;
    let (Line::Start(start), _) = file.next_line()? else {
        bail!(DAMAGED)
    };
    let is_known =
        start.potluck_backup <= LAYOUT_VERSION && start.schema <= migrations::newest_version();
    ensure!(is_known, "it was made by a newer Potluck");

    let mut migrator =
        Migrator::lock(database).with_context(|| format!("cannot open {database}"))?;
    clear(&mut migrator.sql, features)?;
    migrator.migrate_to(start.schema)?;
    let tables = tables_in(&mut migrator.sql, features)?;
    for table in &tables {
        if let Some(last_id) = start.last_ids.get(&table.name) {
            catalogue::set_last_id(&mut migrator.sql, table, *last_id)?;
        }
    }
    let load_rows = |sql: &mut Sql| {
        let loaded = loading::load(sql, &tables, file, start.potluck_backup, files)?;
        if tables.iter().any(|table| table.name == PICTURE_FILES) {
            moving::mark_all(sql, matches!(files, Files::PicturesIn(_)))?;
        }
        Ok(loaded)
    };
    let loaded = migrator
        .sql
        .transaction(|sql| catalogue::without_indexes(sql, load_rows))?;
    Ok((migrator, loaded))
}

/// Drops the tables that a first start leaves, which may be newer than the backup's.
fn clear(sql: &mut Sql, features: Features) -> Result<()> {
    if migrations::version(sql)? == 0 {
        return Ok(());
    }
    let tables = tables_in(sql, features)?;
    if tables.iter().any(|table| table.name == "diners") {
        let first_diner = diners::table
            .select(diners::id)
            .first::<i64>(sql)
            .optional()?;
        ensure!(first_diner.is_none(), "the database is not empty");
    }
    let children_first = tables.iter().rev().map(|table| table.name.as_str());
    // The record of migrations goes last, so that an interrupted restore starts here again.
    for name in children_first.chain(catalogue::STORES_OWN.into_iter().rev()) {
        sql.batch_execute(&format!("DROP TABLE IF EXISTS {name}"))?;
    }
    Ok(())
}
