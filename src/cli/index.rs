use anyhow::{Context, Result, ensure};
use clap::Subcommand;

use crate::base::config::Config;
use crate::store::index::{check, rebuild};

#[derive(Subcommand)]
pub enum Command {
    /// Compare Redis with SQL. The status is 1 if they differ
    Check,
    /// Build the sets afresh. The site may be serving
    Rebuild,
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        let store = super::open(config)?;
        let index = store
            .index()
            .context("there is no Redis: set REDIS_URL, or start `potluck serve` first")?;
        match self {
            Self::Check => {
                let differences =
                    check::differences(&store, index).context("cannot compare Redis with SQL")?;
                let list = differences.join("\n");
                ensure!(
                    list.is_empty(),
                    "Redis differs from SQL; run `potluck index rebuild`\n{list}"
                );
                println!("Redis agrees with SQL.");
            }
            Self::Rebuild => {
                rebuild::now(&store, index).context("cannot rebuild the sets in Redis")?;
                println!("Rebuilt the index.");
            }
        }
        Ok(())
    }
}
