//! Blocking work, kept off the request threads and bounded in both concurrency and queue.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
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

/// A [`Gate`] at which each sender first waits in a lane of their own, so that one's flood does not delay the rest.
pub struct FairGate {
    gate: Gate,
    admitted: Semaphore,
    /// Senders are hashed to these, so two will now and then share one.
    lanes: [Semaphore; 256],
}

impl FairGate {
    pub fn new(running: usize, waiting: usize) -> Self {
        Self {
            gate: Gate::new(running, waiting),
            admitted: Semaphore::new(running + waiting),
            lanes: std::array::from_fn(|_| Semaphore::new(running)),
        }
    }

    pub async fn run<T: Send + 'static>(
        &self,
        sender: &str,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let _place = self.admitted.try_acquire().map_err(|_| Error::Overloaded)?;
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(sender);
        let lane = &self.lanes[hash as usize % self.lanes.len()];
        let _head_of_lane = lane.acquire().await.map_err(Error::fault)?;
        self.gate.run(work).await
    }
}

#[cfg(test)]
mod tests {
    use futures_util::future::{join_all, join3};

    use super::*;

    #[actix_web::test]
    async fn a_latecomer_overtakes_another_senders_flood() {
        let (gate, (done, order)) = (FairGate::new(1, 30), std::sync::mpsc::channel());
        let senders = ["flood"; 20].into_iter().chain(["diner"]);
        let run = |sender: &'static str| {
            let done = done.clone();
            gate.run(sender, move || {
                std::thread::sleep(std::time::Duration::from_millis(5));
                done.send(sender).unwrap()
            })
        };
        join_all(senders.map(run)).await;
        assert!(order.try_iter().take(10).any(|sender| sender == "diner"));
    }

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
