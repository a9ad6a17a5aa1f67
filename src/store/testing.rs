//! A SQLite database for a unit test, for faults that no request can cause.

use clap::Parser;
use tempfile::TempDir;

use super::sql::database::Database;
use super::sql::migrations;
use super::{Extensions, Store};
use crate::base::config::Config;

pub struct TestDatabase {
    pub config: Config,
    pub database: Database,
    _folder: TempDir,
}

impl TestDatabase {
    pub fn new() -> Self {
        #[derive(Parser)]
        struct Settings {
            #[command(flatten)]
            config: Config,
        }
        let folder = TempDir::new().unwrap();
        let place = folder.path().to_str().unwrap();
        let words = [
            "potluck",
            "--data-dir",
            place,
            "--database-url",
            "",
            "--redis-url",
            "off",
        ];
        let config = Settings::parse_from(words).config;
        let database = Database::of(&config).unwrap();
        migrations::run(&database).unwrap();
        Self {
            config,
            database,
            _folder: folder,
        }
    }

    pub fn store(&self) -> Store {
        Store::open(&self.config, self.database.clone(), Extensions::default()).unwrap()
    }
}
