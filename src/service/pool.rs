//! The threads that do what is too slow for the async runtime.
//!
//! Work is sorted into lanes by how long it may take. Each lane has its own threads and its own
//! bounded queue, so work only ever waits behind work of its own size.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{io, thread};

use tokio::sync::oneshot;

use super::error::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    /// A millisecond or two.
    Quick,
    /// What still fits in a game's tick.
    Medium,
    /// Searches that only their deadline ends, and large batches.
    Long,
    /// Uploads, imports, large edits and encoding.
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

    /// The requests that may be in the lane, for each of its threads.
    const fn seats(self) -> usize {
        match self {
            Self::Quick => 256,
            Self::Medium => 32,
            Self::Long => 64,
            Self::Bulk => 128,
        }
    }
}

const CROWD: usize = 4;

/// Bodies up to these sizes are parsed or written in some 0.3, 2 and 20 ms.
const INLINE_BYTES: usize = 64 << 10;
const QUICK_BYTES: usize = 256 << 10;
const MEDIUM_BYTES: usize = 4 << 20;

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
        let lanes = Lanes { workers, queues: Lane::ALL.map(|lane| Arc::new(Queue::new(lane))) };
        for queue in lanes.queues.iter().cycle().take(workers * Lane::ALL.len()).cloned() {
            thread::Builder::new().name(format!("gridway-{}", queue.lane.name())).spawn(move || queue.work())?;
        }
        Ok(Self(Arc::new(lanes)))
    }

    /// Runs a job of any length in the bulk lane. It is dropped unrun if its caller leaves first.
    pub async fn run<T: Send + 'static>(&self, job: impl FnOnce() -> T + Send + 'static) -> Result<T, Error> {
        self.seat(Lane::Bulk)?.run(|_| job()).await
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
        self.seat(lane).or_else(|_| self.spare_seat(Lane::Bulk))?.run(|_| job()).await
    }

    /// Admits a request to `lane`, or fails as overloaded.
    pub fn seat(&self, lane: Lane) -> Result<Seat<'_>, Error> {
        self.seat_among(lane, lane.seats() * self.workers())
    }

    /// As [`Pool::seat`], for work that another lane had no room for. It leaves half of the seats to the
    /// work that is on its way here, which would otherwise be refused only after its wait.
    pub fn spare_seat(&self, lane: Lane) -> Result<Seat<'_>, Error> {
        self.seat_among(lane, lane.seats() * self.workers() / 2)
    }

    fn seat_among(&self, lane: Lane, seats: usize) -> Result<Seat<'_>, Error> {
        let queue = self.queue(lane);
        match queue.seated.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| (n < seats).then_some(n + 1)) {
            Ok(_) => Ok(Seat(queue)),
            Err(_) => Err(Error::Overloaded(format!(
                "the queue for {} work is full with {seats} requests; retry, or raise --workers",
                lane.name()
            ))),
        }
    }

    pub fn workers(&self) -> usize {
        self.0.workers
    }

    /// Whether a job in `lane` would start at once.
    pub fn has_idle_thread(&self, lane: Lane) -> bool {
        let state = self.queue(lane).lock();
        state.running + state.jobs.len() < self.workers()
    }

    /// Whether `lane` has admitted several requests for each of its threads. Takes no lock.
    pub fn is_crowded(&self, lane: Lane) -> bool {
        self.queue(lane).seated.load(Ordering::Relaxed) > CROWD * self.workers()
    }

    pub fn waiting(&self, lane: Lane) -> usize {
        self.queue(lane).lock().jobs.len()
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

/// One request's place in a lane, good for any number of jobs.
pub struct Seat<'a>(&'a Queue);

impl Seat<'_> {
    pub fn lane(&self) -> Lane {
        self.0.lane
    }

    /// Runs `job`, whose flag is set if this future is dropped.
    pub async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> Result<T, Error> {
        let (_ticket, result) = self.0.push(job);
        result.await.map_err(panicked)
    }

    /// As [`Seat::run`], but gives `None` at `deadline` if the job has not started by then.
    pub async fn start_by<T: Send + 'static>(
        &self,
        deadline: Instant,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> Result<Option<T>, Error> {
        let (ticket, mut result) = self.0.push(job);
        match tokio::time::timeout_at(deadline.into(), &mut result).await {
            Ok(result) => result,
            Err(_) if ticket.withdraw() => return Ok(None),
            Err(_) => result.await,
        }
        .map(Some)
        .map_err(panicked)
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.0.seated.fetch_sub(1, Ordering::Relaxed);
    }
}

fn panicked(_: oneshot::error::RecvError) -> Error {
    Error::Internal("a job panicked; the server's log has the cause".into())
}

/// Hands a job's result to its caller. That happens once the thread counts as idle again, so that
/// the caller's next request finds it so.
type Delivery = Box<dyn FnOnce() + Send>;

struct Job {
    id: u64,
    run: Box<dyn FnOnce() -> Delivery + Send>,
}

/// Takes its job out of the queue, or cancels it, when dropped.
struct Ticket<'a> {
    queue: &'a Queue,
    id: u64,
    cancel: Arc<AtomicBool>,
}

impl Ticket<'_> {
    /// Whether the job was still waiting.
    fn withdraw(&self) -> bool {
        let mut state = self.queue.lock();
        let job = state.jobs.iter().position(|job| job.id == self.id).and_then(|at| state.jobs.remove(at));
        drop(state);
        job.is_some()
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.withdraw();
    }
}

struct Queue {
    lane: Lane,
    state: Mutex<State>,
    arrival: Condvar,
    seated: AtomicUsize,
    next_id: AtomicU64,
}

#[derive(Default)]
struct State {
    jobs: VecDeque<Job>,
    running: usize,
    newest_next: bool,
    closed: bool,
}

impl Queue {
    fn new(lane: Lane) -> Self {
        Self { lane, state: Mutex::default(), arrival: Condvar::new(), seated: 0.into(), next_id: 0.into() }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn push<T: Send + 'static>(
        &self,
        job: impl FnOnce(&AtomicBool) -> T + Send + 'static,
    ) -> (Ticket<'_>, oneshot::Receiver<T>) {
        let (sender, receiver) = oneshot::channel();
        let ticket = Ticket { queue: self, id: self.next_id.fetch_add(1, Ordering::Relaxed), cancel: Arc::default() };
        let (cancel, span) = (Arc::clone(&ticket.cancel), tracing::Span::current());
        let run = Box::new(move || -> Delivery {
            let result = span.in_scope(|| job(&cancel));
            Box::new(move || drop(sender.send(result)))
        });
        self.lock().jobs.push_back(Job { id: ticket.id, run });
        self.arrival.notify_one();
        (ticket, receiver)
    }

    fn work(&self) {
        while let Some(job) = self.next_job() {
            // A panic drops the job's sender, which is how its caller learns of it.
            let delivery = catch_unwind(AssertUnwindSafe(job.run));
            self.lock().running -= 1;
            if let Ok(deliver) = delivery {
                deliver();
            }
        }
    }

    fn next_job(&self) -> Option<Job> {
        let idle = |state: &mut State| state.jobs.is_empty() && !state.closed;
        let mut state = self.arrival.wait_while(self.lock(), idle).unwrap_or_else(PoisonError::into_inner);
        // A burst of long searches passes through the short lanes before it is known to be long. Taking
        // from both ends in turn lets a newcomer overtake the burst, and starves nobody.
        state.newest_next = self.lane < Lane::Long && !state.newest_next;
        let job = if state.newest_next { state.jobs.pop_back() } else { state.jobs.pop_front() }?;
        state.running += 1;
        Some(job)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;
    use std::time::Duration;

    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_panic_is_an_internal_error_and_the_thread_lives_on() {
        let pool = Pool::new(1).unwrap();
        assert!(matches!(pool.run(|| panic!("a bug")).await, Err(Error::Internal(_))));
        assert_eq!(pool.run(|| 7).await, Ok(7));
    }

    #[test]
    fn a_full_lane_refuses_until_a_seat_is_free() {
        let pool = Pool::new(1).unwrap();
        let mut seats: Vec<Seat> = (0..Lane::Long.seats()).map(|_| pool.seat(Lane::Long).unwrap()).collect();
        assert!(matches!(pool.seat(Lane::Long), Err(Error::Overloaded(_))));
        assert!(pool.seat(Lane::Quick).is_ok());
        seats.pop();
        assert!(pool.seat(Lane::Long).is_ok());
    }

    #[tokio::test]
    async fn a_waiting_job_gives_up_at_its_deadline_and_a_running_one_is_cancelled_on_drop() {
        let pool = Pool::new(1).unwrap();
        let seat = pool.seat(Lane::Long).unwrap();
        let (started, has_started) = mpsc::channel();
        let mut endless = Box::pin(seat.run(move |cancel| {
            started.send(()).unwrap();
            while !cancel.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(1));
            }
        }));
        assert!((&mut endless).now_or_never().is_none());
        has_started.recv().unwrap();

        assert_eq!(seat.start_by(Instant::now(), |_| 1).await, Ok(None));
        assert_eq!(pool.waiting(Lane::Long), 0);
        assert_eq!(pool.run(|| 2).await, Ok(2), "another lane is not held up");
        drop(endless);
        assert_eq!(seat.run(|_| 3).await, Ok(3));
    }
}
