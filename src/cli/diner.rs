use std::io::{self, IsTerminal};

use anyhow::{Result, anyhow, ensure};
use clap::Subcommand;

use crate::base::config::Config;
use crate::base::ids::DinerId;
use crate::data::export;
use crate::features::accounts::new_diner::{self, NewDiner};
use crate::features::accounts::password::{self, Hash, Password};
use crate::features::accounts::{Handle, acceptance, diner, sessions, sign_up, two_step};
use crate::services::audit;
use crate::site::features::FEATURES;
use crate::store::Store;

#[derive(Subcommand)]
pub enum Command {
    /// Create a diner. The password is prompted for, or is the first line of standard input
    Add {
        #[arg(value_parser = handle)]
        handle: Handle,
        /// Make them an admin
        #[arg(long)]
        admin: bool,
    },
    /// Set a password the same way, and sign that diner out everywhere. An invited member becomes public
    Password {
        #[arg(value_parser = handle)]
        handle: Handle,
    },
    /// Turn two-step sign-in off, for someone who has lost both their app and their recovery codes
    TwoStepOff {
        #[arg(value_parser = handle)]
        handle: Handle,
    },
    /// Write CSV with a one-time link, good for 30 days, for each diner who has no password
    Links,
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        let store = super::open(config)?;
        match self {
            Self::Add { handle, admin } => {
                let new = NewDiner {
                    password: Some(read_password()?),
                    ..NewDiner::named_after(handle.clone())
                };
                let create = if admin {
                    sign_up::create_admin
                } else {
                    new_diner::create
                };
                store.write_blocking(move |tx| create(tx, &new))?;
                println!("Added {handle}.");
            }
            Self::Password { handle } => {
                let id = id_of(&store, &handle)?;
                let hash = read_password()?;
                store.write_blocking(move |tx| {
                    password::set(tx, id, &hash)?;
                    acceptance::activate(tx, FEATURES, id)?;
                    audit::act("audit-password-by-command")
                        .on_diner(id)
                        .record(tx, None)
                })?;
                println!("Set the password of {handle}.");
            }
            Self::TwoStepOff { handle } => {
                let id = id_of(&store, &handle)?;
                store.write_blocking(move |tx| {
                    two_step::turn_off(tx, id)?;
                    // Whoever has the lost phone may be signed in on it.
                    sessions::end_all(tx, id)?;
                    audit::act("audit-two-step-off-by-command")
                        .on_diner(id)
                        .record(tx, None)
                })?;
                println!(
                    "{handle} is signed out, has no keys for apps, and now signs in with a password alone."
                );
            }
            Self::Links => export::password_links(&store, &config.origin(), io::stdout().lock())?,
        }
        Ok(())
    }
}

fn id_of(store: &Store, handle: &Handle) -> Result<DinerId> {
    let found = store.read_blocking(|db| Ok(diner::find_or_invited(db.sql, handle)?))?;
    Ok(found
        .ok_or_else(|| anyhow!("no diner has the handle {handle}"))?
        .id())
}

fn handle(text: &str) -> Result<Handle, String> {
    text.parse::<Handle>()
        .map_err(|problem| problem.to_string())
}

fn read_password() -> Result<Hash> {
    let typed = if io::stdin().is_terminal() {
        let typed = rpassword::prompt_password("Password: ")?;
        ensure!(
            typed == rpassword::prompt_password("Again: ")?,
            "the two passwords differ"
        );
        typed
    } else {
        io::stdin().lines().next().transpose()?.unwrap_or_default()
    };
    Ok(Password::new(&typed)
        .map_err(|problem| anyhow!("password: {problem}"))?
        .hash_blocking()?)
}
