//! How long a piece of work may run, and why it stopped.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::fault::{Fault, Limit};

/// Why the engine has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    Refused(Fault),
    /// The deadline passed, or the work was cancelled.
    Timeout,
    /// The allowance of work is spent: ask again with a larger one.
    OutOfWork,
}

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self::Refused(fault)
    }
}

/// The work between two looks at the clock.
const CLOCK_INTERVAL: u64 = 2048;

/// What a piece of work may use: time, an allowance of work, and room in its answer. Every loop whose
/// length the input decides spends from it.
///
/// One unit of work is about one expansion: some 50 ns.
#[derive(Debug)]
pub struct Budget<'a> {
    pub deadline: Option<Instant>,
    /// The most points, cells and trace nodes that one answer may hold.
    pub max_answer_cells: usize,
    cancel: Option<&'a AtomicBool>,
    allowance: u64,
    spent: u64,
    next_check: u64,
}

impl<'a> Budget<'a> {
    pub fn unlimited() -> Self {
        Self {
            deadline: None,
            max_answer_cells: usize::MAX,
            cancel: None,
            allowance: u64::MAX,
            spent: 0,
            next_check: 0,
        }
    }

    pub fn until(deadline: Instant) -> Self {
        Self { deadline: Some(deadline), ..Self::unlimited() }
    }

    /// Stops with [`Stop::Timeout`] soon after `flag` is set.
    pub fn cancelled_by(self, flag: &'a AtomicBool) -> Self {
        Self { cancel: Some(flag), ..self }
    }

    /// Stops with [`Stop::OutOfWork`] after `units` of work in all.
    pub fn with_allowance(self, units: u64) -> Self {
        Self { allowance: units, next_check: 0, ..self }
    }

    /// What is left of this budget, for another thread. Its work is to be spent from this one afterwards.
    pub(super) fn fork(&self) -> Self {
        Self { allowance: self.allowance.saturating_sub(self.spent), spent: 0, next_check: 0, ..*self }
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// Refuses an answer that holds this many points, cells and trace nodes, if they are too many.
    #[inline]
    pub(super) fn fit_answer(&self, cells: u64) -> Result<(), Fault> {
        let most = self.max_answer_cells;
        if cells <= most as u64 {
            return Ok(());
        }
        let detail = format!("the answer would hold at least {cells} cells, and there is room for {most}");
        Err(Fault::over(Limit::AnswerCells, detail))
    }

    /// Accounts for `units` of work. Work that cannot be interrupted is paid for beforehand.
    #[inline]
    pub fn spend(&mut self, units: u64) -> Result<(), Stop> {
        self.spent += units;
        if self.spent < self.next_check { Ok(()) } else { self.check(Instant::now()) }
    }

    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(|flag| flag.load(Ordering::Relaxed))
    }

    /// Fails if the budget has run out at the time `now`.
    pub(super) fn check(&mut self, now: Instant) -> Result<(), Stop> {
        if self.is_cancelled() || self.deadline.is_some_and(|deadline| now >= deadline) {
            self.next_check = 0;
            return Err(Stop::Timeout);
        }
        if self.spent > self.allowance {
            return Err(Stop::OutOfWork);
        }
        self.next_check = (self.spent + CLOCK_INTERVAL).min(self.allowance.saturating_add(1));
        Ok(())
    }
}
