//! The process's counters, in Prometheus's text format.

use std::sync::LazyLock;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Labels<const N: usize> = [(&'static str, String); N];

pub static METRICS: LazyLock<Metrics> = LazyLock::new(Metrics::new);

pub struct Metrics {
    pub requests: Family<Labels<3>, Counter>,
    pub latency: Family<Labels<1>, Histogram>,
    pub sql_statements: Counter,
    pub sql_fallbacks: Counter,
    pub redis_round_trips: Counter,
    pub writes_failing: Gauge,
    pub index_lag: Gauge,
    pub index_rebuilds: Counter,
    pub pool_connections: Family<Labels<2>, Gauge>,
}

impl Metrics {
    fn new() -> Self {
        Self {
            requests: Family::default(),
            latency: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_5, 2.0, 14))
            }),
            sql_statements: Counter::default(),
            sql_fallbacks: Counter::default(),
            redis_round_trips: Counter::default(),
            writes_failing: Gauge::default(),
            index_lag: Gauge::default(),
            index_rebuilds: Counter::default(),
            pool_connections: Family::default(),
        }
    }

    pub fn note_pool(&self, pool: &str, state: r2d2::State) {
        let busy = state.connections - state.idle_connections;
        for (state, count) in [("idle", state.idle_connections), ("busy", busy)] {
            let labels = [("pool", pool.to_owned()), ("state", state.to_owned())];
            self.pool_connections
                .get_or_create(&labels)
                .set(count.into());
        }
    }

    pub fn encode(&self) -> Result<String, std::fmt::Error> {
        let mut all = Registry::with_prefix("potluck");
        all.register("requests", "Requests answered", self.requests.clone());
        all.register(
            "request_seconds",
            "Time to answer a request",
            self.latency.clone(),
        );
        all.register(
            "sql_statements",
            "SQL statements run for requests' reads",
            self.sql_statements.clone(),
        );
        all.register(
            "sql_fallbacks",
            "Batches of set questions answered by SQL",
            self.sql_fallbacks.clone(),
        );
        all.register(
            "redis_round_trips",
            "Round trips to Redis for requests",
            self.redis_round_trips.clone(),
        );
        all.register(
            "index_lag",
            "Change log rows not yet in Redis; -1 if unknown",
            self.index_lag.clone(),
        );
        all.register(
            "index_rebuilds",
            "Rebuilds finished by this process",
            self.index_rebuilds.clone(),
        );
        all.register(
            "pool_connections",
            "Pooled connections",
            self.pool_connections.clone(),
        );
        all.register(
            "writes_failing",
            "1 while the database takes no writes",
            self.writes_failing.clone(),
        );
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &all)?;
        Ok(text)
    }
}
