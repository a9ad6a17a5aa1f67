//! Questions that arrive together, and are answered by one piece of work.

use std::sync::Arc;

use tokio::sync::{Mutex, Semaphore, mpsc, oneshot};

use super::error::{Error, Result};

/// With more, fewer questions would share. With one, work that hangs would hold up every question.
const TURNS: usize = 2;
const QUESTIONS_PER_TURN: usize = 32;
/// Past this, questions are shed.
const QUEUE: usize = 1024;

type Waiting<Question, Answer> = (Question, oneshot::Sender<Result<Answer>>);

pub struct Pooling<Question, Answer> {
    arrivals: mpsc::Sender<Waiting<Question, Answer>>,
    queue: Arc<Queue<Question, Answer>>,
}

struct Queue<Question, Answer> {
    waiting: Mutex<mpsc::Receiver<Waiting<Question, Answer>>>,
    turns: Semaphore,
}

impl<Question: 'static, Answer: 'static> Pooling<Question, Answer> {
    pub fn new() -> Self {
        let (arrivals, waiting) = mpsc::channel(QUEUE);
        let queue = Queue {
            waiting: Mutex::new(waiting),
            turns: Semaphore::new(TURNS),
        };
        Self {
            arrivals,
            queue: Arc::new(queue),
        }
    }

    /// `work` gives an answer for each question, in order. Any caller's may get this question, so all must give the same.
    /// No question joins work that has already begun, and none waits for company.
    pub async fn ask(
        &self,
        question: Question,
        work: impl AsyncFnOnce(Vec<Question>) -> Result<Vec<Answer>> + 'static,
    ) -> Result<Answer> {
        let (reply, answer) = oneshot::channel();
        self.arrivals
            .try_send((question, reply))
            .map_err(|_| Error::Overloaded)?;
        // It is a task of its own, as others depend on it even if this caller gives up.
        let queue = self.queue.clone();
        tokio::task::spawn_local(async move { queue.take_turn(work).await });
        answer.await.map_err(Error::fault)?
    }
}

impl<Question, Answer> Queue<Question, Answer> {
    async fn take_turn(&self, work: impl AsyncFnOnce(Vec<Question>) -> Result<Vec<Answer>>) {
        let _turn = self.turns.acquire().await;
        let (questions, replies): (Vec<_>, Vec<_>) = {
            let mut waiting = self.waiting.lock().await;
            std::iter::from_fn(|| waiting.try_recv().ok())
                .filter(|(_, reply)| !reply.is_closed())
                .take(QUESTIONS_PER_TURN)
                .unzip()
        };
        if questions.is_empty() {
            return;
        }
        match work(questions).await {
            Ok(answers) => {
                for (reply, answer) in replies.into_iter().zip(answers) {
                    let _ = reply.send(Ok(answer));
                }
            }
            Err(error) => {
                for reply in replies {
                    let _ = reply.send(Err(error.shared()));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::rc::Rc;

    use futures_util::future::{join, join_all};
    use tokio::task::yield_now;

    use super::*;

    #[actix_web::test]
    async fn latecomers_share_later_work_and_each_gets_their_own_answer() {
        let (pooling, ends) = (Pooling::new(), Rc::new(Semaphore::new(0)));
        let ask = |question: usize| {
            let ends = ends.clone();
            pooling.ask(question, async move |all: Vec<usize>| {
                ends.acquire().await.unwrap().forget();
                Ok(all.iter().map(|one| (*one, all.clone())).collect())
            })
        };
        let one_by_one = join_all((0..5).map(async |question| {
            for _ in 0..10 * question {
                yield_now().await;
            }
            ask(question).await.unwrap()
        }));
        let release = async {
            for _ in 0..100 {
                yield_now().await;
            }
            ends.add_permits(5);
        };
        let late = || vec![2, 3, 4];
        assert_eq!(
            join(one_by_one, release).await.0,
            [
                (0, vec![0]),
                (1, vec![1]),
                (2, late()),
                (3, late()),
                (4, late())
            ]
        );
    }

    #[actix_web::test]
    async fn all_who_share_work_hear_of_its_failure() {
        let pooling = Pooling::<(), ()>::new();
        let ask = |_| pooling.ask((), async |_| Err(Error::unavailable("it is away")));
        for outcome in join_all((0..2 * QUESTIONS_PER_TURN + 1).map(ask)).await {
            assert!(matches!(outcome, Err(Error::Unavailable(cause)) if cause == "it is away"));
        }
    }
}
