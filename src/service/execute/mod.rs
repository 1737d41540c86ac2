//! Runs the engine for a request: on the spot if that is quick, else in a lane of the pool.

mod batch;
mod ladder;
mod rule_sets;
mod tally;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

pub use batch::BatchItem;
use ladder::Rung;
pub use tally::{SEARCH_BUCKETS_US, Tally};

use super::{Buffers, Error, Limits, MapVersion, Pool};
use crate::engine::{
    Answer, Budget, Fault, Overlay, PathAnswer, PathQuery, PreparedMap, Query, Question, Scene, Scratch, Stop, Unit,
};

/// What every request to the engine may say besides its question.
#[derive(Clone, Debug, Default)]
pub struct Ask {
    pub unit: Unit,
    pub overlay: Overlay,
    pub timeout_ms: Option<u64>,
}

impl Ask {
    fn scene(&self, map: &PreparedMap, budget: &mut Budget) -> Result<Scene, Stop> {
        let scene = map.scene(&map.resolve(&self.unit)?, budget)?;
        if self.overlay.is_empty() { Ok(scene) } else { scene.with(&self.overlay, budget) }
    }
}

pub struct Executor {
    pool: Pool,
    buffers: Buffers,
    limits: Limits,
    tally: Mutex<Tally>,
}

/// Queries that are all answered on one version of a map.
#[derive(Debug)]
pub struct Batch {
    /// Lies under the overlay of each query. A fault in it refuses the whole batch.
    pub overlay: Overlay,
    /// One that is faulty already gets that fault as its answer.
    pub queries: Vec<Result<Query, Fault>>,
}

impl Executor {
    /// Answers one query.
    pub async fn run(&self, version: Arc<MapVersion>, arrived: Instant, query: Query) -> Result<Answer, Error> {
        let ask = Ask { unit: Arc::unwrap_or_clone(query.unit), overlay: query.overlay, timeout_ms: query.timeout_ms };
        match query.question {
            Question::Path(path) => self.path(version, arrived, ask, path, Answer::Path).await,
            question => {
                self.question(version, arrived, ask, move |scene, scratch, budget| {
                    question.answer(scene, scratch, budget)
                })
                .await
            }
        }
    }

    /// Answers each query of a batch, in order.
    pub async fn run_batch(
        &self,
        version: Arc<MapVersion>,
        arrived: Instant,
        batch: Batch,
    ) -> Result<Vec<Result<Answer, Fault>>, Error> {
        let item = |Query { unit, overlay, timeout_ms, question }| match question {
            Question::Path(query) => Ok(BatchItem { unit, overlay, timeout_ms, query }),
            _ => Err(Fault::field("", "a batch holds path queries only")),
        };
        let items: Vec<_> = batch.queries.into_iter().map(|query| query.and_then(item)).collect();
        let answers = Arc::new(Mutex::new(vec![None; items.len()]));
        let sink = Arc::clone(&answers);
        let keep = move |_: &mut Vec<u8>, index: usize, answer: Result<PathAnswer, Fault>| {
            sink.lock().unwrap()[index] = Some(answer.map(Answer::Path))
        };
        self.batch(version, arrived, batch.overlay, items, keep).await?;
        Ok(answers.lock().unwrap().drain(..).flatten().collect())
    }

    pub fn new(pool: Pool, buffers: Buffers, limits: Limits) -> Self {
        Self { pool, buffers, limits, tally: Mutex::default() }
    }

    /// Answers one path query. `render` runs on the thread that searched.
    pub async fn path<R: Send + 'static>(
        &self,
        snapshot: Arc<MapVersion>,
        arrived: Instant,
        ask: Ask,
        query: PathQuery,
        render: impl Fn(PathAnswer) -> R + Send + Sync + 'static,
    ) -> Result<R, Error> {
        let timeout = capped(ask.timeout_ms, self.limits.timeout);
        let search = move |scratch: &mut Scratch, budget: &mut Budget| {
            let answer = ask.scene(&snapshot.map, budget).and_then(|scene| scene.path(&query, scratch, budget));
            let answer = or_gave_up(answer, &query)?;
            Ok((answer.status, answer.stats, render(answer)))
        };
        let (status, stats, rendered) = self.climb(arrived, timeout, timeout, search).await?;
        self.lock_tally().count(status, &stats);
        Ok(rendered)
    }

    /// Answers any other question. One that runs out of time is refused as overloaded.
    pub async fn question<R: Send + 'static>(
        &self,
        snapshot: Arc<MapVersion>,
        arrived: Instant,
        ask: Ask,
        run: impl Fn(&Scene, &mut Scratch, &mut Budget) -> Result<R, Stop> + Send + Sync + 'static,
    ) -> Result<R, Error> {
        let timeout = capped(ask.timeout_ms, self.limits.timeout);
        let work =
            move |scratch: &mut Scratch, budget: &mut Budget| run(&ask.scene(&snapshot.map, budget)?, scratch, budget);
        // What fits the inline allowance is answered about as soon as it could be refused.
        self.climb(arrived, self.limits.timeout, timeout, work).await
    }

    /// The path searches so far.
    pub fn tally(&self) -> Tally {
        self.lock_tally().clone()
    }

    fn lock_tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries `work` on one rung after another, until one allows it enough.
    async fn climb<R: Send + 'static>(
        &self,
        arrived: Instant,
        inline_timeout: Duration,
        timeout: Duration,
        work: impl Fn(&mut Scratch, &mut Budget) -> Result<R, Stop> + Send + Sync + 'static,
    ) -> Result<R, Error> {
        let (deadline, limits) = (arrived + timeout, self.limits);
        let mut rung = Rung::inline(1).sparing(&self.pool);
        let mut result = rung.run(arrived + inline_timeout, &limits, &work);
        if matches!(result, Err(Stop::OutOfWork)) {
            let work = Arc::new(work);
            while let (Err(Stop::OutOfWork), Some(lane)) = (&result, rung.next_lane()) {
                let shared = Arc::clone(&work);
                let job = move |rung: Rung| rung.run(deadline, &limits, &*shared);
                // Work that never got a thread is run here, past its deadline, to give up in its own way.
                (rung, result) = match ladder::hand_over(&self.pool, lane, deadline, job).await? {
                    Some((lane, result)) => (Rung::of(lane), result),
                    None => (Rung::last(), Rung::inline(1).run(deadline, &limits, &*work)),
                };
            }
        }
        result.map_err(|stop| match stop {
            Stop::Refused(fault) => fault.into(),
            Stop::Timeout | Stop::OutOfWork => Error::Overloaded(format!(
                "no answer within the timeout of {} ms; ask for less, or raise timeout_ms or --timeout-ms",
                timeout.as_millis()
            )),
        })
    }
}

/// A request's own timeout, or the server's if that is shorter.
fn capped(timeout_ms: Option<u64>, most: Duration) -> Duration {
    timeout_ms.map_or(most, |ms| Duration::from_millis(ms).min(most))
}

/// For a path, running out of time is an answer, even before the search has begun.
fn or_gave_up(answer: Result<PathAnswer, Stop>, query: &PathQuery) -> Result<PathAnswer, Stop> {
    match answer {
        Err(Stop::Timeout) => Ok(PathAnswer::timed_out(query)),
        answer => answer,
    }
}
