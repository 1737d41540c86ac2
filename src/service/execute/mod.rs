//! Answers queries, one, a batch or a tick's: on the request's own thread if that is quick, else on the pool's.
//!
//! Nobody knows how long a search takes until it has run. So each query starts with a small allowance of work, and
//! starts again in a slower lane each time it spends all that it was allowed. A batch takes turns with other requests,
//! and only those of its queries that are long themselves wait among long searches.

mod answers;
mod batches;
mod dispatch;
mod job;
mod rule_sets;
mod tally;
mod time_slice;
mod view_builder;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use batches::Batches;
pub use batches::{Batch, BatchAnswers};
use dispatch::Dispatch;
use job::{Job, Need, Resources};
pub use tally::{SEARCH_BUCKETS_US, Tally};
use time_slice::TimeSlice;
use view_builder::ViewBuilder;

use super::buffers::Buffers;
use super::error::Error;
use super::limits::Limits;
use super::maps::MapVersion;
use super::pool::Pool;
use crate::engine::{Answer, Query, QueryHelpers};
use crate::lock::locked;

pub struct Executor {
    pool: Pool,
    views: ViewBuilder,
    resources: Resources,
    tally: Mutex<Tally>,
}

impl Executor {
    pub fn new(pool: Pool, buffers: Buffers, limits: Limits) -> Self {
        let helpers = Arc::new(QueryHelpers::new(pool.workers() - 1));
        Self {
            views: ViewBuilder::new(&pool),
            pool,
            resources: Resources { limits, buffers, helpers },
            tally: Mutex::default(),
        }
    }

    /// Answers one query. Any but a path query is refused as overloaded if it runs out of time.
    pub async fn run(&self, version: Arc<MapVersion>, arrived: Instant, query: Query) -> Result<Answer, Error> {
        self.run_batches(version, arrived, [query.into()]).await.remove(0)?.remove(0)
    }

    /// Answers each query of each batch, in order, under limits that count over them all. A query that fails spoils no
    /// other, and neither does a batch.
    pub async fn run_batches(
        &self,
        version: Arc<MapVersion>,
        arrived: Instant,
        batches: impl IntoIterator<Item = Batch>,
    ) -> Vec<BatchAnswers> {
        let batches = Batches::new(batches);
        let crowd_bytes = Some(batches.crowd_bytes()).filter(|bytes| *bytes > 0);
        let _share = match crowd_bytes.map(|bytes| self.resources.buffers.hold(bytes)).transpose() {
            Ok(share) => share,
            Err(error) => return vec![Err(error); batches.count()],
        };
        let job = Arc::new(Job::new(version, arrived, batches, self.resources.clone()));
        let mut ended = TimeSlice::inline(&job).run();
        if ended.is_ok() && job.need().is_some() {
            ended = Box::pin(self.finish(&job)).await;
        }
        let answers = job.take_answers(ended.err().as_ref());
        locked(&self.tally).count(answers.iter().flatten().flatten().flatten());
        answers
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
        locked(&self.tally).clone()
    }
}
