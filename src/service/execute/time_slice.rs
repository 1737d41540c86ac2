//! A time slice: one stretch of work on one job by one thread.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::job::{Job, Tried};
use crate::engine::{Budget, Scratch};
use crate::service::error::Error;
use crate::service::estimate::search_units;
use crate::service::limits::MEGABYTE;
use crate::service::pool::{Lane, MEDIUM_TIME, Pool, QUICK_TIME};

/// What one query may spend in each place. Each allowance is over ten times the last, so little is wasted by starting again.
const INLINE_WORK: u64 = search_units(Duration::from_micros(100));
const QUICK_WORK: u64 = search_units(QUICK_TIME);
const MEDIUM_WORK: u64 = search_units(MEDIUM_TIME);
/// What each further query of a batch adds to the inline allowance, which is for all of them together.
const INLINE_WORK_EACH: u64 = search_units(Duration::from_micros(15));
/// In place of `MEDIUM_WORK` for a job that will be refused if it proves long, so that the refusal comes soon.
const UNADMITTED_WORK: u64 = search_units(Duration::from_micros(7500));

/// The scratch that a thread keeps between time slices. A long lane's covers a whole 2048² map.
const KEPT_SCRATCH: usize = 16 * MEGABYTE;
const KEPT_LONG_SCRATCH: usize = 96 * MEGABYTE;

static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Taken out while in use, so that a panic drops it instead of leaving it half updated.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

pub struct TimeSlice<'a> {
    job: &'a Job,
    /// The slice takes the queries that wait for this lane.
    lane: Lane,
    /// The lane whose thread the slice has, which may be a slower one; `None` on the request's own thread.
    thread: Option<(&'a Pool, Lane)>,
    /// The work that each query may spend. On the request's own thread, it is for all the queries together.
    allowance: u64,
    cancel: &'a AtomicBool,
}

impl<'a> TimeSlice<'a> {
    pub fn inline(job: &'a Job) -> Self {
        let allowance = (INLINE_WORK + INLINE_WORK_EACH * job.len().saturating_sub(1) as u64).min(QUICK_WORK);
        Self { job, lane: Lane::Quick, thread: None, allowance, cancel: &NEVER_CANCELLED }
    }

    pub fn pooled(
        job: &'a Job,
        lane: Lane,
        pool: &'a Pool,
        thread_lane: Lane,
        is_admitted: bool,
        cancel: &'a AtomicBool,
    ) -> Self {
        let allowance = match thread_lane {
            Lane::Quick => QUICK_WORK,
            Lane::Medium if !is_admitted => UNADMITTED_WORK,
            Lane::Medium => MEDIUM_WORK,
            _ => u64::MAX,
        };
        Self { job, lane, thread: Some((pool, thread_lane)), allowance, cancel }
    }

    /// Answers queries until none is left for this lane, or the thread is needed elsewhere.
    pub fn run(&self) -> Result<(), Error> {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        scratch.limit(self.job.limits.search_bytes);
        scratch.helpers = Some(Arc::clone(&self.job.helpers));
        let result = self.answer_queries(&mut scratch);
        let kept = if matches!(self.thread, Some((_, Lane::Long))) { KEPT_LONG_SCRATCH } else { KEPT_SCRATCH };
        SCRATCH.set((scratch.bytes() <= kept).then_some(scratch));
        result
    }

    fn answer_queries(&self, scratch: &mut Scratch) -> Result<(), Error> {
        let (job, ran_in) = (self.job, self.thread.map(|(_, lane)| lane));
        let mut spent = 0;
        while let Some(index) = job.take(self.lane) {
            let allowance = if ran_in.is_none() { self.allowance - spent } else { self.allowance };
            let mut budget = Budget::unlimited().cancelled_by(self.cancel).with_allowance(allowance);
            budget.max_answer_cells = job.limits.max_answer_cells;
            let tried = job.try_query(index, ran_in.is_none(), scratch, &mut budget);
            let is_outgrown = matches!(tried, Tried::Outgrown);
            spent += job.file(index, tried, self.lane, ran_in, budget.spent().min(allowance))?;
            if is_outgrown || spent >= self.allowance.min(MEDIUM_WORK) {
                if self.thread.is_none_or(|(pool, lane)| pool.waiting(lane) > 0) {
                    break;
                }
                spent = 0;
            }
            if self.cancel.load(Ordering::Relaxed) {
                break;
            }
        }
        Ok(())
    }
}
