//! Saves the database at the version that it has, with the storage's pictures, and writes nothing to either.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use diesel::Connection;
use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::{
    Cell, LAYOUT_VERSION, Line, PICTURE_FILES, Start, first_schema, restore, rows, tables_in,
};
use crate::base::picture_files;
use crate::services::feature::Features;
use crate::services::pictures::moving;
use crate::store::Sql;
use crate::store::sql::catalogue::{self, TableShape};
use crate::store::sql::database::Database;
use crate::store::sql::migrations;
use crate::store::storage::{Storage, StorageLock};

const ROWS_PER_READ: usize = 5000;
const LARGE_ROWS_PER_READ: usize = 4;
/// The lowest that fits its codes to the text, and so takes base64 back to nearly the size of its bytes.
const COMPRESSION: Compression = Compression::new(2);

/// The site that is to be saved.
pub struct Source<'a> {
    pub database: &'a Database,
    pub storage: Option<&'a Storage>,
    pub features: Features,
    /// Leaves out a picture that is missing from the storage, where the backup would otherwise fail.
    pub skips_lost_pictures: bool,
}

#[derive(Default)]
pub struct Saved {
    pub rows: u64,
    pub lost_pictures: u64,
}

/// The file appears only once a trial restore of it has succeeded, and only its owner may read it.
pub fn save(source: &Source, path: &Path) -> Result<Saved> {
    let folder = path.with_file_name(".");
    let mut backup = Backup {
        source,
        out: BufWriter::new(GzEncoder::new(NamedTempFile::new_in(&folder)?, COMPRESSION)),
        saved: Saved::default(),
    };
    backup.write_site()?;
    let Backup { out, saved, .. } = backup;

    // A wrong data folder looks like an empty database, which must not cost anyone their last backup.
    let would_destroy = saved.rows == 0 && path.metadata().is_ok_and(|file| file.len() > 0);
    ensure!(
        !would_destroy,
        "the database is empty and the file is not; check POTLUCK_DATA_DIR and DATABASE_URL"
    );
    let file = out.into_inner().map_err(std::io::Error::from)?.finish()?;
    file.as_file().sync_all()?;
    restore::check(source.features, file.path(), &folder).context("its trial restore failed")?;
    file.persist(path)?;
    Ok(saved)
}

struct Backup<'a> {
    source: &'a Source<'a>,
    out: BufWriter<GzEncoder<NamedTempFile>>,
    saved: Saved,
}

impl Backup<'_> {
    fn write_site(&mut self) -> Result<()> {
        let database = self.source.database;
        let cannot_open = || format!("cannot open {database}");
        if !database.exists() {
            self.write_start(first_schema(), BTreeMap::new())?;
        } else if self.source.storage.is_some() {
            let mut lock = StorageLock::wait_for(database).with_context(cannot_open)?;
            lock.sql.transaction(|sql| self.write_snapshot(sql))?;
        } else {
            let mut sql = database.connect_reader().with_context(cannot_open)?;
            sql.transaction(|sql| self.write_snapshot(sql))?;
        }
        self.write(&Line::End {
            rows: self.saved.rows,
        })
    }

    fn write_snapshot(&mut self, sql: &mut Sql) -> Result<()> {
        let schema = migrations::version(sql)?;
        let tables = if schema == 0 {
            Vec::new()
        } else {
            tables_in(sql, self.source.features)?
        };
        let mut last_ids = BTreeMap::new();
        for table in &tables {
            if let Some(last_id) = catalogue::last_id(sql, &table.name)? {
                last_ids.insert(table.name.clone(), last_id);
            }
        }
        self.write_start(schema.max(first_schema()), last_ids)?;
        for table in &tables {
            self.write_table(sql, table)?;
            if table.name == PICTURE_FILES {
                self.write_pictures_in_storage(sql)?;
            }
        }
        Ok(())
    }

    fn write_table(&mut self, sql: &mut Sql, table: &TableShape) -> Result<()> {
        self.write(&Line::Table {
            table: table.name.clone(),
            columns: table.columns.clone(),
        })?;
        let mut known = self.source.features.tables();
        let is_large = known.any(|known| known.name == table.name && known.has_large_rows);
        let at_once = if is_large {
            LARGE_ROWS_PER_READ
        } else {
            ROWS_PER_READ
        };
        rows::for_each(sql, table, at_once, |row| self.write_row(row))
            .with_context(|| format!("cannot save the table {}", table.name))
    }

    fn write_pictures_in_storage(&mut self, sql: &mut Sql) -> Result<()> {
        let mut after = String::new();
        while let Some(picture) = moving::next_in_storage(sql, &after)? {
            after = picture.id.clone();
            if !picture.is_held || picture.is_also_in_sql {
                continue;
            }
            let storage = self
                .source
                .storage
                .context("some pictures are in a storage; set POTLUCK_PICTURES_URL")?;
            let name = picture_files::name(&picture.id);
            if let Some(bytes) = storage.get(&name)? {
                self.write_row(vec![Cell::Text(Some(picture.id)), Cell::of_bytes(bytes)])?;
            } else {
                ensure!(
                    self.source.skips_lost_pictures,
                    "{name} is missing from {storage}; if it is gone for good, add --skip-lost-pictures"
                );
                self.saved.lost_pictures += 1;
            }
        }
        Ok(())
    }

    fn write_start(&mut self, schema: u32, last_ids: BTreeMap<String, i64>) -> Result<()> {
        self.write(&Line::Start(Start {
            potluck_backup: LAYOUT_VERSION,
            schema,
            last_ids,
        }))
    }

    fn write_row(&mut self, cells: Vec<Cell>) -> Result<()> {
        self.saved.rows += 1;
        self.write(&Line::Row(cells))
    }

    fn write(&mut self, line: &Line) -> Result<()> {
        serde_json::to_writer(&mut self.out, line)?;
        Ok(writeln!(self.out)?)
    }
}
