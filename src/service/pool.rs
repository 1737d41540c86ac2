//! The threads that do what is too slow for the async runtime.
//!
//! Work is sorted into lanes by how long it may take. Each lane has its own threads and its own
//! queue, so work only ever waits behind work of its own size.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use tokio::sync::{Semaphore, SemaphorePermit, oneshot};

use super::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// A millisecond or two.
    Quick,
    /// What still fits in a game's tick.
    Medium,
    /// Searches that only their deadline ends.
    Long,
    /// Uploads, imports and encoding.
    Bulk,
}

impl Lane {
    pub const ALL: [Self; 4] = [Self::Quick, Self::Medium, Self::Long, Self::Bulk];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Quick => "quick",
            Self::Medium => "medium",
            Self::Long => "long",
            Self::Bulk => "bulk",
        }
    }

    /// The requests that the lane admits, for each of its threads.
    const fn permits(self) -> usize {
        match self {
            Self::Quick => 256,
            Self::Medium => 32,
            Self::Long => 64,
            Self::Bulk => 128,
        }
    }
}

/// Bodies up to these sizes are parsed or written in some 0.3, 2 and 20 ms.
const INLINE_BYTES: usize = 64 << 10;
const QUICK_BYTES: usize = 256 << 10;
const MEDIUM_BYTES: usize = 4 << 20;

/// One request's admission to a lane, good for any number of jobs.
pub type Permit<'a> = SemaphorePermit<'a>;

/// A handle to the lanes. Their threads end when the last handle is dropped.
#[derive(Clone)]
pub struct Pool(Arc<Lanes>);

struct Lanes {
    workers: usize,
    queues: [Arc<Queue>; 4],
}

impl Pool {
    /// Starts `workers` threads for each lane.
    pub fn new(workers: usize) -> io::Result<Self> {
        let lanes = Lanes { workers, queues: Lane::ALL.map(|lane| Arc::new(Queue::new(lane, workers))) };
        for queue in lanes.queues.iter().cycle().take(workers * Lane::ALL.len()).cloned() {
            thread::Builder::new().name(format!("gridway-{}", queue.lane.name())).spawn(move || queue.work())?;
        }
        Ok(Self(Arc::new(lanes)))
    }

    /// Runs a job of any length in the bulk lane. It is dropped unrun if its caller leaves first.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
        self.run_sized(usize::MAX, job).await
    }

    /// Runs a job whose time goes with the `bytes` that it reads or writes: a small one here and now.
    pub async fn run_sized<T: Send + 'static>(
        &self,
        bytes: usize,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let lane = match bytes {
            ..INLINE_BYTES => return Ok(job()),
            INLINE_BYTES..QUICK_BYTES => Lane::Quick,
            QUICK_BYTES..MEDIUM_BYTES => Lane::Medium,
            _ => Lane::Bulk,
        };
        let admitted = |lane: Lane| self.permit(lane).map(|permit| (lane, permit));
        let (lane, _permit) = admitted(lane).or_else(|_| admitted(Lane::Bulk))?;
        self.submit(&[lane], Duration::ZERO, |_, _| job()).result().await
    }

    /// Admits a request to `lane`, or fails as overloaded.
    pub fn permit(&self, lane: Lane) -> Result<Permit<'_>, Error> {
        self.queue(lane).permits.try_acquire().map_err(|_| {
            let (name, permits) = (lane.name(), lane.permits() * self.workers());
            Error::Overloaded(format!(
                "the queue for {name} work is full with {permits} requests; retry, or raise --workers"
            ))
        })
    }

    /// Starts `job` in the last of `lanes` that has an idle thread. If none has, queues it in the first, as if it had
    /// come `handicap` later. The job is told its lane, and gets a flag that is set once its ticket is dropped.
    pub fn submit<T: Send + 'static>(
        &self,
        lanes: &[Lane],
        handicap: Duration,
        job: impl FnOnce(Lane, &AtomicBool) -> T + Send + 'static,
    ) -> Ticket<'_, T> {
        let ((sender, result), cancel) = (oneshot::channel(), Arc::<AtomicBool>::default());
        let (flag, span) = (Arc::clone(&cancel), tracing::Span::current());
        let job = Box::new(move |lane: Lane| -> Delivery {
            let result = span.in_scope(|| job(lane, &flag));
            Box::new(move || drop(sender.send(result)))
        });
        let mut locked = lanes.iter().rev().map(|lane| (self.queue(*lane), self.queue(*lane).lock()));
        let (queue, mut state, due) = match locked.find(|(_, state)| state.running + state.jobs.len() < self.workers())
        {
            Some((queue, state)) => (queue, state, None),
            None => (self.queue(lanes[0]), self.queue(lanes[0]).lock(), Some(Instant::now() + handicap)),
        };
        state.submitted += 1;
        let place = (due, state.submitted);
        state.jobs.insert(place, job);
        drop(state);
        queue.arrival.notify_one();
        Ticket { queue, place, cancel, result }
    }

    pub fn workers(&self) -> usize {
        self.0.workers
    }

    pub fn waiting(&self, lane: Lane) -> usize {
        self.queue(lane).lock().jobs.len()
    }

    /// Whether as many jobs wait in `lane` as it admits requests.
    pub fn is_full(&self, lane: Lane) -> bool {
        self.waiting(lane) >= lane.permits() * self.workers()
    }

    pub fn running(&self, lane: Lane) -> usize {
        self.queue(lane).lock().running
    }

    fn queue(&self, lane: Lane) -> &Queue {
        &self.0.queues[lane as usize]
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        for queue in &self.queues {
            queue.lock().closed = true;
            queue.arrival.notify_all();
        }
    }
}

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
        let job = self.queue.lock().jobs.remove(&self.place);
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

struct Queue {
    lane: Lane,
    state: Mutex<QueueState>,
    arrival: Condvar,
    permits: Semaphore,
}

#[derive(Default)]
struct QueueState {
    jobs: BTreeMap<Place, QueuedJob>,
    submitted: u64,
    running: usize,
    closed: bool,
}

impl Queue {
    fn new(lane: Lane, workers: usize) -> Self {
        Self {
            lane,
            state: Mutex::default(),
            arrival: Condvar::new(),
            permits: Semaphore::new(lane.permits() * workers),
        }
    }

    fn lock(&self) -> MutexGuard<'_, QueueState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            // A panic drops the job's sender, which is how its caller learns of it.
            let delivery = catch_unwind(AssertUnwindSafe(|| job(self.lane)));
            self.lock().running -= 1;
            if let Ok(deliver) = delivery {
                deliver();
            }
        }
    }

    fn next_job(&self) -> Option<QueuedJob> {
        let idle = |state: &mut QueueState| state.jobs.is_empty() && !state.closed;
        let mut state = self.arrival.wait_while(self.lock(), idle).unwrap_or_else(PoisonError::into_inner);
        let (_, job) = state.jobs.pop_first()?;
        state.running += 1;
        Some(job)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    /// Keeps the one thread of `lane` at work until the ticket is dropped.
    fn occupy(pool: &Pool, lane: Lane) -> Ticket<'_, ()> {
        let (started, has_started) = mpsc::channel();
        let endless = pool.submit(&[lane], Duration::ZERO, move |_, cancel| {
            started.send(()).unwrap();
            while !cancel.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(1));
            }
        });
        has_started.recv().unwrap();
        endless
    }

    #[tokio::test]
    async fn a_panic_is_an_internal_error_and_the_thread_lives_on() {
        let pool = Pool::new(1).unwrap();
        assert!(matches!(pool.run(|| panic!("a bug")).await, Err(Error::Internal(_))));
        assert_eq!(pool.run(|| 7).await, Ok(7));
    }

    #[test]
    fn a_full_lane_refuses_until_a_permit_is_free() {
        let pool = Pool::new(1).unwrap();
        let mut permits: Vec<Permit> = (0..Lane::Long.permits()).map(|_| pool.permit(Lane::Long).unwrap()).collect();
        assert!(matches!(pool.permit(Lane::Long), Err(Error::Overloaded(_))));
        assert!(pool.permit(Lane::Quick).is_ok());
        permits.pop();
        assert!(pool.permit(Lane::Long).is_ok());
    }

    #[tokio::test]
    async fn a_waiting_job_can_be_withdrawn_and_a_running_one_is_cancelled_on_drop() {
        let pool = Pool::new(1).unwrap();
        let endless = occupy(&pool, Lane::Long);
        assert!(pool.submit(&[Lane::Long], Duration::ZERO, |_, _| 1).withdraw());
        assert_eq!(pool.waiting(Lane::Long), 0);
        assert_eq!(pool.run(|| 2).await, Ok(2), "another lane is not held up");
        drop(endless);
        assert_eq!(pool.submit(&[Lane::Long], Duration::ZERO, |_, _| 3).result().await, Ok(3));
    }

    #[tokio::test]
    async fn a_job_takes_an_idle_thread_or_else_overtakes_those_with_a_handicap() {
        let (pool, lanes) = (Pool::new(1).unwrap(), [Lane::Quick, Lane::Medium, Lane::Long]);
        let _long = occupy(&pool, Lane::Long);
        assert_eq!(pool.submit(&lanes, Duration::ZERO, |lane, _| lane).result().await, Ok(Lane::Medium));
        let (quick, _medium) = (occupy(&pool, Lane::Quick), occupy(&pool, Lane::Medium));
        let [mut first, mut second] =
            [3600, 0].map(|seconds| pool.submit(&lanes, Duration::from_secs(seconds), |_, _| Instant::now()));
        drop(quick);
        assert!(second.result().await.unwrap() < first.result().await.unwrap());
    }
}
