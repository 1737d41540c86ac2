//! One lane's queue of jobs, and the loop of its threads.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::{Semaphore, oneshot};

use super::lane::Lane;
use crate::lock::locked;
use crate::service::error::Error;

/// A job that was submitted. Dropping it takes the job out of its queue, or cancels it.
pub struct Ticket<'a, T> {
    queue: &'a Queue,
    place: Place,
    cancel: Arc<AtomicBool>,
    result: oneshot::Receiver<T>,
}

impl<T> Ticket<'_, T> {
    pub async fn result(&mut self) -> Result<T, Error> {
        (&mut self.result).await.map_err(|_| Error::Internal("a job panicked; the server's log has the cause".into()))
    }

    /// Takes the job out of its queue, unless it has started. Returns whether it did.
    pub fn withdraw(&self) -> bool {
        let job = self.queue.lock().state.jobs.remove(&self.place);
        job.is_some()
    }
}

impl<T> Drop for Ticket<'_, T> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.withdraw();
    }
}

/// Hands a job's result to its caller. That happens once the thread counts as idle again, so that
/// the caller's next job finds it so.
type Delivery = Box<dyn FnOnce() + Send>;
type QueuedJob = Box<dyn FnOnce(Lane) -> Delivery + Send>;
/// When a job is due (`None` if a thread was idle for it), and its number.
type Place = (Option<Instant>, u64);

pub struct Queue {
    pub lane: Lane,
    threads: usize,
    state: Mutex<QueueState>,
    arrival: Condvar,
    pub permits: Semaphore,
}

#[derive(Default)]
struct QueueState {
    jobs: BTreeMap<Place, QueuedJob>,
    submitted: u64,
    running: usize,
    closed: bool,
}

impl Queue {
    pub fn new(lane: Lane, workers: usize) -> Self {
        Self {
            lane,
            threads: lane.threads(workers),
            state: Mutex::default(),
            arrival: Condvar::new(),
            permits: Semaphore::new(lane.permits() * workers),
        }
    }

    pub fn lock(&self) -> LockedQueue<'_> {
        LockedQueue { queue: self, state: locked(&self.state) }
    }

    /// Locks the queue if a thread is idle for one more job.
    pub fn lock_if_idle(&self) -> Option<LockedQueue<'_>> {
        Some(self.lock()).filter(|queue| queue.running() + queue.waiting() < self.threads)
    }

    /// Lets the threads end once no job is left.
    pub fn close(&self) {
        self.lock().state.closed = true;
        self.arrival.notify_all();
    }

    /// Runs one of the lane's threads, until the queue is closed.
    pub fn work(&self) {
        while let Some(job) = self.next_job() {
            // A panic drops the job's sender, which is how its caller learns of it.
            let delivery = catch_unwind(AssertUnwindSafe(|| job(self.lane)));
            self.lock().state.running -= 1;
            if let Ok(deliver) = delivery {
                deliver();
            }
        }
    }

    fn next_job(&self) -> Option<QueuedJob> {
        let idle = |state: &mut QueueState| state.jobs.is_empty() && !state.closed;
        let mut state = self.arrival.wait_while(self.lock().state, idle).unwrap_or_else(PoisonError::into_inner);
        let (_, job) = state.jobs.pop_first()?;
        state.running += 1;
        Some(job)
    }
}

pub struct LockedQueue<'a> {
    queue: &'a Queue,
    state: MutexGuard<'a, QueueState>,
}

impl<'a> LockedQueue<'a> {
    pub fn waiting(&self) -> usize {
        self.state.jobs.len()
    }

    pub fn running(&self) -> usize {
        self.state.running
    }

    /// Adds a job, ahead of all that are `due` later. `None` is the earliest.
    pub fn push<T: Send + 'static>(
        self,
        due: Option<Instant>,
        job: impl FnOnce(Lane, &AtomicBool) -> T + Send + 'static,
    ) -> Ticket<'a, T> {
        let (Self { queue, mut state }, (sender, result)) = (self, oneshot::channel());
        let (cancel, span) = (Arc::<AtomicBool>::default(), tracing::Span::current());
        let flag = Arc::clone(&cancel);
        let job = Box::new(move |lane: Lane| -> Delivery {
            let result = span.in_scope(|| job(lane, &flag));
            Box::new(move || drop(sender.send(result)))
        });
        state.submitted += 1;
        let place = (due, state.submitted);
        state.jobs.insert(place, job);
        drop(state);
        queue.arrival.notify_one();
        Ticket { queue, place, cancel, result }
    }
}
