use std::net::TcpListener;
use std::sync::Arc;

use actix_web::web::Data;
use anyhow::{Context, Result, ensure};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::socket::{self, Backlog};

use crate::base::config::{Config, given};
use crate::base::outbound::Outbound;
use crate::data::demo;
use crate::features::accounts::{roles, sign_up};
use crate::services::jobs;
use crate::services::mail::{self, Mailer};
use crate::services::pictures::moving;
use crate::services::rate_limit::Limits;
use crate::site::features::FEATURES;
use crate::site::runner;
use crate::site::server::{self, Listeners};
use crate::store::index::{keeper, private_redis};
use crate::store::{Reader, Store};
use crate::web::site::{Choices, Site};

pub fn run(mut config: Config, is_demo: bool) -> Result<()> {
    if is_demo {
        ensure!(
            given(&config.database_url).is_none(),
            "--demo never uses a real database; unset DATABASE_URL"
        );
        config.data_dir.push("demo");
        config.pictures_url = None;
        config.prints_letters = !mail::is_set_up(&config);
        config.redis_prefix.push_str("demo:");
    }
    if mail::is_set_up(&config) {
        // A wrong setting should stop the start, and not the first letter.
        Mailer::of(&config, &Site::new(&config, Choices::default()))?;
    }
    if let Err(error) = allow_many_connections() {
        tracing::warn!("cannot raise the limit on open files: {error}");
    }
    let listeners = Listeners {
        site: listen(&config.bind)?,
        metrics: given(&config.metrics_bind).map(listen).transpose()?,
    };
    // Port 0 has now become a real one.
    config.bind = listeners.site.local_addr()?.to_string();

    let redis = if given(&config.redis_url).is_none() {
        private_redis::start(&config)
    } else {
        Ok(())
    };
    let store = super::open(&config)?;
    if let Err(error) = redis {
        tracing::warn!("pages answer from SQL, as {error:#}; mend that, or set REDIS_URL");
    }
    warn_of_unreachable_pictures(&store)?;
    let welcome = if is_demo {
        Some(demo::prepare(&store, &config)?)
    } else {
        first_admin_link(&store, &config).unwrap_or_else(|error| {
            Some(format!("No link for a first admin could be made: {error}"))
        })
    };

    let limits = Data::new(Limits::new(config.rate_limits));
    keeper::start(store.clone());
    let context = jobs::Context {
        store: store.clone(),
        config: Arc::new(config.clone()),
        erasures: FEATURES.erasures().collect(),
        outbound: Outbound::new(&config.private_targets),
    };
    runner::start(&context, limits.clone().into_inner());
    println!("{} is at {}", config.site_name, config.origin());
    if let Some(welcome) = welcome {
        println!("{welcome}");
    }
    Ok(server::run(config, store, limits, listeners)?)
}

fn listen(address: &str) -> Result<TcpListener> {
    let listener =
        TcpListener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    // The standard library lets only 128 wait, and a room scans a code all at once.
    socket::listen(&listener, Backlog::MAXCONN)?;
    Ok(listener)
}

/// The usual soft limit is 1,024.
fn allow_many_connections() -> nix::Result<()> {
    let (soft, hard) = getrlimit(Resource::RLIMIT_NOFILE)?;
    setrlimit(Resource::RLIMIT_NOFILE, hard.min(65_536).max(soft), hard)
}

fn warn_of_unreachable_pictures(store: &Store) -> Result<()> {
    let any_in_storage = |db: &mut Reader| Ok(moving::next_in_storage(db.sql, "")?.is_some());
    if store.storage().is_none() && store.read_blocking(any_in_storage)? {
        tracing::warn!(
            "some pictures are in a storage, and can't be shown until POTLUCK_PICTURES_URL names it"
        );
    }
    Ok(())
}

fn first_admin_link(store: &Store, config: &Config) -> Result<Option<String>> {
    if !store
        .read_blocking(|db| Ok(roles::active_admins(db.sql)?))?
        .is_empty()
    {
        return Ok(None);
    }
    let path = store.write_blocking(sign_up::issue_first_admins_link)?;
    Ok(path.map(|path| {
        format!(
            "Make the first admin with this one-time link: {}{path}",
            config.origin()
        )
    }))
}
