//! Pooled Redis connections on which nothing can hang.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use redis::{ErrorKind, Pipeline, RedisError, RedisResult, Value};

use super::server::{CONNECT_PATIENCE, Server};
use crate::base::metrics::METRICS;

/// Decides how long to wait for a connection, and then again for the answer.
#[derive(Clone, Copy, PartialEq)]
pub enum Urgency {
    /// Someone is waiting, and SQL can answer instead.
    Request,
    Background,
}

impl Urgency {
    fn limit(self) -> Duration {
        Duration::from_millis(if self == Self::Request { 200 } else { 2_000 })
    }
}

pub struct Links {
    pool: r2d2::Pool<Manager>,
    generation: Arc<AtomicU64>,
    was_full: AtomicBool,
}

impl Links {
    pub fn new(server: Server, size: u32) -> Self {
        let generation = Arc::<AtomicU64>::default();
        let builder = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(1))
            .max_lifetime(None)
            .connection_timeout(CONNECT_PATIENCE)
            .error_handler(Box::new(r2d2::NopErrorHandler));
        Self {
            pool: builder.build_unchecked(Manager {
                server,
                generation: generation.clone(),
            }),
            generation,
            was_full: AtomicBool::new(false),
        }
    }

    /// Whether Redis has refused anything for lack of memory, since this was last asked.
    pub fn was_full(&self) -> bool {
        self.was_full.swap(false, Relaxed)
    }

    pub fn state(&self) -> r2d2::State {
        self.pool.state()
    }

    /// One round trip. Gives a reply for each command; every command that Potluck sends is safe to repeat.
    pub fn send(&self, commands: &Pipeline, urgency: Urgency) -> RedisResult<Vec<Value>> {
        if urgency == Urgency::Request {
            METRICS.redis_round_trips.inc();
        }
        match self.attempt(commands, urgency) {
            Err(error) if error.is_connection_dropped() && !error.is_timeout() => {
                self.attempt(commands, urgency)
            }
            outcome => outcome,
        }
    }

    fn attempt(&self, commands: &Pipeline, urgency: Urgency) -> RedisResult<Vec<Value>> {
        let unreachable = |error: r2d2::Error| {
            RedisError::from((ErrorKind::Client, "no connection", error.to_string()))
        };
        let mut link = self
            .pool
            .get_timeout(urgency.limit())
            .map_err(unreachable)?;
        let replies = link.exchange(commands, urgency);
        if let Err(error) = &replies {
            // Replies may still be on their way, and would be taken for the next caller's.
            link.generation = None;
            self.was_full
                .fetch_or(error.to_string().contains("OOM"), Relaxed);
            if error.is_io_error() || error.code() == Some("READONLY") {
                // The other connections lead to the same dead or demoted server.
                self.generation.fetch_add(1, Relaxed);
            }
        }
        replies
    }
}

struct Link {
    connection: redis::Connection,
    urgency: Option<Urgency>,
    generation: Option<u64>,
}

impl Link {
    /// `Pipeline::query` goes on reading after a timeout, and would wait it out once for each reply.
    fn exchange(&mut self, commands: &Pipeline, urgency: Urgency) -> RedisResult<Vec<Value>> {
        if self.urgency.replace(urgency) != Some(urgency) {
            self.connection.set_read_timeout(Some(urgency.limit()))?;
            self.connection.set_write_timeout(Some(urgency.limit()))?;
        }
        self.connection
            .send_packed_command(&commands.get_packed_pipeline())?;
        let mut receive = || self.connection.recv_response()?.extract_error();
        if !commands.is_transaction() {
            return (0..commands.len()).map(|_| receive()).collect();
        }
        // MULTI and each queued command are acknowledged; EXEC brings the answers.
        for _ in 0..=commands.len() {
            receive()?;
        }
        receive()?
            .into_sequence()
            .map_err(|_| (ErrorKind::Client, "EXEC gave no answers").into())
    }
}

struct Manager {
    server: Server,
    generation: Arc<AtomicU64>,
}

impl r2d2::ManageConnection for Manager {
    type Connection = Link;
    type Error = RedisError;

    fn connect(&self) -> RedisResult<Link> {
        let connection = self.server.connect()?;
        Ok(Link {
            connection,
            urgency: None,
            generation: Some(self.generation.load(Relaxed)),
        })
    }

    fn is_valid(&self, link: &mut Link) -> RedisResult<()> {
        if self.has_broken(link) {
            Err((ErrorKind::Client, "the connection was lost").into())
        } else {
            Ok(())
        }
    }

    fn has_broken(&self, link: &mut Link) -> bool {
        link.generation != Some(self.generation.load(Relaxed))
    }
}
