mod header;
mod terminal;

use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use self::header::{announce, not_understood};
use crate::base::config::{self, Config};
use crate::base::sheets::fields::{Fields, comparable};
use crate::base::sheets::layout::{Choice, Layout};
use crate::base::sheets::sheet::{Bounds, Sheet};
use crate::data::import::cells::{self, Calendar, DateOrder, quoted};
use crate::data::import::edge_list::{EdgeList, WEIGHT};
use crate::data::import::names::{Digits, Naming};
use crate::data::import::table::Table;
use crate::data::import::{diners, fields, follows, member};
use crate::features::accounts::lookup::KnownDiners;
use crate::store::Store;

/// Rows that show whether a column holds ids.
const ROWS_SAMPLED: usize = 100;

#[derive(Subcommand)]
pub enum Command {
    /// Fields: handle, id, name, first_name, last_name, bio, email, password_hash, is_valid, is_invited, joined_at,
    /// and the private member_number, phone, home_place, language, offers, refuses_offers, stamps.
    /// They become public, unless --invited
    Diners {
        #[command(flatten)]
        source: Source,
        /// Hide each from all but admins, until they accept an invitation
        #[arg(long)]
        invited: bool,
    },
    /// Fields: diner_id, follow_diner_id, and optionally is_valid, create_date, update_date.
    /// Or no header: who follows, then whom, and perhaps a weight
    Follows {
        #[command(flatten)]
        source: Source,
        /// Make diner17 for an unknown id 17
        #[arg(long)]
        create_missing: bool,
        /// What a cell of digits is, where it could be either
        #[arg(long)]
        digits: Option<Digits>,
    },
}

#[derive(Args)]
pub struct Source {
    /// An .xlsx workbook, or delimited text, which may be gzipped; - for standard input
    file: PathBuf,
    /// Name the column that holds a field, or with no HEADER leave the field out. May be repeated
    #[arg(long, value_name = "FIELD=HEADER")]
    column: Vec<String>,
    /// The file's encoding, such as GBK [default: UTF-8]
    #[arg(long, value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Which of a workbook's tabs to read, from 1 [default: the first that has anything]
    #[arg(long, value_name = "N")]
    tab: Option<NonZeroUsize>,
    /// The zone of dates that name none
    #[arg(long, default_value = "UTC", value_parser = config::time_zone)]
    time_zone: TimeZone,
    /// How to read a date such as 03/04/2021
    #[arg(long)]
    date_order: Option<DateOrder>,
    /// List at most this many bad rows
    #[arg(long, value_name = "N", default_value_t = 100)]
    most_errors: usize,
    /// Report, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        let (Self::Diners { source, .. } | Self::Follows { source, .. }) = &self;
        let cannot_import = || format!("cannot import {}", source.file.display());
        let sheet = source
            .copy()
            .map_err(terminal::with_advice)
            .with_context(cannot_import)?;
        let store = super::open(config)?;
        let calendar = Calendar {
            now: store.now(),
            zone: source.time_zone.clone(),
            order: source.date_order,
        };
        match self {
            Self::Diners { invited, .. } => {
                let table = source.diners_table(sheet).with_context(cannot_import)?;
                let options = member::Options::new(&store, &table, invited, calendar)?;
                terminal::run(source.dry_run, source.most_errors, |report| {
                    diners::import(&store, &table, &options, report)
                })
            }
            Self::Follows {
                create_missing,
                digits,
                ..
            } => {
                let naming = Naming::new(&store, digits)?;
                let (table, goes_both_ways) = source
                    .follows_table(sheet, &store, &naming)
                    .with_context(cannot_import)?;
                let options = follows::Options {
                    create_missing,
                    goes_both_ways,
                    naming,
                    calendar,
                };
                terminal::run(source.dry_run, source.most_errors, |report| {
                    follows::import(&store, &table, &options, report)
                })
            }
        }
    }
}

impl Source {
    fn copy(&self) -> Result<Sheet> {
        let tab = self.tab.map(|number| number.get() - 1);
        let sheet = if self.file.as_os_str() == "-" {
            Sheet::copy(io::stdin(), self.encoding, tab, Bounds::NONE)?
        } else {
            Sheet::copy(File::open(&self.file)?, self.encoding, tab, Bounds::NONE)?
        };
        for (place, name) in sheet.tabs.names.iter().enumerate() {
            if place != sheet.tabs.chosen {
                println!(
                    "The tab {} is not read; --tab {} reads it.",
                    quoted(name),
                    place + 1
                );
            }
        }
        Ok(sheet)
    }

    fn diners_table(&self, sheet: Sheet) -> Result<Table> {
        let (openings, choices) = (
            sheet.openings(&fields::DINERS)?,
            self.choices(&fields::DINERS)?,
        );
        let Some(layout) = Layout::find(&openings, &fields::DINERS, &choices) else {
            bail!(not_understood(
                &Layout::guess(&openings, &fields::DINERS)?,
                &fields::DINERS
            ));
        };
        let mut table = Table { sheet, layout };
        if !choices.iter().any(|choice| choice.field == "id") && has_other_ids(&table)? {
            table.layout.places.remove("id");
        }
        announce(&table.layout)?;
        if !table.layout.has("id") {
            println!(
                "The file has no ids, so a follows file must name these diners by handle, or as this file does."
            );
        }
        Ok(table)
    }

    /// Also says whether each row stands for a follow in each direction.
    fn follows_table(&self, sheet: Sheet, store: &Store, naming: &Naming) -> Result<(Table, bool)> {
        let (openings, choices) = (
            sheet.openings(&fields::FOLLOWS)?,
            self.choices(&fields::FOLLOWS)?,
        );
        if let Some(layout) = Layout::find(&openings, &fields::FOLLOWS, &choices) {
            announce(&layout)?;
            return Ok((Table { sheet, layout }, false));
        }
        match EdgeList::find(&openings) {
            Some(list) if choices.is_empty() && names_diners(&list.first_pair, store, naming)? => {
                for line in list.title_lines {
                    println!("Line {line} is taken for a title.");
                }
                if list.layout.has(WEIGHT) {
                    println!("The third column is taken for a weight, and ignored.");
                }
                if list.is_symmetric {
                    println!("\"% sym\" means that follows go both ways, so each row makes two.");
                }
                Ok((
                    Table {
                        sheet,
                        layout: list.layout,
                    },
                    list.is_symmetric,
                ))
            }
            _ => bail!(
                "{} A file with no header must start with two ids, or the handles of two diners.",
                not_understood(
                    &Layout::guess(&openings, &fields::FOLLOWS)?,
                    &fields::FOLLOWS
                )
            ),
        }
    }

    fn choices(&self, fields: &Fields) -> Result<Vec<Choice>> {
        let choice = |flag: &String| {
            let (name, header) = flag
                .split_once('=')
                .context("--column takes FIELD=HEADER")?;
            let names = || {
                fields
                    .all
                    .iter()
                    .map(|field| field.name)
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let field = fields
                .find(name)
                .with_context(|| format!("{} is none of {}", quoted(name), names()))?;
            Ok(Choice {
                field: field.name,
                header: header.to_owned(),
            })
        };
        self.column.iter().map(choice).collect()
    }
}

/// A column such as `user_id` may hold the other site's UUIDs, which can't be kept.
fn has_other_ids(table: &Table) -> Result<bool> {
    let layout = &table.layout;
    let is_guess = layout
        .places
        .get("id")
        .is_some_and(|place| comparable(&layout.header[*place]) != "id");
    let mut first = table.records()?.map_while(Result::ok).take(ROWS_SAMPLED);
    Ok(is_guess && first.all(|record| cells::id(record.text("id")).is_none()))
}

fn names_diners(pair: &[String; 2], store: &Store, naming: &Naming) -> Result<bool> {
    for cell in pair.iter().filter(|cell| cells::id(cell).is_none()) {
        let name = naming.read(cell)?;
        let known = store.read_blocking(|db| Ok(KnownDiners::load(db.sql, name.keys())?))?;
        if name.find(&known).is_err() {
            return Ok(false);
        }
    }
    Ok(true)
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or("expected a name such as GBK, Big5 or windows-1252")
}
