//! The HTTP server: what surrounds every request, and where each route is mounted.

use std::net::TcpListener;

use actix_session::SessionMiddleware;
use actix_session::config::PersistentSession;
use actix_session::storage::CookieSessionStore;
use actix_web::cookie::{Key, time};
use actix_web::middleware::{Compress, from_fn};
use actix_web::web::{self, Data, ServiceConfig};
use actix_web::{App, HttpServer};

use super::features::FEATURES;
use super::first_read::FirstReads;
use super::{fallback, language, long_urls, observe, probes, visit};
use crate::api;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::secrets;
use crate::features::accounts::sessions;
use crate::features::suggestions::cache::Rankings;
use crate::services::rate_limit::Limits;
use crate::services::site_settings;
use crate::store::{Store, Tx};
use crate::web::{assets, theme};

const COOKIE_KEY: &str = "cookie_key";

pub struct Listeners {
    pub site: TcpListener,
    pub metrics: Option<TcpListener>,
}

/// Serves until SIGTERM or SIGINT. On SIGTERM it first finishes the requests in flight.
pub fn run(config: Config, store: Store, limits: Data<Limits>, listeners: Listeners) -> Result<()> {
    let key = cookie_key(&store)?;
    let (config, store, rankings) = (
        Data::new(config),
        Data::new(store),
        Data::new(Rankings::new()),
    );
    let first_reads = Data::new(FirstReads::new());
    let watched = store.clone();
    let site = move || {
        let framed = web::scope("")
            .configure(routes)
            .default_service(web::to(fallback::respond));
        App::new()
            .app_data(config.clone())
            .app_data(store.clone())
            .app_data(limits.clone())
            .app_data(rankings.clone())
            .app_data(first_reads.clone())
            .app_data(Data::new(FEATURES))
            .wrap(from_fn(long_urls::refuse))
            .wrap(from_fn(observe::observe))
            .service((
                probes::health,
                probes::readiness,
                assets::serve,
                theme::serve,
            ))
            .configure(api::routes)
            .service(
                web::scope("")
                    .configure(bare_routes)
                    .service(framed.wrap(Compress::default()).wrap(from_fn(visit::frame)))
                    .wrap(cookies(&config, key.clone())),
            )
    };
    actix_web::rt::System::new().block_on(async {
        if let Some(listener) = listeners.metrics {
            let metrics = HttpServer::new(move || {
                App::new()
                    .app_data(watched.clone())
                    .service(probes::metrics)
            });
            actix_web::rt::spawn(metrics.workers(1).disable_signals().listen(listener)?.run());
        }
        Ok(HttpServer::new(site).listen(listeners.site)?.run().await?)
    })
}

fn bare_routes(site: &mut ServiceConfig) {
    FEATURES
        .iter()
        .for_each(|feature| (feature.bare_routes)(site));
}

fn routes(site: &mut ServiceConfig) {
    for feature in FEATURES.iter() {
        (feature.routes)(site);
    }
    site.service(language::switch);
}

fn cookies(config: &Config, key: Key) -> SessionMiddleware<CookieSessionStore> {
    let lifetime = PersistentSession::default()
        .session_ttl(time::Duration::seconds(sessions::LONGEST_IDLE.as_secs()));
    SessionMiddleware::builder(CookieSessionStore::default(), key)
        .cookie_name("potluck".to_owned())
        .cookie_secure(config.is_https())
        .session_lifecycle(lifetime)
        .build()
}

/// Made once and kept in SQL, so that every server reads every cookie.
fn cookie_key(store: &Store) -> Result<Key> {
    // Reading comes first, so that a server can start on a database that takes no writes.
    let key = match store.read_blocking(|db| Ok(site_settings::get(db.sql, COOKIE_KEY)?))? {
        Some(key) => key,
        None => store.write_blocking(make_cookie_key)?,
    };
    Key::try_from(hex::decode(key).map_err(Error::fault)?.as_slice()).map_err(Error::fault)
}

/// Another server may have just done it.
fn make_cookie_key(tx: &mut Tx) -> Result<String> {
    if let Some(key) = site_settings::get(tx.sql, COOKIE_KEY)? {
        return Ok(key);
    }
    let key = hex::encode(secrets::random_bytes::<64>());
    site_settings::set(tx, COOKIE_KEY, &key)?;
    Ok(key)
}
