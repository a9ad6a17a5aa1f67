use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Args, Subcommand};

use crate::base::config::Config;
use crate::base::secrets;
use crate::features::accounts::{Handle, diner};
use crate::features::keys::keeping;
use crate::features::keys::key::{self, ApiKey, Owner};
use crate::store::Sql;

#[derive(Subcommand)]
pub enum Command {
    /// Make a key, and print it. It is not shown again
    #[command(mut_group("whose", |group| group.required(true)))]
    Add {
        name: String,
        #[command(flatten)]
        whose: Whose,
    },
    /// End a key at once. Say whose it is if several have that name
    Revoke {
        name: String,
        #[command(flatten)]
        whose: Whose,
    },
    /// List the site's and the places' keys, or only those of one owner
    List {
        #[command(flatten)]
        whose: Whose,
    },
}

#[derive(Args)]
#[command(group = ArgGroup::new("whose").args(["diner", "place", "site"]))]
pub struct Whose {
    /// For an app that acts as this diner
    #[arg(long, value_name = "HANDLE")]
    diner: Option<Handle>,
    /// For this place's till
    #[arg(long, value_name = "HANDLE")]
    place: Option<Handle>,
    /// For a program that reads the members and the events
    #[arg(long)]
    site: bool,
}

impl Whose {
    fn owner(&self, sql: &mut Sql) -> Result<Option<Owner>> {
        let Some(handle) = self.diner.as_ref().or(self.place.as_ref()) else {
            return Ok(self.site.then_some(Owner::Site));
        };
        let account = diner::find(sql, handle)?
            .with_context(|| format!("no diner or place has the handle {handle}"))?;
        if account.summary.is_place {
            ensure!(self.place.is_some(), "{handle} is a place: use --place");
            return Ok(Some(Owner::Place(account.id())));
        }
        ensure!(self.diner.is_some(), "{handle} is a diner: use --diner");
        ensure!(
            account.is_active(),
            "{handle} is suspended, and has no keys"
        );
        Ok(Some(Owner::Diner(account.id())))
    }
}

impl Command {
    pub fn run(self, config: &Config) -> Result<()> {
        let store = super::open(config)?;
        let (Self::Add { whose, .. } | Self::Revoke { whose, .. } | Self::List { whose }) = &self;
        let owner = store.read_blocking(|db| Ok(whose.owner(db.sql)?))?;
        match self {
            Self::Add { name, .. } => {
                let (name, token) = (keeping::parse_name(&name)?, secrets::token());
                let (owner, key) = (owner.context("say whose")?, keeping::spelled(&token));
                store.write_blocking(move |tx| keeping::make(tx, owner, &name, &token, None))?;
                println!("{key}");
            }
            Self::Revoke { name, .. } => {
                let revoked = store.write_blocking(move |tx| {
                    let key = only_key(tx.sql, name.trim(), owner)?;
                    keeping::revoke(tx, &key, None).map(|()| key.name)
                })?;
                println!("Revoked {revoked}.");
            }
            Self::List { .. } => store.read_blocking(|db| Ok(list(db.sql, owner)?))?,
        }
        Ok(())
    }
}

fn only_key(sql: &mut Sql, name: &str, owner: Option<Owner>) -> Result<ApiKey> {
    let mut keys = key::named(sql, name)?;
    keys.retain(|key| owner.is_none_or(|owner| owner == key.owner()));
    if keys.len() > 1 {
        bail!("several keys are named {name}: add --diner, --place or --site");
    }
    keys.pop()
        .with_context(|| format!("there is no such key as {name}"))
}

fn list(sql: &mut Sql, owner: Option<Owner>) -> Result<()> {
    let keys = match owner {
        Some(owner) => key::of_owner(sql, owner)?,
        None => key::all_but_diners(sql)?,
    };
    for key in keys {
        let whose = match key.owner() {
            Owner::Diner(id) | Owner::Place(id) => {
                format!("@{}", diner::get(sql, id)?.summary.handle)
            }
            Owner::Site => "the site".to_owned(),
        };
        let last_use = match key.used_at {
            Some(at) => format!("last used {:.0}", at.timestamp()),
            None => "never used".to_owned(),
        };
        let stopped = if key.is_stopped(sql)? {
            "\tstopped"
        } else {
            ""
        };
        println!("{}\t{whose}\t{last_use}{stopped}", key.name);
    }
    Ok(())
}
