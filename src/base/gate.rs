//! Blocking work, kept off the request threads and bounded in both concurrency and queue.

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::error::{Error, Result};

pub struct Gate {
    running: Arc<Semaphore>,
    admitted: Semaphore,
}

impl Gate {
    pub fn new(running: usize, waiting: usize) -> Self {
        Self {
            running: Arc::new(Semaphore::new(running)),
            admitted: Semaphore::new(running + waiting),
        }
    }

    /// Refuses at once when the queue is full.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let _place = self.admitted.try_acquire().map_err(|_| Error::Overloaded)?;
        let turn = self
            .running
            .clone()
            .acquire_owned()
            .await
            .map_err(Error::fault)?;
        // The turn goes with the work, which carries on even if its caller gives up.
        let running = tokio::task::spawn_blocking(move || {
            let outcome = work();
            drop(turn);
            outcome
        });
        Ok(running.await?)
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::join3;

    use super::*;

    #[actix_web::test]
    async fn work_past_the_queue_is_shed() {
        let gate = Gate::new(1, 1);
        let (release, held) = std::sync::mpsc::channel();
        let shed = async {
            let outcome = gate.run(|| ()).await;
            release.send(()).unwrap();
            outcome
        };
        let (first, second, third) =
            join3(gate.run(move || held.recv().is_ok()), gate.run(|| 2), shed).await;
        assert!(matches!(
            (first, second, third),
            (Ok(true), Ok(2), Err(Error::Overloaded))
        ));
    }
}
