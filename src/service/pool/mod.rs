//! The threads that do what is too slow for the async runtime.
//!
//! Work is sorted into lanes by what it is for and how long it may take. Each lane has its own threads and its own
//! queue, so work only ever waits behind work of its own kind and size.

mod lane;
mod queue;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

pub use lane::{JobKind, Lane, MEDIUM_TIME, QUICK_TIME};
use queue::Queue;
pub use queue::Ticket;
use tokio::sync::SemaphorePermit;

use super::error::Error;

/// One request's admission to a lane, good for any number of jobs.
pub type Permit<'a> = SemaphorePermit<'a>;

/// A handle to the lanes. Their threads end when the last handle is dropped.
#[derive(Clone)]
pub struct Pool(Arc<Lanes>);

struct Lanes {
    workers: usize,
    queues: [Arc<Queue>; Lane::ALL.len()],
}

impl Pool {
    /// Starts the threads of each lane.
    pub fn new(workers: usize) -> io::Result<Self> {
        let lanes = Lanes { workers, queues: Lane::ALL.map(|lane| Arc::new(Queue::new(lane, workers))) };
        for queue in lanes.queues.iter().flat_map(|queue| vec![Arc::clone(queue); queue.lane.threads(workers)]) {
            thread::Builder::new().name(format!("gridway-{}", queue.lane.name())).spawn(move || queue.work())?;
        }
        Ok(Self(Arc::new(lanes)))
    }

    /// Runs a job that is estimated to take `time`: a short one here and now. A job is dropped unrun if its caller
    /// leaves first.
    pub async fn run<T: Send + 'static>(
        &self,
        kind: JobKind,
        time: Duration,
        job: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T, Error> {
        let Some(lane) = kind.lane(time) else { return Ok(job()) };
        let admitted = |lane: Lane| self.permit(lane).map(|permit| (lane, Some(permit)));
        let (lane, _permit) =
            if kind == JobKind::Request { admitted(lane).or_else(|_| admitted(Lane::Bulk))? } else { (lane, None) };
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
    /// come `delay` later. The job is told its lane, and gets a flag that is set once its ticket is dropped.
    pub fn submit<T: Send + 'static>(
        &self,
        lanes: &[Lane],
        delay: Duration,
        job: impl FnOnce(Lane, &AtomicBool) -> T + Send + 'static,
    ) -> Ticket<'_, T> {
        let idle = lanes.iter().rev().find_map(|lane| self.queue(*lane).lock_if_idle());
        match idle {
            Some(queue) => queue.push(None, job),
            None => self.queue(lanes[0]).lock().push(Some(Instant::now() + delay), job),
        }
    }

    pub fn workers(&self) -> usize {
        self.0.workers
    }

    pub fn waiting(&self, lane: Lane) -> usize {
        self.queue(lane).lock().waiting()
    }

    /// Whether as many jobs wait in `lane` as it admits requests.
    pub fn is_full(&self, lane: Lane) -> bool {
        self.waiting(lane) >= lane.permits() * self.workers()
    }

    pub fn running(&self, lane: Lane) -> usize {
        self.queue(lane).lock().running()
    }

    fn queue(&self, lane: Lane) -> &Queue {
        &self.0.queues[lane as usize]
    }
}

impl Drop for Lanes {
    fn drop(&mut self) {
        self.queues.iter().for_each(|queue| queue.close());
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering;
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
        assert!(matches!(pool.run(JobKind::Request, Duration::MAX, || panic!("a bug")).await, Err(Error::Internal(_))));
        assert_eq!(pool.run(JobKind::Request, Duration::MAX, || 7).await, Ok(7));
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
        assert_eq!(pool.run(JobKind::Request, Duration::MAX, || 2).await, Ok(2), "another lane is not held up");
        drop(endless);
        assert_eq!(pool.submit(&[Lane::Long], Duration::ZERO, |_, _| 3).result().await, Ok(3));
    }

    #[tokio::test]
    async fn a_job_takes_an_idle_thread_or_else_overtakes_those_with_a_delay() {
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
