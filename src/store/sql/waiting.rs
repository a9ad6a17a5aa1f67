//! A write in the writer's queue, with its result type hidden.

use std::any::Any;

use tokio::sync::oneshot;

use super::batch::Batch;
use super::tx::Tx;
use crate::base::error::{Error, Result};

pub type Promised<T> = oneshot::Receiver<Result<T>>;

pub(super) trait Write: Any + Send {
    /// Keeps the result until the commit, and may take some of `later` along. An error means that the transaction is lost.
    fn run(&mut self, tx: &mut Tx, later: &mut Vec<&mut dyn Write>) -> Result<()>;
    fn finish(self: Box<Self>, commit: &Result<()>);
    fn is_abandoned(&self) -> bool;
}

pub(super) struct Waiting<B: Batch> {
    write: B,
    outcome: Result<B::Outcome>,
    reply: oneshot::Sender<Result<B::Outcome>>,
}

impl<B: Batch> Waiting<B> {
    pub fn new(write: B) -> (Self, Promised<B::Outcome>) {
        let (reply, promised) = oneshot::channel();
        (
            Self {
                write,
                outcome: Err(Error::Overloaded),
                reply,
            },
            promised,
        )
    }

    /// None of them has been answered, so any order is a true one.
    fn gather<'a, 'b: 'a>(&'a mut self, later: &mut Vec<&'b mut dyn Write>) -> Vec<&'a mut Self> {
        let mut batch = vec![self];
        for other in std::mem::take(later) {
            let of_this_kind = (&*other as &dyn Any).downcast_ref::<Self>();
            if of_this_kind.is_some_and(|other| {
                batch
                    .iter()
                    .all(|member| member.write.goes_with(&other.write))
            }) {
                batch.extend((other as &mut dyn Any).downcast_mut::<Self>());
            } else {
                later.push(other);
            }
        }
        batch
    }
}

impl<B: Batch> Write for Waiting<B> {
    fn run(&mut self, tx: &mut Tx, later: &mut Vec<&mut dyn Write>) -> Result<()> {
        let batch = self.gather(later);
        let writes: Vec<_> = batch.iter().map(|member| &member.write).collect();
        if writes.len() > 1
            && let Ok(outcomes) = tx.try_step(|tx| B::run_all(tx, &writes))?
        {
            for (member, outcome) in batch.into_iter().zip(outcomes) {
                member.outcome = outcome;
            }
            return Ok(());
        }
        for member in batch {
            member.outcome = tx.try_step(|tx| member.write.run_alone(tx))?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, commit: &Result<()>) {
        let _ = self.reply.send(match commit {
            Ok(()) => self.outcome,
            Err(error) => Err(error.shared()),
        });
    }

    fn is_abandoned(&self) -> bool {
        self.reply.is_closed()
    }
}

/// Any work at all. It shares nothing.
pub struct Lone<T>(Work<T>);

type Work<T> = Box<dyn Fn(&mut Tx) -> Result<T> + Send>;

impl<T> Lone<T> {
    pub fn new(work: impl Fn(&mut Tx) -> Result<T> + Send + 'static) -> Self {
        Self(Box::new(work))
    }
}

impl<T: Send + 'static> Batch for Lone<T> {
    type Outcome = T;

    fn goes_with(&self, _: &Self) -> bool {
        false
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Vec<Result<T>>> {
        batch.iter().map(|Self(work)| work(tx).map(Ok)).collect()
    }
}
