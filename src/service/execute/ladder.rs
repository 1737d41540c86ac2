//! Where engine work runs, and how much of it is allowed there.
//!
//! Nobody knows how long a search will take until it has run. So it starts on the request's own
//! thread with a small allowance of work, and starts again in a slower lane each time it spends
//! all it was allowed. Each allowance is over ten times the last, so little is wasted.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::engine::{Budget, Scratch};
use crate::service::{Error, Lane, Limits, MEGABYTE, Pool};

/// Allowances, in the engine's units of some 50 ns: 0.1 ms, 1.5 ms and 25 ms.
const INLINE_WORK: u64 = 2_000;
const QUICK_WORK: u64 = 30_000;
const MEDIUM_WORK: u64 = 500_000;
/// What each further query of a batch adds to the inline allowance.
const INLINE_WORK_EACH: u64 = 300;

/// In a burst of slow searches, each would spend every allowance in vain while the rest queue up behind
/// it. So a crowd cuts the allowances by this much, which sorts the burst, or sheds it, that much sooner.
const CROWD_DIVISOR: u64 = 8;

/// How long to wait for a thread that was seen idle, in case other work took it first.
const IDLE_THREAD_PATIENCE: Duration = Duration::from_millis(2);

/// The scratch that a thread keeps between searches. A long lane's covers a whole 2048² map.
const KEPT_SCRATCH: usize = 16 * MEGABYTE;
const KEPT_LONG_SCRATCH: usize = 96 * MEGABYTE;

static NEVER_CANCELLED: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Taken out while in use, so that a panic drops it instead of leaving it half updated.
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
}

/// A place to run: a lane, or the request's own thread.
#[derive(Clone, Copy)]
pub struct Rung<'a> {
    lane: Option<Lane>,
    allowance: u64,
    cancel: &'a AtomicBool,
}

impl Rung<'static> {
    pub fn inline(queries: usize) -> Self {
        let allowance = INLINE_WORK + INLINE_WORK_EACH * queries.saturating_sub(1) as u64;
        Self { lane: None, allowance: allowance.min(QUICK_WORK), cancel: &NEVER_CANCELLED }
    }

    pub fn of(lane: Lane) -> Self {
        let allowance = match lane {
            Lane::Quick => QUICK_WORK,
            Lane::Medium => MEDIUM_WORK,
            Lane::Long | Lane::Bulk => u64::MAX,
        };
        Self { lane: Some(lane), allowance, cancel: &NEVER_CANCELLED }
    }

    pub fn last() -> Self {
        Self::of(Lane::Long)
    }
}

impl Rung<'_> {
    pub fn cancelled_by(self, cancel: &AtomicBool) -> Rung<'_> {
        Rung { lane: self.lane, allowance: self.allowance, cancel }
    }

    /// The same place, with less allowance if it is crowded and there are long searches about.
    pub fn sparing(self, pool: &Pool) -> Self {
        let lane = self.lane.unwrap_or(Lane::Quick);
        if lane < Lane::Long && pool.is_crowded(lane) && !pool.has_idle_thread(Lane::Long) {
            return Self { allowance: self.allowance / CROWD_DIVISOR, ..self };
        }
        self
    }

    pub fn is_cancelled(self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// The same place, with no more than the medium lane's allowance.
    pub fn at_most_medium(self) -> Self {
        Self { allowance: self.allowance.min(MEDIUM_WORK), ..self }
    }

    pub fn next_lane(self) -> Option<Lane> {
        match self.lane {
            None => Some(Lane::Quick),
            Some(Lane::Quick) => Some(Lane::Medium),
            Some(Lane::Medium) => Some(Lane::Long),
            Some(Lane::Long | Lane::Bulk) => None,
        }
    }

    /// Runs `work` on this thread, with its scratch and this rung's allowance.
    pub fn run<T>(self, deadline: Instant, limits: &Limits, work: impl FnOnce(&mut Scratch, &mut Budget) -> T) -> T {
        let mut scratch = SCRATCH.take().unwrap_or_default();
        scratch.limit(limits.search_bytes);
        let mut budget = Budget::until(deadline).cancelled_by(self.cancel).with_allowance(self.allowance);
        budget.max_answer_cells = limits.max_answer_cells;
        let result = work(&mut scratch, &mut budget);
        scratch.trim(if self.lane == Some(Lane::Long) { KEPT_LONG_SCRATCH } else { KEPT_SCRATCH });
        SCRATCH.set(Some(scratch));
        result
    }
}

/// Runs `job` in the lane `least` or a slower one, and says in which. `None` if it got no thread by `deadline`.
pub async fn hand_over<T: Send + 'static>(
    pool: &Pool,
    least: Lane,
    deadline: Instant,
    job: impl FnOnce(Rung) -> T + Clone + Send + 'static,
) -> Result<Option<(Lane, T)>, Error> {
    let in_lane = move |lane: Lane| {
        let (job, pool) = (job.clone(), pool.clone());
        move |cancel: &AtomicBool| (lane, job(Rung::of(lane).sparing(&pool).cancelled_by(cancel)))
    };
    // With an idle thread in a slower lane there is no queue to fear there, and no need to start over later.
    let idle = [Lane::Long, Lane::Medium].into_iter().find(|&lane| lane > least && pool.has_idle_thread(lane));
    if let Some(seat) = idle.and_then(|lane| pool.seat(lane).ok()) {
        let patience = deadline.min(Instant::now() + IDLE_THREAD_PATIENCE);
        if let Some(done) = seat.start_by(patience, in_lane(seat.lane())).await? {
            return Ok(Some(done));
        }
    }
    let seat =
        pool.seat(least).or_else(|_| pool.seat(least.max(Lane::Medium))).or_else(|_| pool.spare_seat(Lane::Long))?;
    seat.start_by(deadline, in_lane(seat.lane())).await
}
