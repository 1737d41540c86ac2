//! Many path queries on one version of a map.
//!
//! A batch climbs the same ladder as a single query, but keeps its finished results on the way.
//! Once it proves large, every thread of the long lane takes runs of queries from what is left.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;

use super::ladder::{Rung, hand_over};
use super::rule_sets::RuleSets;
use super::{Executor, Tally, capped, or_gave_up};
use crate::engine::{Budget, Fault, FaultKind, Overlay, PathAnswer, PathQuery, Reason, Scratch, Stop, Unit};
use crate::service::{Error, Held, Lane, Limits, MapVersion, Pool};

/// The work left, in microseconds, from which a batch is split if threads are idle, and in any case.
const WORTH_SPLITTING_US: f64 = 4_000.0;
const LARGE_US: f64 = 25_000.0;
/// Fewer finished queries say too little about the rest.
const FAIR_SAMPLE: u64 = 8;
/// A thread takes about this much work at a time, and at most so many queries.
const RUN_US: f64 = 250.0;
const RUN_QUERIES: usize = 64;
/// How long a batch keeps a thread that other requests wait for.
const TURN: Duration = Duration::from_millis(50);
/// Room for a short result; a buffer that starts there seldom has to move.
const RESULT_BYTES: usize = 256;

/// One query of a batch, with the defaults merged in, but for their obstacles and penalties.
#[derive(Clone, Debug)]
pub struct BatchItem {
    /// Queries that share this `Arc` have their rules resolved once.
    pub unit: Arc<Unit>,
    pub overlay: Overlay,
    pub timeout_ms: Option<u64>,
    pub query: PathQuery,
}

/// Writes the result of the query with this index.
pub trait Render: Fn(&mut Vec<u8>, usize, Result<PathAnswer, Fault>) + Send + Sync + 'static {}
impl<F: Fn(&mut Vec<u8>, usize, Result<PathAnswer, Fault>) + Send + Sync + 'static> Render for F {}

impl Executor {
    /// Answers every item, in pieces to be joined in order. A fault in `shared` refuses the whole batch.
    pub async fn batch(
        &self,
        snapshot: Arc<MapVersion>,
        arrived: Instant,
        shared: Overlay,
        items: Vec<Result<BatchItem, Fault>>,
        render: impl Fn(&mut Vec<u8>, usize, Result<PathAnswer, Fault>) + Send + Sync + 'static,
    ) -> Result<Vec<Vec<u8>>, Error> {
        let longest = items.iter().flatten().map(|item| item.timeout_ms.unwrap_or(u64::MAX)).max();
        let held = self.buffers.hold(size_of_val(&items[..]))?;
        let batch = Arc::new(Batch {
            snapshot,
            limits: self.limits,
            arrived,
            deadline: arrived + capped(longest, self.limits.timeout),
            shared,
            items,
            render,
            sets: OnceLock::new(),
            next: AtomicUsize::new(0),
            cells: AtomicUsize::new(0),
            done: Mutex::new(Done { pieces: Vec::new(), answered: 0, tally: Tally::default(), held }),
        });
        self.finish(&batch).await?;
        let mut done = batch.done();
        self.lock_tally().add(&done.tally);
        done.pieces.sort_unstable_by_key(|&(first, _)| first);
        Ok(done.pieces.drain(..).map(|(_, bytes)| bytes).collect())
    }

    async fn finish(&self, batch: &Arc<Batch<impl Render>>) -> Result<(), Error> {
        let mut rung = Rung::inline(batch.items.len()).sparing(&self.pool);
        let began = Instant::now();
        batch.advance(rung)?;
        while !batch.left().is_empty() {
            let Some(lane) = rung.next_lane().filter(|&lane| lane < Lane::Long && !self.should_split(batch, began))
            else {
                self.split(batch).await?;
                break;
            };
            let shared = Arc::clone(batch);
            let job = move |rung: Rung| shared.advance(rung.at_most_medium());
            let Some((lane, advanced)) = hand_over(&self.pool, lane, batch.deadline, job).await? else { break };
            advanced?;
            rung = Rung::of(lane);
        }
        let left = batch.left();
        batch.give_up(Piece::for_queries(&left), left.end)?;
        Ok(batch.check_size(0)?)
    }

    fn should_split(&self, batch: &Batch<impl Render>, began: Instant) -> bool {
        let (searches, mean_us) = batch.done().tally.pace();
        let left = batch.left().len() as f64;
        if searches >= FAIR_SAMPLE && mean_us * left > LARGE_US {
            return true;
        }
        // With a thread idle, a wrong guess costs little. Counting the unfinished query catches a batch of slow ones.
        let guess_us = began.elapsed().as_secs_f64() * 1e6 / (searches + 1) as f64 * left;
        batch.sets.get().is_some() && guess_us > WORTH_SPLITTING_US && self.pool.has_idle_thread(Lane::Long)
    }

    async fn split(&self, batch: &Arc<Batch<impl Render>>) -> Result<(), Error> {
        let seat = self.pool.seat(Lane::Long)?;
        let turns = || async {
            while !batch.left().is_empty() {
                let (shared, pool) = (Arc::clone(batch), self.pool.clone());
                let turn = seat
                    .start_by(batch.deadline, move |cancel| shared.take_turn(Rung::last().cancelled_by(cancel), &pool));
                let Some(taken) = turn.await? else { break };
                taken?;
            }
            Ok::<(), Error>(())
        };
        let mut helpers: FuturesUnordered<_> =
            (0..self.pool.workers().min(batch.left().len())).map(|_| turns()).collect();
        // A helper may still wait for a thread when the others have answered everything.
        while batch.done().answered < batch.items.len() && helpers.next().await.transpose()?.is_some() {}
        Ok(())
    }
}

struct Batch<F> {
    snapshot: Arc<MapVersion>,
    limits: Limits,
    arrived: Instant,
    /// The last of its queries' deadlines.
    deadline: Instant,
    shared: Overlay,
    items: Vec<Result<BatchItem, Fault>>,
    render: F,
    sets: OnceLock<RuleSets>,
    /// The first query that no thread has taken.
    next: AtomicUsize,
    /// What the finished runs count against `--max-answer-cells`.
    cells: AtomicUsize,
    done: Mutex<Done>,
}

struct Done {
    /// Rendered results, each piece with the index of its first.
    pieces: Vec<(usize, Vec<u8>)>,
    answered: usize,
    tally: Tally,
    /// The queries and their results, as a share of the buffers.
    held: Held,
}

/// The results of consecutive queries, as one thread writes them.
struct Piece {
    queries: Range<usize>,
    bytes: Vec<u8>,
    cells: usize,
    tally: Tally,
}

impl Piece {
    fn for_queries(queries: &Range<usize>) -> Self {
        let bytes = Vec::with_capacity(queries.len().min(256) * RESULT_BYTES);
        Self { queries: queries.start..queries.start, bytes, cells: 0, tally: Tally::default() }
    }
}

impl<F: Render> Batch<F> {
    fn done(&self) -> MutexGuard<'_, Done> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn left(&self) -> Range<usize> {
        self.next.load(Ordering::Relaxed).min(self.items.len())..self.items.len()
    }

    /// Answers queries in order, as far as the rung's allowance goes. No other thread works on the batch meanwhile.
    fn advance(&self, rung: Rung) -> Result<(), Error> {
        let end = rung
            .run(self.deadline, &self.limits, |scratch, budget| self.answer_run(self.left(), rung, scratch, budget))?;
        self.next.store(end, Ordering::Relaxed);
        Ok(())
    }

    /// Takes runs of queries beside other threads, until none is left or it is another request's turn.
    fn take_turn(&self, rung: Rung, pool: &Pool) -> Result<(), Error> {
        rung.run(self.deadline, &self.limits, |scratch, budget| {
            let began = Instant::now();
            let (mut run_began, mut length) = (began, 1);
            loop {
                let first = self.next.fetch_add(length, Ordering::Relaxed);
                if first >= self.items.len() {
                    return Ok(());
                }
                self.answer_run(first..self.items.len().min(first + length), rung, scratch, budget)?;
                let now = Instant::now();
                if rung.is_cancelled() || now - began > TURN && pool.waiting(Lane::Long) > 0 {
                    return Ok(());
                }
                let mean_us = (now - run_began).as_secs_f64() * 1e6 / length as f64;
                length = ((RUN_US / mean_us) as usize).clamp(1, RUN_QUERIES.min(2 * length));
                run_began = now;
            }
        })
    }

    /// Answers `queries` until the allowance is spent, and gives the index of the first one left.
    fn answer_run(
        &self,
        queries: Range<usize>,
        rung: Rung,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<usize, Error> {
        let mut piece = Piece::for_queries(&queries);
        budget.deadline = Some(self.deadline);
        let sets = match self.rule_sets(budget) {
            Ok(sets) => sets,
            Err(Stop::Refused(fault)) => return Err(fault.into()),
            Err(Stop::OutOfWork) => return Ok(queries.start),
            Err(Stop::Timeout) => return self.give_up(piece, queries.end),
        };
        for index in queries.clone() {
            let result = match &self.items[index] {
                Ok(item) => self.answer(item, index, sets, scratch, budget),
                Err(fault) => Err(fault.clone().into()),
            };
            let result = match result {
                Ok(answer) => Ok(answer),
                Err(Stop::Refused(fault)) => Err(fault),
                Err(Stop::OutOfWork | Stop::Timeout) => break,
            };
            let timed_out = result.as_ref().is_ok_and(|answer| answer.reason == Some(Reason::Timeout));
            self.write(&mut piece, result);
            self.check_size(piece.cells)?;
            if timed_out && (rung.is_cancelled() || Instant::now() >= self.deadline) {
                return self.give_up(piece, queries.end);
            }
        }
        self.keep(piece)
    }

    fn rule_sets(&self, budget: &mut Budget) -> Result<&RuleSets, Stop> {
        if let Some(sets) = self.sets.get() {
            return Ok(sets);
        }
        let units = self.items.iter().map(|item| item.as_ref().ok().map(|item| &item.unit));
        let sets = RuleSets::new(&self.snapshot.map, units, &self.shared, budget)?;
        Ok(self.sets.get_or_init(|| sets))
    }

    #[inline]
    fn answer(
        &self,
        item: &BatchItem,
        index: usize,
        sets: &RuleSets,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<PathAnswer, Stop> {
        budget.deadline =
            Some(item.timeout_ms.map_or(self.deadline, |ms| self.arrived + capped(Some(ms), self.limits.timeout)));
        let answer = sets.scene(index).map_err(Stop::from).and_then(|scene| {
            if item.overlay.is_empty() {
                scene.path(&item.query, scratch, budget)
            } else {
                scene.with(&item.overlay, budget)?.path(&item.query, scratch, budget)
            }
        });
        or_gave_up(answer, &item.query)
    }

    #[inline]
    fn write(&self, piece: &mut Piece, result: Result<PathAnswer, Fault>) {
        if let Ok(answer) = &result {
            piece.cells += answer.cells();
            piece.tally.count(answer.status, &answer.stats);
        }
        (self.render)(&mut piece.bytes, piece.queries.end, result);
        piece.queries.end += 1;
    }

    fn check_size(&self, cells: usize) -> Result<(), Fault> {
        let most = self.limits.max_answer_cells;
        if self.cells.load(Ordering::Relaxed) + cells <= most {
            return Ok(());
        }
        let detail = format!(
            "the batch's paths hold more than {most} points together, the limit of --max-answer-cells; \
             send fewer queries, or ask for max_steps or another format"
        );
        Err(Fault::new(FaultKind::TooLarge, detail))
    }

    /// Ends the piece with `gave_up` for each query before `end`.
    fn give_up(&self, mut piece: Piece, end: usize) -> Result<usize, Error> {
        for item in &self.items[piece.queries.end..end] {
            self.write(&mut piece, item.as_ref().map(|item| PathAnswer::timed_out(&item.query)).map_err(Fault::clone));
        }
        self.keep(piece)
    }

    /// Files the piece with the finished ones, and gives the index after its last query.
    fn keep(&self, piece: Piece) -> Result<usize, Error> {
        if !piece.queries.is_empty() {
            self.cells.fetch_add(piece.cells, Ordering::Relaxed);
            let mut done = self.done();
            done.held.grow(piece.bytes.len())?;
            done.answered += piece.queries.len();
            done.tally.add(&piece.tally);
            done.pieces.push((piece.queries.start, piece.bytes));
        }
        Ok(piece.queries.end)
    }
}
