//! The ways a request or command can fail. Refusals have translated words; faults get a log line.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::anyhow;

use super::i18n::Message;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("not found")]
    NotFound,
    #[error("not signed in")]
    SignInFirst,
    /// No form or link of ours would have sent this.
    #[error("malformed request")]
    Malformed,
    #[error("{0}")]
    Invalid(Problems),
    #[error("{}", .0.reason().message())]
    Refused(Box<dyn Refusal>),
    #[error("too many requests")]
    TooFast(Duration),
    #[error("the server is too busy")]
    Overloaded,
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("{0:#}")]
    Fault(anyhow::Error),
}

/// A rule said no. Each feature has an enum of its own, so that a caller can tell the cases apart.
pub trait Refusal: Any + fmt::Debug + Send + Sync {
    fn reason(&self) -> Reason;

    fn next_step(&self) -> Option<NextStep> {
        None
    }
}

/// A link to where a refusal can be mended.
pub struct NextStep {
    pub path: String,
    /// A catalogue key.
    pub label: &'static str,
}

/// A refusal in words.
pub enum Reason {
    /// Not this person.
    Forbidden(Message),
    /// Not now.
    Conflict(Message),
    TooLarge(Message),
    /// Something that the site needs is down, or full.
    TryLater(Message),
}

impl Reason {
    pub fn message(self) -> Message {
        match self {
            Self::Forbidden(message)
            | Self::Conflict(message)
            | Self::TooLarge(message)
            | Self::TryLater(message) => message,
        }
    }
}

impl<R: Refusal> From<R> for Error {
    fn from(refusal: R) -> Self {
        Self::Refused(Box::new(refusal))
    }
}

impl Error {
    /// The refusal, if it is one of type `R`.
    pub fn refusal<R: Refusal>(&self) -> Option<&R> {
        let Self::Refused(refusal) = self else {
            return None;
        };
        (refusal.as_ref() as &dyn Any).downcast_ref()
    }

    pub fn invalid(field: &'static str, problem: Message) -> Self {
        Self::Invalid(Problems::of_field(field, problem))
    }

    pub fn fault(cause: impl Into<anyhow::Error>) -> Self {
        Self::Fault(cause.into())
    }

    pub fn unavailable(cause: impl fmt::Display) -> Self {
        Self::Unavailable(format!("{cause:#}"))
    }

    /// For each of those who shared the work that failed so.
    pub fn shared(&self) -> Self {
        match self {
            Self::Overloaded => Self::Overloaded,
            Self::Unavailable(cause) => Self::unavailable(cause),
            fault => anyhow!("shared work failed: {fault}").into(),
        }
    }
}

macro_rules! faults {
    ($($cause:ty),+) => {$(
        impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::fault(cause)
            }
        }
    )+};
}
// A row that a visitor asked for is looked up with `optional()`, so any other missing row is a fault.
// The store turns a fault into `Unavailable` if the connection proves to be lost.
faults!(diesel::result::Error);
faults!(
    anyhow::Error,
    askama::Error,
    csv::Error,
    serde_json::Error,
    std::io::Error,
    tokio::task::JoinError
);

/// Turns a panic into a fault, so that one bug does not end a thread that the whole site depends on.
pub fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err(anyhow!("it panicked").into()))
}

/// What is wrong with a form, field by field.
#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<(String, Message)>);

impl Problems {
    pub fn of_field(field: &str, problem: Message) -> Self {
        Self(vec![(field.to_owned(), problem)])
    }

    pub fn add(&mut self, field: &str, problem: Message) {
        self.0.push((field.to_owned(), problem));
    }

    pub fn iter(&self) -> impl Iterator<Item = &(String, Message)> {
        self.0.iter()
    }

    /// Notes a field's problem, so that a form can report all of them at once.
    pub fn check<T>(&mut self, field: &'static str, parsed: Result<T, Message>) -> Option<T> {
        parsed.map_err(|problem| self.add(field, problem)).ok()
    }

    /// As [`Self::check`], with a stand-in for the value, for a form that is judged once at its end.
    pub fn or_default<T: Default>(&mut self, field: &'static str, parsed: Result<T, Message>) -> T {
        self.check(field, parsed).unwrap_or_default()
    }

    pub fn of(&self, field: &str) -> Option<&Message> {
        self.0
            .iter()
            .find(|(name, _)| *name == field)
            .map(|(_, problem)| problem)
    }

    pub fn ensure_none(self) -> Result<()> {
        if self.0.is_empty() {
            Ok(())
        } else {
            Err(Error::Invalid(self))
        }
    }

    pub fn first(&self) -> Option<&Message> {
        self.0.first().map(|(_, problem)| problem)
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self
            .0
            .iter()
            .map(|(field, problem)| format!("{field}: {problem}"))
            .collect();
        f.write_str(&lines.join(" "))
    }
}

/// For a form with one thing to check.
pub trait InField<T> {
    fn in_field(self, field: &'static str) -> Result<T>;
}

impl<T> InField<T> for Result<T, Message> {
    fn in_field(self, field: &'static str) -> Result<T> {
        self.map_err(|problem| Error::invalid(field, problem))
    }
}
