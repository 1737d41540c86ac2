//! The place of a view's index, from wanted to built to handed on to the next version.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::staleness::Staleness;
use super::{Index, IndexCaps, IndexState};
use crate::engine::budget::{Budget, Stop};
use crate::engine::map::Changes;
use crate::engine::view::View;
use crate::engine::view::scene::Scene;

/// What a unit of work takes in a build, which misses the caches more than a search does.
const WORK_UNIT: Duration = Duration::from_nanos(80);
/// By the clock, a build may take this many times its processor time.
const PATIENCE: u32 = 6;

/// An index as one version of a map has it: built for that version, or for an earlier one.
#[derive(Debug)]
pub(crate) struct VersionIndex {
    pub index: Arc<Index>,
    staleness: OnceLock<Staleness>,
}

impl VersionIndex {
    /// Compares `view`, which is of this version, with what was indexed, the first time. Returns how they differ.
    #[inline]
    pub fn staleness(&self, view: &View, budget: &mut Budget) -> Result<Staleness, Stop> {
        match self.staleness.get() {
            Some(known) => Ok(*known),
            None => self.index.staleness(view, budget).map(|found| *self.staleness.get_or_init(|| found)),
        }
    }
}

#[derive(Debug)]
pub(crate) struct IndexSlot {
    /// Whether the view's rules are ones that get an index at all.
    pub eligible: bool,
    wanted: AtomicBool,
    /// Whether a build for this version has passed its caps, so that another would too.
    aborted: AtomicBool,
    current: RwLock<Option<Arc<VersionIndex>>>,
}

impl IndexSlot {
    pub fn new(eligible: bool) -> Self {
        Self { eligible, wanted: false.into(), aborted: false.into(), current: RwLock::default() }
    }

    pub fn current(&self) -> Option<Arc<VersionIndex>> {
        self.current.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set(&self, index: Option<Arc<VersionIndex>>) {
        let old = std::mem::replace(&mut *self.current.write().unwrap_or_else(PoisonError::into_inner), index);
        // Freeing an index takes time, for which queries should not be locked out.
        drop(old);
    }

    /// The slot of the version that `changes` lead to.
    pub fn after(&self, changes: &Changes) -> Self {
        let kept = |flag: &AtomicBool| (changes.is_empty() && flag.load(Ordering::Relaxed)).into();
        let current = self.current().map(|current| match changes.is_empty() {
            true => current,
            false => Arc::new(VersionIndex { index: Arc::clone(&current.index), staleness: OnceLock::new() }),
        });
        Self {
            eligible: self.eligible,
            wanted: kept(&self.wanted),
            aborted: kept(&self.aborted),
            current: current.into(),
        }
    }

    #[inline]
    pub fn want(&self) {
        // Reading first keeps the flag's cache line shared between the threads that search.
        if self.eligible && !self.wanted.load(Ordering::Relaxed) {
            self.wanted.store(true, Ordering::Relaxed);
        }
    }

    /// Frees the index, and forgets that one was wanted.
    pub fn shed(&self) {
        self.wanted.store(false, Ordering::Relaxed);
        self.aborted.store(false, Ordering::Relaxed);
        self.set(None);
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.load(Ordering::Relaxed) && self.state() == IndexState::Building
    }

    pub fn state(&self) -> IndexState {
        if self.current().is_some_and(|current| current.staleness.get() == Some(&Staleness::Fresh)) {
            IndexState::Ready
        } else if self.wanted.load(Ordering::Relaxed) && !self.aborted.load(Ordering::Relaxed) {
            IndexState::Building
        } else {
            IndexState::None
        }
    }

    /// Builds the index of `view`, whose slot this is. Returns the bytes that it took.
    pub fn build(&self, view: &Arc<View>, caps: &IndexCaps, cancel: &AtomicBool) -> usize {
        let work = (caps.time.as_nanos() / WORK_UNIT.as_nanos()) as u64;
        let mut budget = Budget::until(Instant::now() + PATIENCE * caps.time).cancelled_by(cancel).with_allowance(work);
        match self.current().map(|current| current.staleness(view, &mut budget)) {
            Some(Ok(Staleness::Fresh)) => return 0,
            // An index that proves nothing makes room for its successor.
            Some(Ok(Staleness::Lowered)) => self.set(None),
            _ => {}
        }
        let Ok(index) = Index::build(&Scene::new(Arc::clone(view)), caps.bytes, &mut budget) else {
            self.aborted.store(!cancel.load(Ordering::Relaxed), Ordering::Relaxed);
            return 0;
        };
        let bytes = index.bytes();
        self.set(Some(Arc::new(VersionIndex { index: Arc::new(index), staleness: Staleness::Fresh.into() })));
        bytes
    }
}
