//! Writes of one kind that share their statements. With the database across a network, the statements are the cost.

use anyhow::Context;

use super::tx::Tx;
use crate::base::error::Result;

/// One for each write, in order. A write that is refused here must have changed nothing.
pub type Outcomes<T> = Vec<Result<T>>;

pub trait Batch: Send + Sized + 'static {
    type Outcome: Send;

    /// Whether the two can be decided on the same facts. If not, the later waits for a batch of its own.
    fn goes_with(&self, other: &Self) -> bool;

    /// The outer error undoes the whole batch, and each write then runs alone.
    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<Self::Outcome>>;

    fn run_alone(&self, tx: &mut Tx) -> Result<Self::Outcome> {
        only(Self::run_all(tx, &[self])?)
    }
}

/// Of a batch of one.
pub fn only<T>(mut outcomes: Outcomes<T>) -> Result<T> {
    outcomes.pop().context("a write has no outcome")?
}

/// Takes all those that have not been refused through one more step, together.
pub fn and_then_all<T, U>(
    so_far: Outcomes<T>,
    step: impl FnOnce(Vec<T>) -> Result<Outcomes<U>>,
) -> Result<Outcomes<U>> {
    let (mut passed, mut refusals) = (Vec::new(), Vec::new());
    for outcome in so_far {
        refusals.push(outcome.map(|value| passed.push(value)));
    }
    let mut later = Vec::new().into_iter();
    if !passed.is_empty() {
        later = step(passed)?.into_iter();
    }
    let merge = |refusal: Result<()>| {
        refusal.and_then(|()| later.next().context("a write has no outcome")?)
    };
    Ok(refusals.into_iter().map(merge).collect())
}
