//! One request's queries, and how far each has got.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use smallvec::SmallVec;

use super::answers::Answers;
use super::batches::{BatchAnswers, Batches};
use super::rule_sets::RuleSets;
use crate::engine::{Answer, Budget, Fault, Overlay, Pathfinder, Query, QueryHelpers, Question, Rules, Scratch, Stop};
use crate::lock::locked;
use crate::service::buffers::Buffers;
use crate::service::error::Error;
use crate::service::limits::Limits;
use crate::service::maps::MapVersion;
use crate::service::pool::Lane;

/// The lanes that queries run in, quickest first.
pub const LANES: [Lane; 3] = [Lane::Quick, Lane::Medium, Lane::Long];
/// The work of taking up a query and filing its answer.
const QUERY_WORK: u64 = 4;

/// What a job's unanswered queries wait for.
pub enum Need {
    Lane(Lane),
    Views,
}

/// What came of one try at a query.
pub enum Tried {
    Answered(Result<Answer, Fault>),
    /// The fault is in what its whole batch shares.
    BatchRefused(Fault),
    TimedOut,
    /// It needs more work than it was allowed.
    Outgrown,
    /// The view for its rules takes too long to build on the way.
    LacksView,
}

impl Tried {
    /// What comes of a stop in the work that a whole batch shares.
    fn stopped(stop: Stop) -> Self {
        match stop {
            Stop::Refused(fault) => Self::BatchRefused(fault),
            Stop::Timeout => Self::TimedOut,
            Stop::OutOfWork => Self::Outgrown,
        }
    }
}

/// What all jobs share.
#[derive(Clone)]
pub struct Resources {
    pub limits: Limits,
    pub buffers: Buffers,
    pub helpers: Arc<QueryHelpers>,
}

pub struct Job {
    pub version: Arc<MapVersion>,
    pub limits: Limits,
    pub helpers: Arc<QueryHelpers>,
    /// The last of its queries' deadlines.
    pub deadline: Instant,
    arrived: Instant,
    batches: Batches,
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
    answers: Answers,
    answered: usize,
    /// For each lane, the queries that have outgrown it.
    outgrown: [usize; 3],
    work: u64,
}

impl Job {
    pub fn new(version: Arc<MapVersion>, arrived: Instant, batches: Batches, resources: Resources) -> Self {
        let Resources { limits, buffers, helpers } = resources;
        let longest = batches.queries.iter().flatten().map(|query| limits.timeout_of(query.timeout_ms)).max();
        let mut progress = Progress { answers: Answers::new(&batches), ..Progress::default() };
        progress.waiting[0] = (0..batches.queries.len()).filter(|index| batches.queries[*index].is_ok()).collect();
        Self {
            version,
            limits,
            deadline: arrived + longest.unwrap_or_default(),
            arrived,
            batches,
            rule_sets: OnceLock::new(),
            buffers,
            helpers,
            progress: Mutex::new(progress),
        }
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        locked(&self.progress)
    }

    pub fn len(&self) -> usize {
        self.batches.queries.len()
    }

    /// Returns what the job needs next. Quick queries come first, so that they are answered even if time runs out for
    /// the rest.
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

    /// Sets the job's priority in `lane`: it queues as if it had come this much later. A job goes first if its
    /// queries have proved short, or look so, and if it has had little of the processor so far.
    pub fn queue_delay(&self, lane: Lane) -> Duration {
        /// For a question that gives no hint at its size.
        const USUAL_SPAN: u32 = 256;
        let progress = self.progress();
        let next = progress.waiting[lane as usize].front().and_then(|index| self.batches.queries[*index].as_ref().ok());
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

    /// Tries to answer a query within `budget`, whose deadline it sets.
    #[inline]
    pub fn try_query(&self, index: usize, is_inline: bool, scratch: &mut Scratch, budget: &mut Budget) -> Tried {
        let Ok(query) = &self.batches.queries[index] else { unreachable!("a faulty query never waits") };
        // Inline work ends about as soon as a refusal would, so the query's own timeout does not apply to it. A path
        // query keeps its timeout, because giving up is one of its answers.
        let is_exempt = is_inline && !matches!(query.question, Question::Path(_));
        let deadline = self.arrived + self.limits.timeout_of(query.timeout_ms.filter(|_| !is_exempt));
        // The rule sets and pathfinders serve all the queries, so one query's short timeout must not stop them.
        budget.deadline = Some(if is_inline { self.arrived + self.limits.timeout } else { self.deadline });
        let mut shared: SmallVec<[&Pathfinder; 1]> = SmallVec::new();
        let (map, overlay) = (&*self.version.map, self.batches.overlay_of(self.batches.batch_of(index)));
        for kind in 0..query.kinds().len() {
            match self.rule_sets(budget).and_then(|sets| sets.pathfinder(index, kind, map, overlay, is_inline, budget))
            {
                Ok(Some(Ok(pathfinder))) => shared.push(pathfinder),
                Ok(Some(Err(fault))) => return Tried::Answered(Err(query.locate(kind, fault.clone()))),
                Ok(None) => return Tried::LacksView,
                Err(stop) => return Tried::stopped(stop),
            }
        }
        budget.deadline = Some(deadline);
        let answer = match shared[..] {
            [only] if query.overlay.is_empty() => query.question.answer(std::slice::from_ref(only), scratch, budget),
            _ => overlaid(&shared, &query.overlay, budget).and_then(|own| query.question.answer(&own, scratch, budget)),
        };
        match answer {
            Ok(answer) => Tried::Answered(Ok(answer)),
            Err(Stop::Refused(fault)) => Tried::Answered(Err(fault)),
            Err(stop) => Tried::stopped(stop),
        }
    }

    fn rule_sets(&self, budget: &mut Budget) -> Result<&RuleSets, Stop> {
        if let Some(sets) = self.rule_sets.get() {
            return Ok(sets);
        }
        let sets = RuleSets::new(&self.version.map, &self.batches, budget)?;
        Ok(self.rule_sets.get_or_init(|| sets))
    }

    /// Files what came of a query that was taken for `lane`, and took `work` in the lane `ran_in` (`None` for inline).
    /// Returns all the work to count for it. Fails once every batch is refused.
    pub fn file(&self, index: usize, tried: Tried, lane: Lane, ran_in: Option<Lane>, work: u64) -> Result<u64, Error> {
        let (mut progress, batch) = (self.progress(), self.batches.batch_of(index));
        progress.running -= 1;
        progress.work += work;
        match (tried, ran_in) {
            _ if progress.answers.is_refused(batch) => {}
            (Tried::TimedOut, _) => {}
            (Tried::LacksView, _) => progress.awaiting_view.push(index),
            (Tried::Outgrown, None) => progress.waiting[lane as usize].push_front(index),
            (Tried::Outgrown, Some(ran_in)) => progress.move_up(index, lane as usize, ran_in as usize + 1),
            (Tried::BatchRefused(fault), _) => progress.refuse(batch, &self.batches, fault.into())?,
            (Tried::Answered(answer), _) => {
                progress.answered += 1;
                progress.answers.add(batch, index, answer);
                while let Some((batch, error)) = progress.answers.first_too_large(self.limits.max_answer_cells) {
                    progress.refuse(batch, &self.batches, error)?;
                }
                if let Err(error) = progress.answers.hold(&self.buffers) {
                    progress.refuse(batch, &self.batches, error)?;
                }
            }
        }
        Ok(work + QUERY_WORK)
    }

    /// The rules whose views some queries wait for.
    pub fn missing_views(&self) -> Vec<Rules> {
        self.rule_sets.get().map(RuleSets::take_missing).unwrap_or_default()
    }

    pub fn retry_awaiting(&self) {
        let progress = &mut *self.progress();
        progress.waiting[0].extend(progress.awaiting_view.drain(..));
    }

    /// Returns the answers of each batch. If a `failure` ended the job, it refuses the batches that are not finished.
    /// Otherwise the queries that have no answer yet have run out of time.
    pub fn take_answers(&self, failure: Option<&Error>) -> Vec<BatchAnswers> {
        let answers = &mut self.progress().answers;
        let answer = |(query, answer): (&Result<Query, Fault>, &mut Option<Result<_, _>>)| match (query, answer.take())
        {
            (_, Some(answer)) => answer.map_err(Error::Refused),
            (Err(fault), None) => Err(fault.clone().into()),
            (Ok(query), None) => self.timed_out(query),
        };
        let answers_of = |(batch, state): (usize, &Result<usize, Error>)| {
            state.clone()?;
            let numbers = self.batches.queries_of(batch);
            let (queries, found) = (&self.batches.queries[numbers.clone()], &mut answers.by_query[numbers]);
            let is_unfinished = || queries.iter().zip(&*found).any(|(query, found)| query.is_ok() && found.is_none());
            match failure {
                Some(failure) if is_unfinished() => Err(failure.clone()),
                _ => Ok(queries.iter().zip(found).map(answer).collect()),
            }
        };
        answers.by_batch.iter().enumerate().map(answers_of).collect()
    }

    fn timed_out(&self, query: &Query) -> Result<Answer, Error> {
        query.question.timed_out().ok_or_else(|| {
            let ms = self.limits.timeout_of(query.timeout_ms).as_millis();
            Error::Overloaded(format!(
                "no answer within the timeout of {ms} ms; ask for less, or raise timeout_ms or --timeout-ms"
            ))
        })
    }
}

/// Lays `overlay` over each of the pathfinders, once for those that are the same.
fn overlaid(shared: &[&Pathfinder], overlay: &Overlay, budget: &mut Budget) -> Result<Vec<Pathfinder>, Stop> {
    let (mut own, mut firsts): (Vec<Pathfinder>, Vec<usize>) = Default::default();
    for (place, pathfinder) in shared.iter().enumerate() {
        let first = firsts.iter().find(|first| std::ptr::eq(shared[**first], *pathfinder)).copied();
        own.push(first.map_or_else(|| pathfinder.with(overlay, budget), |first| Ok(own[first].clone()))?);
        firsts.extend(first.is_none().then_some(place));
    }
    Ok(own)
}

impl Progress {
    /// Refuses a batch, and gives up its queries. Fails if it was the last, so that no thread goes on for nothing.
    fn refuse(&mut self, batch: usize, batches: &Batches, error: Error) -> Result<(), Error> {
        self.answers.refuse(batch, batches, error.clone());
        // A lone query has just been tried, or has its answer, so it waits for nothing.
        let queries = batches.queries_of(batch);
        if queries.len() > 1 {
            self.waiting.iter_mut().for_each(|lane| lane.retain(|query| !queries.contains(query)));
            self.awaiting_view.retain(|query| !queries.contains(query));
        }
        if self.answers.are_all_refused() { Err(error) } else { Ok(()) }
    }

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
