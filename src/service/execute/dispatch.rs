//! Gets a job its time slices on the pool's threads, or refuses it early.
//!
//! A job that leaves its request's thread asks for admission, which is a permit of the long lane. An admitted job is never
//! refused, however long it proves. Any other is served for as long as its queries are short, and is refused as soon as
//! one is not, or when it has to wait while long searches pile up.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::time::timeout_at;

use super::job::{Job, LANES};
use super::time_slice::TimeSlice;
use crate::service::error::Error;
use crate::service::pool::{Lane, Permit, Pool};

/// How long a job that is not admitted waits for a thread before it may be refused.
const PATIENCE: Duration = Duration::from_millis(20);

pub struct Dispatch<'a> {
    pool: &'a Pool,
    job: &'a Arc<Job>,
    permit: OnceLock<Permit<'a>>,
}

impl<'a> Dispatch<'a> {
    pub fn new(pool: &'a Pool, job: &'a Arc<Job>) -> Self {
        Self { pool, job, permit: OnceLock::new() }
    }

    /// Gets the job's permit, unless the job has one already.
    fn admit(&self) -> Result<(), Error> {
        if self.permit.get().is_none() {
            drop(self.permit.set(self.pool.permit(Lane::Long)?));
        }
        Ok(())
    }

    /// Runs the queries that wait for `lane`, on several threads at once, until none is left or time is up.
    pub async fn drain(&self, lane: Lane) -> Result<(), Error> {
        let threads = match self.admit() {
            Ok(()) => self.pool.workers().min(self.job.waiting(lane)),
            Err(refusal) if lane == Lane::Long => return Err(refusal),
            Err(_) => 1,
        };
        let run_slices = || async {
            while self.job.waiting(lane) > 0 && self.run_slice(lane).await? {}
            Ok::<(), Error>(())
        };
        let mut loops: FuturesUnordered<_> = (0..threads).map(|_| run_slices()).collect();
        // One loop may still wait for a thread when the others have done everything.
        while loops.next().await.transpose()?.is_some() && (self.job.waiting(lane) > 0 || self.job.is_running()) {}
        Ok(())
    }

    /// Waits for a thread and runs a time slice on it. Returns false if the job's time ran out first.
    async fn run_slice(&self, lane: Lane) -> Result<bool, Error> {
        let (job, pool, is_admitted) = (Arc::clone(self.job), self.pool.clone(), self.permit.get().is_some());
        // Long searches are served in the order that they came.
        let delay = if lane == Lane::Long { Duration::ZERO } else { job.queue_delay(lane) };
        // On an idle thread of a slower lane there is no queue to fear, and no need to start again later.
        let mut ticket = self.pool.submit(&LANES[lane as usize..], delay, move |thread_lane, cancel| {
            TimeSlice::pooled(&job, lane, &pool, thread_lane, is_admitted, cancel).run()
        });
        loop {
            let patience = self.permit.get().is_none().then(|| Instant::now() + PATIENCE);
            let until = patience.map_or(self.job.deadline, |patience| patience.min(self.job.deadline));
            if let Ok(taken) = timeout_at(until.into(), ticket.result()).await {
                return taken?.map(|()| true);
            }
            let ended = if until == self.job.deadline {
                Ok(false)
            } else if let Err(refusal) = self.admit()
                && self.is_backed_up()
            {
                Err(refusal)
            } else {
                continue;
            };
            return if ticket.withdraw() { ended } else { ticket.result().await?.map(|()| true) };
        }
    }

    /// Whether the pool has more than a burst of short queries to get through.
    fn is_backed_up(&self) -> bool {
        self.pool.waiting(Lane::Medium) + self.pool.waiting(Lane::Long) > 0 || self.pool.is_full(Lane::Quick)
    }
}
