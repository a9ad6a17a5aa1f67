//! Background work. Every server runs all of it; the write lock sees that each thing happens once.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::SignedDuration;

use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::accounts::{links, membership, sessions};
use crate::features::lotteries::collect::winner_mail;
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::draw::results::{self, DrawRequest};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::{State, lottery};
use crate::services::mail::Mailer;
use crate::services::rate_limit::Limits;
use crate::store::index::change_log;
use crate::store::{Store, Tx};

const SECOND: Duration = Duration::from_secs(1);
/// A Redis that is away for longer than this is rebuilt, and not caught up.
const CHANGE_LOG_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const BEACON_RETRY: Duration = Duration::from_secs(5);

pub fn start(store: &Store, config: &Config, limits: Arc<Limits>, mailer: Option<Mailer>) {
    repeat("closing lotteries", SECOND, store, close_on_time);
    let (relay, mut tried) = (config.drand_url.clone(), HashMap::new());
    repeat("drawing lotteries", SECOND, store, move |store| draw_when_asked_to(store, &relay, &mut tried));
    repeat("notifying and sweeping", SECOND, store, finish_long_work);
    repeat("pruning", 10 * SECOND, store, move |store| {
        limits.tidy();
        until_done(store, prune_some)
    });
    if let Some(mailer) = mailer {
        let config = Arc::new(config.clone());
        repeat("sending mail", SECOND, store, move |store| send_mail(store, &mailer, config.clone()));
    }
}

/// A failure is logged when it starts, and not again until the job has worked.
fn repeat(
    name: &'static str,
    pause: Duration,
    store: &Store,
    mut job: impl FnMut(&Store) -> Result<()> + Send + 'static,
) {
    let store = store.clone();
    std::thread::spawn(move || {
        let mut is_failing = false;
        loop {
            let outcome = job(&store);
            if let (Err(error), false) = (&outcome, is_failing) {
                tracing::error!("{name} failed, and will be tried again: {error}");
            }
            is_failing = outcome.is_err();
            std::thread::sleep(pause);
        }
    });
}

fn close_on_time(store: &Store) -> Result<()> {
    let is_due = store.read_blocking(|db| Ok(!lottery::overdue(db.sql, db.now)?.is_empty()))?;
    if is_due { store.write_blocking(closing::close_overdue) } else { Ok(()) }
}

fn draw_when_asked_to(
    store: &Store,
    relay: &url::Url,
    tried: &mut HashMap<LotteryId, Instant>,
) -> Result<()> {
    tried.retain(|_, at| at.elapsed() < BEACON_RETRY);
    for lottery in store.read_blocking(|db| lottery::in_state(db.sql, State::Closed))? {
        if lottery.plan.auto_draw && !tried.contains_key(&lottery.id) {
            match results::draw(store, relay, lottery.id, DrawRequest::default()) {
                // The beacon's round has not come, or cannot be had yet.
                Err(error) if error.refusal::<StepRefusal>().is_some() => {
                    _ = tried.insert(lottery.id, Instant::now())
                }
                outcome => outcome?,
            }
        }
    }
    Ok(())
}

fn finish_long_work(store: &Store) -> Result<()> {
    if store.read_blocking(|db| Ok(closing::still_notifying(db.sql)?.is_some()))? {
        until_done(store, closing::notify_more)?;
    }
    if store.read_blocking(|db| Ok(!membership::to_sweep(db.sql)?.is_empty()))? {
        until_done(store, membership::sweep_some)?;
    }
    Ok(())
}

fn prune_some(tx: &mut Tx) -> Result<bool> {
    Ok(change_log::prune(tx.sql, tx.now - CHANGE_LOG_LIFETIME)? + sessions::prune(tx)? + links::prune(tx)?
        > 0)
}

fn until_done(store: &Store, batch: fn(&mut Tx) -> Result<bool>) -> Result<()> {
    while store.write_batch(batch)? {}
    Ok(())
}

fn send_mail(store: &Store, mailer: &Mailer, config: Arc<Config>) -> Result<()> {
    if store.read_blocking(|db| Ok(!winner_mail::due(db.sql, db.now)?.is_empty()))? {
        store.write_blocking(move |tx| winner_mail::queue_what_is_due(tx, &config))?;
    }
    mailer.send_what_is_due(store)
}
