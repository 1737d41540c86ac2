//! Answers queries, one or a batch: on the request's own thread if that is quick, else on the pool's.
//!
//! Nobody knows how long a search takes until it has run. So each query starts with a small allowance of work, and
//! starts again in a slower lane each time it spends all that it was allowed. A batch takes turns with other requests,
//! and only those of its queries that are long themselves wait among long searches.

mod dispatch;
mod job;
mod rule_sets;
mod tally;
mod turn;
mod view_builder;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use dispatch::Dispatch;
pub use job::Batch;
use job::{Job, Need};
pub use tally::{SEARCH_BUCKETS_US, Tally};
use turn::Turn;
use view_builder::ViewBuilder;

use super::buffers::Buffers;
use super::error::Error;
use super::limits::Limits;
use super::maps::MapVersion;
use super::pool::Pool;
use crate::engine::{Answer, Overlay, Query};

pub struct Executor {
    pool: Pool,
    views: ViewBuilder,
    buffers: Buffers,
    limits: Limits,
    tally: Mutex<Tally>,
}

impl Executor {
    pub fn new(pool: Pool, buffers: Buffers, limits: Limits) -> Self {
        Self { views: ViewBuilder::new(pool.workers()), pool, buffers, limits, tally: Mutex::default() }
    }

    /// Answers one query. Any but a path query is refused as overloaded if it runs out of time.
    pub async fn run(&self, version: Arc<MapVersion>, arrived: Instant, query: Query) -> Result<Answer, Error> {
        let batch = Batch { overlay: Overlay::default(), queries: vec![Ok(query)] };
        self.run_batch(version, arrived, batch).await?.remove(0)
    }

    /// Answers each query of a batch, in order. One that fails spoils no other.
    pub async fn run_batch(
        &self,
        version: Arc<MapVersion>,
        arrived: Instant,
        batch: Batch,
    ) -> Result<Vec<Result<Answer, Error>>, Error> {
        let job = Arc::new(Job::new(version, arrived, batch, self.limits, &self.buffers));
        Turn::inline(&job).take()?;
        if job.need().is_some() {
            Box::pin(self.finish(&job)).await?;
        }
        let answers = job.take_answers();
        self.lock_tally().count(answers.iter().flatten());
        Ok(answers)
    }

    /// Gives the job one thing after another that it needs, until it is done or its time is up.
    async fn finish(&self, job: &Arc<Job>) -> Result<(), Error> {
        let dispatch = Dispatch::new(&self.pool, job);
        while let Some(need) = job.need().filter(|_| Instant::now() < job.deadline) {
            match need {
                Need::Lane(lane) => dispatch.drain(lane).await?,
                Need::Views => {
                    self.views.build(&job.version, job.missing_views(), job.deadline).await?;
                    job.retry_awaiting();
                }
            }
        }
        Ok(())
    }

    /// The path searches so far.
    pub fn tally(&self) -> Tally {
        self.lock_tally().clone()
    }

    fn lock_tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
