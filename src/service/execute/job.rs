//! One request's queries, and how far each has got.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::rule_sets::RuleSets;
use crate::engine::{Answer, Budget, Fault, Limit, Overlay, Query, Question, Rules, Scratch, Stop};
use crate::service::buffers::{Buffers, Held};
use crate::service::error::Error;
use crate::service::limits::Limits;
use crate::service::maps::MapVersion;
use crate::service::pool::Lane;

/// The lanes that queries run in, quickest first.
pub const LANES: [Lane; 3] = [Lane::Quick, Lane::Medium, Lane::Long];
/// A query and its answer take about this much, apart from the answer's cells, and each of those this much.
const QUERY_BYTES: usize = size_of::<Query>() + size_of::<Answer>();
const CELL_BYTES: usize = 8;
/// A job's bytes count against the buffers in steps of this many.
const HELD_STEP: usize = 64 << 10;
/// The work of taking up a query and filing its answer.
const QUERY_WORK: u64 = 4;

/// Queries that are all answered on one version of a map.
#[derive(Debug)]
pub struct Batch {
    /// Lies under the overlay of each query. A fault in it refuses the whole batch.
    pub overlay: Overlay,
    /// One that is faulty already gets that fault as its answer.
    pub queries: Vec<Result<Query, Fault>>,
}

/// What a job's unanswered queries wait for.
pub enum Need {
    Lane(Lane),
    Views,
}

/// What came of one try at a query.
pub enum Tried {
    Answered(Result<Answer, Fault>),
    TimedOut,
    /// It needs more work than it was allowed.
    Outgrown,
    /// The view for its rules takes too long to build on the way.
    LacksView,
}

pub struct Job {
    pub version: Arc<MapVersion>,
    pub limits: Limits,
    /// The last of its queries' deadlines.
    pub deadline: Instant,
    arrived: Instant,
    batch: Batch,
    rule_sets: OnceLock<RuleSets>,
    buffers: Buffers,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    /// The numbers of the queries that wait for each of the [`LANES`].
    waiting: [VecDeque<usize>; 3],
    awaiting_view: Vec<usize>,
    running: usize,
    answers: Vec<Option<Result<Answer, Fault>>>,
    answered: usize,
    /// For each lane, the queries that have outgrown it.
    outgrown: [usize; 3],
    work: u64,
    cells: usize,
    held: Option<Held>,
}

impl Job {
    pub fn new(version: Arc<MapVersion>, arrived: Instant, batch: Batch, limits: Limits, buffers: &Buffers) -> Self {
        let longest = batch.queries.iter().flatten().map(|query| limits.timeout_of(query.timeout_ms)).max();
        let mut progress = Progress::default();
        progress.waiting[0] = (0..batch.queries.len()).filter(|index| batch.queries[*index].is_ok()).collect();
        progress.answers.resize_with(batch.queries.len(), || None);
        Self {
            version,
            limits,
            deadline: arrived + longest.unwrap_or_default(),
            arrived,
            batch,
            rule_sets: OnceLock::new(),
            buffers: buffers.clone(),
            progress: Mutex::new(progress),
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn len(&self) -> usize {
        self.batch.queries.len()
    }

    /// What to see to next: quick queries first, so that they are answered even if time runs out for the rest.
    pub fn need(&self) -> Option<Need> {
        let progress = self.progress();
        match LANES.into_iter().find(|lane| !progress.waiting[*lane as usize].is_empty()) {
            Some(Lane::Quick) => Some(Need::Lane(Lane::Quick)),
            _ if !progress.awaiting_view.is_empty() => Some(Need::Views),
            lane => lane.map(Need::Lane),
        }
    }

    /// The queries that wait for `lane`.
    pub fn waiting(&self, lane: Lane) -> usize {
        self.progress().waiting[lane as usize].len()
    }

    /// Whether a thread is at work on one of its queries.
    pub fn is_running(&self) -> bool {
        self.progress().running > 0
    }

    /// How far back it queues for `lane`. A job goes first if its queries have proved short, or look so, and if it has
    /// had little of the processor so far.
    pub fn handicap(&self, lane: Lane) -> Duration {
        /// For a question that gives no hint at its size.
        const USUAL_SPAN: u32 = 256;
        let progress = self.progress();
        let next = progress.waiting[lane as usize].front().and_then(|index| self.batch.queries[*index].as_ref().ok());
        let span =
            next.filter(|_| progress.answered == 0).map_or(0, |query| query.question.span().unwrap_or(USUAL_SPAN));
        // A millisecond for each cell, and for each 0.1 ms of work.
        Duration::from_millis((u64::from(span) + progress.work / 2000).min(1000))
    }

    /// Takes up the next query that waits for `lane`, and returns its number.
    pub fn take(&self, lane: Lane) -> Option<usize> {
        let mut progress = self.progress();
        let index = progress.waiting[lane as usize].pop_front()?;
        progress.running += 1;
        Some(index)
    }

    /// Tries to answer a query within `budget`, whose deadline it sets. Fails if the whole job is at fault.
    #[inline]
    pub fn try_query(
        &self,
        index: usize,
        is_inline: bool,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Tried, Fault> {
        let Ok(query) = &self.batch.queries[index] else { unreachable!("a faulty query never waits") };
        // What fits the inline allowance is answered about as soon as it could be refused. Only a path can give up.
        let is_exempt = is_inline && !matches!(query.question, Question::Path(_));
        let deadline = self.arrived + self.limits.timeout_of(query.timeout_ms.filter(|_| !is_exempt));
        let stopped = |stop: Stop| match stop {
            Stop::Refused(fault) => Err(fault),
            Stop::Timeout => Ok(Tried::TimedOut),
            Stop::OutOfWork => Ok(Tried::Outgrown),
        };
        // What all the queries share is not thrown away for the haste of one.
        budget.deadline = Some(if is_inline { self.arrived + self.limits.timeout } else { self.deadline });
        let shared = self
            .rule_sets(budget)
            .and_then(|sets| sets.pathfinder(index, (&self.version.map, &self.batch.overlay), is_inline, budget));
        let pathfinder = match shared {
            Ok(Some(Ok(pathfinder))) => pathfinder,
            Ok(Some(Err(fault))) => return Ok(Tried::Answered(Err(fault.clone()))),
            Ok(None) => return Ok(Tried::LacksView),
            Err(stop) => return stopped(stop),
        };
        budget.deadline = Some(deadline);
        let answer = if query.overlay.is_empty() {
            query.question.answer(pathfinder, scratch, budget)
        } else {
            pathfinder.with(&query.overlay, budget).and_then(|own| query.question.answer(&own, scratch, budget))
        };
        match answer {
            Ok(answer) => Ok(Tried::Answered(Ok(answer))),
            Err(stop) => stopped(stop).or_else(|fault| Ok(Tried::Answered(Err(fault)))),
        }
    }

    fn rule_sets(&self, budget: &mut Budget) -> Result<&RuleSets, Stop> {
        if let Some(sets) = self.rule_sets.get() {
            return Ok(sets);
        }
        let sets = RuleSets::new(&self.version.map, &self.batch.queries, budget)?;
        Ok(self.rule_sets.get_or_init(|| sets))
    }

    /// Files what came of a query that was taken for `lane`, and took `work` in the lane `ran_in` (`None` for inline).
    /// Returns all the work to count for it.
    pub fn file(
        &self,
        index: usize,
        tried: Tried,
        (lane, ran_in): (Lane, Option<Lane>),
        work: u64,
    ) -> Result<u64, Error> {
        let mut progress = self.progress();
        progress.running -= 1;
        progress.work += work;
        match (tried, ran_in) {
            (Tried::TimedOut, _) => {}
            (Tried::LacksView, _) => progress.awaiting_view.push(index),
            (Tried::Outgrown, None) => progress.waiting[lane as usize].push_front(index),
            (Tried::Outgrown, Some(ran_in)) => progress.move_up(index, lane as usize, ran_in as usize + 1),
            (Tried::Answered(answer), _) => {
                progress.answered += 1;
                progress.cells += answer.as_ref().map_or(0, Answer::cells);
                progress.answers[index] = Some(answer);
                self.check_size(&mut progress)?;
            }
        }
        Ok(work + QUERY_WORK)
    }

    /// Fails if the answers so far are too large for one batch, or for the buffers.
    fn check_size(&self, progress: &mut Progress) -> Result<(), Error> {
        let most = self.limits.max_answer_cells;
        if progress.cells > most && self.len() > 1 {
            let detail = format!(
                "the batch's answers hold more than {most} points together, unless max_steps or another format shortens them"
            );
            return Err(Fault::over(Limit::AnswerCells, detail).into());
        }
        let bytes = (self.len() * QUERY_BYTES + progress.cells * CELL_BYTES) / HELD_STEP * HELD_STEP;
        match &mut progress.held {
            Some(held) if bytes > held.bytes() => held.grow(bytes - held.bytes())?,
            None if bytes > 0 => progress.held = Some(self.buffers.hold(bytes)?),
            _ => {}
        }
        Ok(())
    }

    /// The rules whose views some queries wait for.
    pub fn missing_views(&self) -> Vec<Rules> {
        self.rule_sets.get().map(RuleSets::take_missing).unwrap_or_default()
    }

    pub fn retry_awaiting(&self) {
        let progress = &mut *self.progress();
        progress.waiting[0].extend(progress.awaiting_view.drain(..));
    }

    /// Returns an answer for each query. Those that have none yet have run out of time.
    pub fn take_answers(&self) -> Vec<Result<Answer, Error>> {
        let answers = std::mem::take(&mut self.progress().answers);
        let answer = |(query, answer): (&Result<Query, Fault>, Option<Result<Answer, Fault>>)| match (query, answer) {
            (_, Some(answer)) => Ok(answer?),
            (Err(fault), None) => Err(fault.clone().into()),
            (Ok(query), None) => query.question.timed_out().ok_or_else(|| {
                let ms = self.limits.timeout_of(query.timeout_ms).as_millis();
                Error::Overloaded(format!(
                    "no answer within the timeout of {ms} ms; ask for less, or raise timeout_ms or --timeout-ms"
                ))
            }),
        };
        self.batch.queries.iter().zip(answers).map(answer).collect()
    }
}

impl Progress {
    /// Leaves a query that has outgrown the lane `from` to the lane `to`. If that happens often, the others follow it
    /// untried, as each try that fails is work wasted.
    fn move_up(&mut self, index: usize, from: usize, to: usize) {
        self.waiting[to].push_back(index);
        self.outgrown[from] += 1;
        if self.outgrown[from] > 2 + self.answered / 8 {
            let rest = std::mem::take(&mut self.waiting[from]);
            self.waiting[from + 1].extend(rest);
        }
    }
}
