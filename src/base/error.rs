//! The ways a request or command can fail. Refusals have translated words; faults get a log line.

use std::fmt;
use std::time::Duration;

use diesel::result::{DatabaseErrorKind, Error as SqlError};

use super::i18n::{Message, message};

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
    /// Not this person.
    #[error("{0}")]
    Forbidden(Message),
    /// Not now.
    #[error("{0}")]
    Conflict(Message),
    #[error("{0}")]
    TooLarge(Message),
    #[error("too many requests")]
    TooFast(Duration),
    #[error("the server is too busy")]
    Overloaded,
    #[error("the database is unavailable: {0}")]
    Unavailable(String),
    #[error("{0:#}")]
    Fault(anyhow::Error),
}

impl Error {
    pub const fn forbidden(key: &'static str) -> Self {
        Self::Forbidden(message(key))
    }

    pub const fn conflict(key: &'static str) -> Self {
        Self::Conflict(message(key))
    }

    pub fn invalid(field: &'static str, problem: Message) -> Self {
        Self::Invalid(Problems(vec![(field, problem)]))
    }

    pub fn fault(cause: impl Into<anyhow::Error>) -> Self {
        Self::Fault(cause.into())
    }

    /// What a form should show beside its fields. Any other error is passed on.
    pub fn into_problems(self) -> Result<Problems> {
        match self {
            Self::Invalid(problems) => Ok(problems),
            other => Err(other),
        }
    }
}

impl From<SqlError> for Error {
    fn from(error: SqlError) -> Self {
        use DatabaseErrorKind::{CheckViolation, ForeignKeyViolation, NotNullViolation, UniqueViolation};
        match error {
            SqlError::NotFound => Self::NotFound,
            SqlError::DatabaseError(
                CheckViolation | ForeignKeyViolation | NotNullViolation | UniqueViolation,
                _,
            ) => Self::fault(error),
            SqlError::DatabaseError(..) => Self::Unavailable(error.to_string()),
            _ => Self::fault(error),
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
faults!(anyhow::Error, askama::Error, csv::Error, serde_json::Error, std::io::Error, tokio::task::JoinError);

/// What is wrong with a form, field by field.
#[derive(Clone, Debug, Default)]
pub struct Problems(Vec<(&'static str, Message)>);

impl Problems {
    /// Notes a field's problem, so that a form can report all of them at once.
    pub fn check<T>(&mut self, field: &'static str, parsed: Result<T, Message>) -> Option<T> {
        parsed.map_err(|problem| self.0.push((field, problem))).ok()
    }

    /// As [`Self::check`], with a stand-in for the value, for a form that is judged once at its end.
    pub fn or_default<T: Default>(&mut self, field: &'static str, parsed: Result<T, Message>) -> T {
        self.check(field, parsed).unwrap_or_default()
    }

    pub fn of(&self, field: &str) -> Option<&Message> {
        self.0.iter().find(|(name, _)| *name == field).map(|(_, problem)| problem)
    }

    pub fn first(&self) -> Option<&Message> {
        self.0.first().map(|(_, problem)| problem)
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> =
            self.0.iter().map(|(field, problem)| format!("{field}: {problem}")).collect();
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
