//! The place of a view's index, from wanted to built to handed on to the next version.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::drift::Drift;
use super::{Index, IndexCaps, IndexState};
use crate::engine::budget::{Budget, Stop};
use crate::engine::scene::Scene;
use crate::engine::view::View;

/// What a unit of work takes in a build, which misses the caches more than a search does.
const WORK_UNIT: Duration = Duration::from_nanos(80);
/// By the clock, a build may take this many times its processor time.
const PATIENCE: u32 = 6;

#[derive(Clone, Debug, Default)]
struct Held {
    /// Built for this version or an earlier one.
    index: Option<Arc<Index>>,
    /// Worked out when it is first needed.
    drift: Option<Drift>,
    gave_way: bool,
}

impl Held {
    fn is_fresh(&self) -> bool {
        self.index.is_some() && self.drift == Some(Drift::None)
    }
}

#[derive(Debug)]
pub(crate) struct IndexSlot {
    /// Whether the view's rules are ones that get an index at all.
    eligible: bool,
    wanted: AtomicBool,
    held: RwLock<Held>,
}

impl IndexSlot {
    pub fn new(eligible: bool) -> Self {
        Self { eligible, wanted: AtomicBool::new(false), held: RwLock::default() }
    }

    fn held(&self) -> Held {
        self.held.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn change(&self, change: impl FnOnce(&mut Held)) {
        change(&mut self.held.write().unwrap_or_else(PoisonError::into_inner));
    }

    /// The slot of the next version, which is `unchanged` if it has the same paths.
    pub fn inherited(&self, unchanged: bool) -> Self {
        let held = if unchanged { self.held() } else { Held { index: self.held().index, ..Held::default() } };
        let wanted = unchanged && self.wanted.load(Ordering::Relaxed);
        Self { eligible: self.eligible, wanted: AtomicBool::new(wanted), held: RwLock::new(held) }
    }

    #[inline]
    pub fn want(&self) {
        // Reading first keeps the flag's cache line shared between the threads that search.
        if self.eligible && !self.wanted.load(Ordering::Relaxed) {
            self.wanted.store(true, Ordering::Relaxed);
        }
    }

    pub fn shed(&self) {
        self.wanted.store(false, Ordering::Relaxed);
        self.change(|held| *held = Held::default());
    }

    pub fn holds_index(&self) -> bool {
        self.held().index.is_some()
    }

    pub fn is_waiting(&self) -> bool {
        self.wanted.load(Ordering::Relaxed) && self.state() == IndexState::Building
    }

    pub fn state(&self) -> IndexState {
        match self.held() {
            held if held.is_fresh() => IndexState::Ready,
            held if !held.gave_way && self.wanted.load(Ordering::Relaxed) => IndexState::Building,
            _ => IndexState::None,
        }
    }

    /// The index if its distances are lower bounds on `view`, and whether they are exact.
    #[inline]
    pub(in crate::engine) fn usable(
        &self,
        view: &View,
        budget: &mut Budget,
    ) -> Result<Option<(Arc<Index>, bool)>, Stop> {
        let Held { index: Some(index), drift, .. } = self.held() else { return Ok(None) };
        let drift = match drift {
            Some(drift) => drift,
            None => {
                let drift = index.drift(view, budget)?;
                // A build may have ended meanwhile, and its drift stands.
                self.change(|held| held.drift = held.drift.or(Some(drift)));
                drift
            }
        };
        Ok((drift != Drift::Lowered).then_some((index, drift == Drift::None)))
    }

    /// Builds the index of `scene`, whose slot this is. Returns the bytes that it took.
    pub fn build(&self, scene: &Scene, caps: &IndexCaps, cancel: &AtomicBool) -> usize {
        let work = (caps.time.as_nanos() / WORK_UNIT.as_nanos()) as u64;
        let mut budget = Budget::until(Instant::now() + PATIENCE * caps.time).cancelled_by(cancel).with_allowance(work);
        match self.usable(&scene.view, &mut budget) {
            Ok(Some((_, true))) => return 0,
            // An index that proves nothing makes room for its successor.
            Ok(None) => self.change(|held| held.index = None),
            _ => {}
        }
        match Index::build(scene, caps.bytes, &mut budget) {
            Ok(index) => {
                let bytes = index.bytes();
                self.change(|held| {
                    *held = Held { index: Some(Arc::new(index)), drift: Some(Drift::None), gave_way: false }
                });
                bytes
            }
            Err(_) => {
                self.change(|held| held.gave_way = !cancel.load(Ordering::Relaxed));
                0
            }
        }
    }
}
