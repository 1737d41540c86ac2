//! The place of a view's indexes, from wanted to built to handed on to the next version.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use super::block_slot::BlockSlot;
use super::blocks::Blocks;
use super::staleness::Staleness;
use super::version::VersionIndex;
use super::{Index, IndexCaps, IndexKind, IndexState, Urgency};
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::map::Changes;
use crate::engine::view::View;
use crate::engine::view::scene::Scene;

/// What a unit of work takes in a build, which misses the caches more than a search does.
const WORK_UNIT: Duration = Duration::from_nanos(80);
/// By the clock, a build may take this many times its processor time.
const PATIENCE: u32 = 6;

/// The hub labels or landmarks of one version.
#[derive(Clone, Debug, Default)]
struct WholeIndex {
    current: Option<Arc<VersionIndex>>,
    /// Whether `current` was of no use to the last version that tried it.
    was_useless: bool,
    /// Where a build leaves its index for the versions that edits have made meanwhile.
    handover: Arc<OnceLock<Arc<Index>>>,
}

impl WholeIndex {
    fn is_lacking(&self) -> bool {
        self.current.as_ref().is_none_or(|current| current.is_useless().unwrap_or(self.was_useless))
    }
}

#[derive(Debug)]
pub(crate) struct IndexSlot {
    /// Whether the view's rules are ones that get an index at all.
    pub eligible: bool,
    wanted: AtomicBool,
    /// Whether a query has wanted one, on this version or an earlier one.
    queried: AtomicBool,
    /// Whether a search has used the blocks, which plain ground has no other need of.
    tables_wanted: AtomicBool,
    /// Whether a build of hub labels or landmarks has passed its caps, so that another would too.
    aborted: AtomicBool,
    held: RwLock<WholeIndex>,
    blocks: BlockSlot,
}

/// Sets a flag. Reading it first keeps its cache line shared between the threads that search.
#[inline]
fn raise(flag: &AtomicBool) {
    if !flag.load(Ordering::Relaxed) {
        flag.store(true, Ordering::Relaxed);
    }
}

impl IndexSlot {
    pub fn new(eligible: bool) -> Self {
        let [wanted, queried, tables_wanted, aborted] = Default::default();
        Self {
            eligible,
            wanted,
            queried,
            tables_wanted,
            aborted,
            held: RwLock::default(),
            blocks: BlockSlot::default(),
        }
    }

    /// Takes over an index that was built for another version, if this one lacks any. Returns what it then holds.
    fn held(&self) -> RwLockReadGuard<'_, WholeIndex> {
        let read = || self.held.read().unwrap_or_else(PoisonError::into_inner);
        let held = read();
        let Some(handed) = held.handover.get() else { return held };
        let current =
            if held.is_lacking() { Some(VersionIndex::of(handed, OnceLock::new())) } else { held.current.clone() };
        drop(held);
        self.set(WholeIndex { current, ..WholeIndex::default() });
        read()
    }

    pub fn current(&self) -> Option<Arc<VersionIndex>> {
        self.held().current.clone()
    }

    fn set(&self, held: WholeIndex) {
        let old = std::mem::replace(&mut *self.held.write().unwrap_or_else(PoisonError::into_inner), held);
        // Freeing an index takes time, for which queries should not be locked out.
        drop(old);
    }

    /// Returns the blocks of `view`, whose slot this is, and wants their tables. Returns `None` if its costs do not
    /// fit their lanes.
    pub fn blocks(&self, view: &Arc<View>, budget: &mut Budget) -> Result<Option<Arc<Blocks>>, Stop> {
        if self.eligible {
            raise(&self.tables_wanted);
        }
        self.blocks.get(view, budget)
    }

    pub fn has_tables(&self) -> bool {
        self.blocks.is(|blocks| blocks.bytes() > 0)
    }

    /// The slot of the version that `changes` lead to.
    pub fn after(&self, changes: &Changes) -> Self {
        let mut held = self.held().clone();
        let (is_same, is_lacking) = (changes.is_empty(), held.is_lacking());
        if !is_same {
            held.current = held.current.map(|current| VersionIndex::of(&current.index, OnceLock::new()));
            held.was_useless = is_lacking;
        }
        let kept = |flag: &AtomicBool, if_edited: bool| ((is_same || if_edited) && flag.load(Ordering::Relaxed)).into();
        Self {
            eligible: self.eligible,
            // A wish that has not been met outlasts an edit, or a map that is edited every tick would never get its index.
            wanted: kept(&self.wanted, is_lacking),
            queried: kept(&self.queried, true),
            tables_wanted: kept(&self.tables_wanted, true),
            aborted: kept(&self.aborted, self.has_tables()),
            held: held.into(),
            blocks: self.blocks.after(),
        }
    }

    /// Wants an index before any query has.
    pub fn request(&self) {
        raise(&self.wanted);
    }

    /// Notes that a query has come which an index would speed up.
    #[inline]
    pub fn want(&self) {
        if self.eligible {
            raise(&self.wanted);
            raise(&self.queried);
        }
    }

    pub fn is_queried(&self) -> bool {
        self.queried.load(Ordering::Relaxed)
    }

    /// Frees the indexes, and forgets that any was wanted.
    pub fn shed(&self) {
        [&self.wanted, &self.tables_wanted, &self.aborted].iter().for_each(|flag| flag.store(false, Ordering::Relaxed));
        self.set(WholeIndex::default());
        self.blocks.shed();
    }

    /// Whether the blocks are the index of `view`, and not just what its hub labels fall back on.
    fn relies_on_blocks(&self, view: Option<&View>) -> bool {
        self.aborted.load(Ordering::Relaxed) || view.is_some_and(|view| view.features != Features::NONE)
    }

    /// `view` is the slot's own, if it has been built.
    pub fn state(&self, view: Option<&View>) -> IndexState {
        let is_ready = |current: &Arc<VersionIndex>| {
            current.is_fresh() && (current.index.kind() != IndexKind::SlowHubs || self.blocks.is(Blocks::is_filled))
        };
        if self.held().current.as_ref().is_some_and(is_ready) {
            IndexState::Ready
        } else if self.relies_on_blocks(view) && self.blocks.is(Blocks::is_filled) {
            if self.has_tables() { IndexState::Ready } else { IndexState::None }
        } else if self.wanted.load(Ordering::Relaxed) && (!self.aborted.load(Ordering::Relaxed) || self.lacks_tables())
        {
            IndexState::Building
        } else {
            IndexState::None
        }
    }

    fn lacks_tables(&self) -> bool {
        self.tables_wanted.load(Ordering::Relaxed) && self.blocks.is(|blocks| !blocks.is_filled())
    }

    /// How soon a build is wanted, if at all.
    pub fn urgency(&self, view: Option<&View>) -> Option<Urgency> {
        if self.lacks_tables() {
            return Some(Urgency::Now);
        }
        let is_waiting = self.wanted.load(Ordering::Relaxed) && self.state(view) == IndexState::Building;
        is_waiting.then(|| if self.held().is_lacking() { Urgency::Now } else { Urgency::OncePaused })
    }

    /// Builds what is wanted for `view`, whose slot this is, with at least the urgency `least`. Returns the bytes
    /// that it took.
    pub fn build(&self, view: &Arc<View>, least: Urgency, caps: &IndexCaps, cancel: &AtomicBool) -> usize {
        let work = (caps.time.as_nanos() / WORK_UNIT.as_nanos()) as u64;
        let budget = || Budget::until(Instant::now() + PATIENCE * caps.time).cancelled_by(cancel).with_allowance(work);
        let blocks = || self.blocks(view, &mut Budget::unlimited()).ok().flatten();
        let is_due = self.state(Some(view)) == IndexState::Building
            && !self.aborted.load(Ordering::Relaxed)
            && (least == Urgency::OncePaused || self.held().is_lacking());
        let mut bytes = 0;
        if is_due && (view.features == Features::NONE || blocks().is_none()) {
            bytes = self.build_whole(view, caps.bytes, &mut budget()).unwrap_or_else(|| {
                self.aborted.store(!cancel.load(Ordering::Relaxed), Ordering::Relaxed);
                0
            });
        }
        let has_slow_hubs = self.current().is_some_and(|current| current.index.kind() == IndexKind::SlowHubs);
        let needs_tables = self.relies_on_blocks(Some(view)) || has_slow_hubs || self.lacks_tables();
        if let Some(blocks) = needs_tables.then(blocks).flatten().filter(|blocks| !blocks.is_filled()) {
            let before = blocks.bytes();
            // Searches build what there was no time for.
            if blocks.fill(before.saturating_add(caps.bytes.saturating_sub(bytes)), &mut budget()).is_ok()
                || !cancel.load(Ordering::Relaxed)
            {
                blocks.finish();
            }
            bytes += blocks.bytes().saturating_sub(before);
        }
        bytes
    }

    /// Builds hub labels or landmarks. Returns the bytes that they took, or `None` if the build was aborted.
    fn build_whole(&self, view: &Arc<View>, max_bytes: usize, budget: &mut Budget) -> Option<usize> {
        let (handover, was_lacking) = Some(self.held()).map(|held| (Arc::clone(&held.handover), held.is_lacking()))?;
        if self.current().is_some_and(|current| current.staleness(view, budget) == Ok(Staleness::Fresh)) {
            return Some(0);
        }
        if was_lacking {
            // An index that proves nothing makes room for its successor.
            self.set(WholeIndex { handover: Arc::clone(&handover), ..WholeIndex::default() });
        }
        let index = Arc::new(Index::build(&Scene::new(Arc::clone(view)), max_bytes, budget).ok()?);
        self.set(WholeIndex {
            current: Some(VersionIndex::of(&index, Staleness::Fresh.into())),
            ..WholeIndex::default()
        });
        if was_lacking {
            handover.get_or_init(|| Arc::clone(&index));
        }
        Some(index.bytes())
    }
}
