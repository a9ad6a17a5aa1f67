//! The Redis side: the sets, and beside them the mark that says how much of the change log they hold.

mod breaker;
pub mod change_log;
pub mod check;
mod empty_sets;
pub mod keeper;
pub mod keyspace;
mod link;
pub mod private_redis;
pub mod rebuild;
mod sentinels;
mod server;
pub mod sets;
pub mod truth;

use std::fmt::{self, Display};
use std::sync::LazyLock;
use std::time::Duration;

use anyhow::anyhow;
use redis::{Cmd, FromRedisValue, Pipeline, RedisResult, Script, Value};

use self::breaker::Breaker;
use self::change_log::{Entry, Position};
use self::empty_sets::EmptySets;
use self::link::Links;
use self::server::Server;
use super::Sql;
use crate::base::config::Config;

pub use self::link::Urgency;

const APPLY: &str = include_str!("apply.lua");
const MARK: &str = "potluck:position";
/// More entries than a request should stop to replay. Further behind, it is the keeper's job.
const SHORT_LAG: i64 = 32;

pub struct Index {
    pub breaker: Breaker,
    empty_sets: EmptySets,
    links: Links,
    prefix: String,
}

/// What stands beside the sets: nothing, a position, or the token of a rebuild in progress.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark(pub String);

impl Mark {
    pub fn position(&self) -> Option<Position> {
        Position::parse(&self.0)
    }

    pub fn is_rebuilding(&self) -> bool {
        self.0.starts_with("rebuilding:")
    }

    pub fn rebuilding() -> Self {
        Self(format!("rebuilding:{:x}", rand::random::<u64>()))
    }
}

impl From<Position> for Mark {
    fn from(position: Position) -> Self {
        Self(position.to_string())
    }
}

impl FromRedisValue for Mark {
    fn from_redis_value(value: Value) -> Result<Self, redis::ParsingError> {
        Ok(Self(
            Option::<String>::from_redis_value(value)?.unwrap_or_default(),
        ))
    }
}

impl Index {
    pub fn of(config: &Config, connections: u32) -> anyhow::Result<Option<Self>> {
        Ok(Server::of(config)?.map(|server| Self {
            breaker: Breaker::default(),
            empty_sets: EmptySets::default(),
            links: Links::new(server, connections),
            prefix: config.redis_prefix.clone(),
        }))
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn key(&self, name: impl Display) -> String {
        self.display_key(name).to_string()
    }

    /// As [`Self::key`], with no allocation.
    pub fn display_key(&self, name: impl Display) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{}{name}", self.prefix))
    }

    pub fn pool_state(&self) -> r2d2::State {
        self.links.state()
    }

    pub fn query<T: FromRedisValue>(&self, command: &Cmd, urgency: Urgency) -> RedisResult<T> {
        let reply = self
            .links
            .send(redis::pipe().add_command(command.clone()), urgency)?
            .pop();
        Ok(T::from_redis_value(reply.unwrap_or(Value::Nil))?)
    }

    pub fn mark(&self, urgency: Urgency) -> RedisResult<Mark> {
        self.query(&Cmd::get(self.key(MARK)), urgency)
    }

    pub fn forget_mark(&self) -> RedisResult<()> {
        self.query(&Cmd::del(self.key(MARK)), Urgency::Background)
    }

    /// Runs `commands` and reads the mark in one MULTI, so that no flush or rebuild can come between them.
    pub fn read_marked(
        &self,
        mut commands: Pipeline,
        urgency: Urgency,
    ) -> RedisResult<(Mark, Vec<Value>)> {
        let mut replies = self
            .links
            .send(commands.get(self.key(MARK)).atomic(), urgency)?;
        Ok((
            Mark::from_redis_value(replies.pop().unwrap_or(Value::Nil))?,
            replies,
        ))
    }

    /// Applies `changes` and moves the mark, if it is still `from`. Gives the mark that it found.
    /// With a lease, the new mark vanishes unless it is moved again in time.
    pub fn advance(&self, step: Step, urgency: Urgency) -> RedisResult<Mark> {
        static SCRIPT: LazyLock<Script> = LazyLock::new(|| Script::new(APPLY));
        let run = |command: &str, script: &str| {
            let mut command = redis::cmd(command);
            command
                .arg(script)
                .arg(1)
                .arg(self.key(MARK))
                .arg(&step.from.0)
                .arg(&step.to.0);
            command
                .arg(step.lease.unwrap_or_default().as_millis() as u64)
                .arg(&self.prefix)
                .arg(step.changes);
            self.query(&command, urgency)
        };
        match run("EVALSHA", SCRIPT.get_hash()) {
            Err(error) if error.code() == Some("NOSCRIPT") => run("EVAL", APPLY),
            outcome => outcome,
        }
    }

    /// Replays the log from `mark` until the sets hold `goal`. False if only a rebuild can get them there.
    pub fn catch_up(
        &self,
        sql: &mut Sql,
        mut mark: Mark,
        goal: Position,
        urgency: Urgency,
    ) -> anyhow::Result<bool> {
        loop {
            let Some(position) = mark.position() else {
                return Ok(false);
            };
            if position.seq >= goal.seq {
                // Being ahead is healthy if another writer got there first, and not after a restored backup.
                return Ok(position == goal || change_log::holds(sql, position)?);
            }
            if urgency == Urgency::Request && goal.seq - position.seq > SHORT_LAG {
                return Ok(false);
            }
            match change_log::after(sql, position)? {
                Some(entries) if !entries.is_empty() => {
                    mark = self.replay(position, &entries, urgency)?
                }
                _ => return Ok(false),
            }
        }
    }

    /// Brings the sets up to a commit. Failing that, readers will see that they are behind.
    pub fn follow_commit(&self, sql: &mut Sql, before: Position, appended: &[Entry]) {
        if !self.breaker.is_in_use() {
            return;
        }
        let Some(last) = appended.last() else {
            return;
        };
        let mark = self
            .replay(before, appended, Urgency::Request)
            .map_err(|error| anyhow!(error));
        if let Err(error) =
            mark.and_then(|mark| self.catch_up(sql, mark, last.position, Urgency::Request))
        {
            self.breaker.fall_behind(error);
        }
    }

    /// Applies entries until someone else moves the mark, and gives the mark as it then stands.
    fn replay(&self, from: Position, entries: &[Entry], urgency: Urgency) -> RedisResult<Mark> {
        let mut mark = Mark::from(from);
        for entry in entries {
            let to = Mark::from(entry.position);
            let found = self.advance(
                Step {
                    from: &mark,
                    to: &to,
                    changes: &entry.changes,
                    lease: None,
                },
                urgency,
            )?;
            if found != mark {
                return Ok(found);
            }
            mark = to;
        }
        Ok(mark)
    }
}

#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub from: &'a Mark,
    pub to: &'a Mark,
    pub changes: &'a str,
    pub lease: Option<Duration>,
}
