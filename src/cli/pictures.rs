use anyhow::{Context, Result, ensure};
use clap::{Subcommand, ValueEnum};

use crate::base::config::Config;
use crate::services::pictures::moving;

#[derive(Subcommand)]
pub enum Command {
    /// Carry pictures from the database to POTLUCK_PICTURES_URL, or back. The site may be serving
    Move {
        #[arg(long, value_enum, default_value_t = Home::Storage)]
        to: Home,
    },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Home {
    /// The folder or bucket that POTLUCK_PICTURES_URL names
    Storage,
    /// The database
    Sql,
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        let Self::Move { to } = self;
        let store = super::open(config)?;
        let storage = store
            .storage()
            .context("set POTLUCK_PICTURES_URL to the folder or bucket, whichever way they go")?;
        let (moved, home) = match to {
            Home::Storage => (moving::to_storage(&store, storage), storage.to_string()),
            Home::Sql => (
                moving::to_sql(&store, storage),
                store.database().to_string(),
            ),
        };
        let moved = moved.context("the move stopped, and goes on if it is run again")?;
        println!("Moved {} files to {home}.", moved.count);
        if matches!(to, Home::Storage) && moved.count > 0 {
            println!("`potluck compact` gives back the room that they took.");
        }
        ensure!(
            moved.lost.is_empty(),
            "these are missing from {storage}:\n{}",
            moved.lost.join("\n")
        );
        Ok(())
    }
}
