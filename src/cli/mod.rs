//! The command line.

mod backup;
mod compact;
mod diner;
mod import;
mod index;
mod key;
mod pictures;
mod serve;
mod verify;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use tracing_subscriber::EnvFilter;

use crate::base::config::{Config, LogFormat, given};
use crate::data::export;
use crate::services::pictures::worker;
use crate::site::features::FEATURES;
use crate::store::Store;
use crate::store::sql::database::Database;
use crate::store::sql::migrations;

const EXAMPLES: &str = "\
Examples:
  potluck serve --demo                     Look around a made-up community
  potluck diner add mei --admin            Make an admin
  potluck import follows t_follow.csv      Bring follows from another site
  potluck backup potluck.backup            Save everything, even while serving
  potluck verify https://diners.example.com/lotteries/7";

/// A community site for diners: follows, suggestions and prize draws that anyone can check
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    config: Config,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the site
    Serve {
        /// Serve a made-up community, from demo/ in the data folder
        #[arg(long)]
        demo: bool,
    },
    /// Add diners and set passwords
    #[command(subcommand)]
    Diner(diner::Command),
    /// Make, list and revoke keys for the API
    #[command(subcommand)]
    Key(key::Command),
    /// Load diners or follows from a file
    #[command(subcommand)]
    Import(import::Command),
    /// Write CSV to standard output
    #[command(subcommand)]
    Export(Export),
    /// Check or rebuild the sets in Redis
    #[command(subcommand)]
    Index(index::Command),
    /// Check a draw. It needs no database
    Verify {
        /// A folder with rules.json, entrants.txt and proof.json, or a lottery's URL
        #[arg(value_name = "DIR|URL")]
        source: String,
    },
    /// Save the whole site to a file, pictures and all. It may be serving
    Backup {
        file: PathBuf,
        /// Go on without any picture that is missing from POTLUCK_PICTURES_URL
        #[arg(long)]
        skip_lost_pictures: bool,
    },
    /// Load a backup into an empty database of either kind
    Restore {
        file: PathBuf,
        /// Only prove that it would restore, by a trial in TMPDIR. The site is not touched
        #[arg(long)]
        check: bool,
    },
    /// Move pictures between the database and a folder or bucket
    #[command(subcommand)]
    Pictures(pictures::Command),
    /// Give back the disk space of deleted and moved pictures. On SQLite, writes wait meanwhile
    Compact,
    /// The server runs this for each upload
    #[command(hide = true)]
    ConvertPicture { shapes: String },
}

#[derive(Subcommand)]
enum Export {
    /// Everyone but the places, in the columns that `import diners` reads
    Diners,
    /// The live follows
    Follows,
}

/// Runs the `potluck` command with this process's arguments.
pub fn run() -> ExitCode {
    let words = Cli::command()
        .mut_args(without_empty_variable)
        .get_matches();
    let Cli { command, config } =
        Cli::from_arg_matches(&words).unwrap_or_else(|error| error.exit());
    #[expect(
        deprecated,
        reason = "the post-quantum provider adds minutes of C to every install"
    )]
    let _ = rustls::crypto::ring::default_provider().install_default();
    match start_logging(&config, &command).and_then(|()| command.run(config)) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever was reading, such as `head`, has had enough.
        Err(error) if error.downcast_ref().is_some_and(is_broken_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

/// An empty variable, as a Compose file or a unit leaves it, is one that is not set.
fn without_empty_variable(setting: Arg) -> Arg {
    match setting.get_env().and_then(std::env::var_os) {
        Some(value) if value.is_empty() => setting.env(None),
        _ => setting,
    }
}

impl Command {
    fn run(self, config: Config) -> Result<()> {
        match self {
            Self::Serve { demo } => serve::run(config, demo),
            Self::Diner(command) => command.run(&config),
            Self::Key(command) => command.run(&config),
            Self::Import(command) => command.run(&config),
            Self::Export(Export::Diners) => export::diners(&open(&config)?, io::stdout().lock()),
            Self::Export(Export::Follows) => export::follows(&open(&config)?, io::stdout().lock()),
            Self::Index(command) => command.run(&config),
            Self::Verify { source } => verify::run(&source),
            Self::Backup {
                file,
                skip_lost_pictures,
            } => backup::save(&config, &file, skip_lost_pictures),
            Self::Restore { file, check: true } => backup::check(&file),
            Self::Restore { file, check: false } => backup::restore(&config, &file),
            Self::Pictures(command) => command.run(&config),
            Self::Compact => compact::run(&config),
            Self::ConvertPicture { shapes } => worker::serve(&shapes),
        }
    }
}

/// Creates and migrates the database as needed.
fn open(config: &Config) -> Result<Store> {
    let database = Database::of(config)?;
    if let Some(copy) =
        migrations::run(&database).with_context(|| format!("cannot open {database}"))?
    {
        eprintln!(
            "Upgraded {database}. The old one is kept at {}.",
            copy.display()
        );
    }
    Store::open(config, database, FEATURES.store_extensions())
}

fn is_broken_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

fn start_logging(config: &Config, command: &Command) -> Result<()> {
    let usual = if matches!(command, Command::Serve { .. }) {
        "info,actix_server=warn"
    } else {
        "error"
    };
    let filter = EnvFilter::try_new(given(&config.log).unwrap_or(usual))
        .context("RUST_LOG is not a log filter")?;
    let log = tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_target(false)
        .with_writer(io::stderr);
    // A full disk must not turn each lost line into a panic.
    let log = log.log_internal_errors(false);
    match config.log_format {
        LogFormat::Text => log.with_ansi(io::stderr().is_terminal()).init(),
        LogFormat::Json => log.json().flatten_event(true).init(),
    }
    Ok(())
}
