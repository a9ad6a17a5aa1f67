use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use crate::base::config::{self, Config};
use crate::data::import::cells::{Calendar, DateOrder};
use crate::data::import::layout::Columns;
use crate::data::import::report::Report;
use crate::data::import::table::Table;
use crate::data::import::{diners, follows, sheet};

#[derive(Subcommand)]
pub enum Command {
    /// Columns: handle, and optionally id, name, bio, email, password_hash
    Diners(Source),
    /// Columns: diner_id, follow_diner_id, and optionally is_valid, create_date, update_date.
    /// Or two columns with no header: who follows, then whom
    Follows {
        #[command(flatten)]
        source: Source,
        /// Make diner17 for an unknown id 17
        #[arg(long)]
        create_missing: bool,
        /// The zone of dates that name none
        #[arg(long, default_value = "UTC", value_parser = config::time_zone)]
        time_zone: TimeZone,
        /// How to read a date such as 03/04/2021
        #[arg(long)]
        date_order: Option<DateOrder>,
    },
}

#[derive(Args)]
pub struct Source {
    /// Delimited text, which may be gzipped; - for standard input
    file: PathBuf,
    /// The file's encoding, such as GBK [default: UTF-8]
    #[arg(long, value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        match self {
            Self::Diners(source) => {
                let (table, mut report) =
                    (source.open(&diners::COLUMNS)?, Report::new(source.dry_run));
                diners::import(&super::open(config)?, &table, &mut report)?;
                report.finish()
            }
            Self::Follows {
                source,
                create_missing,
                time_zone,
                date_order,
            } => {
                let (table, mut report) =
                    (source.open(&follows::COLUMNS)?, Report::new(source.dry_run));
                let store = super::open(config)?;
                let calendar = Calendar {
                    now: store.now(),
                    zone: time_zone,
                    order: date_order,
                };
                let options = follows::Options {
                    create_missing,
                    calendar,
                };
                follows::import(&store, &table, &options, &mut report)?;
                report.finish()
            }
        }
    }
}

impl Source {
    fn open(&self, columns: &'static Columns) -> Result<Table> {
        let table =
            sheet::spool(&self.file, self.encoding).and_then(|text| Table::find(text, columns));
        let table = table.with_context(|| format!("cannot import {}", self.file.display()))?;
        table
            .layout
            .notes
            .iter()
            .for_each(|note| println!("{note}"));
        Ok(table)
    }
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a name such as GBK, Big5 or windows-1252")
}
