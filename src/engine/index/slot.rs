//! The place of a view's indexes, from wanted to built to handed on to the next version.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};
use std::time::{Duration, Instant};

use super::IndexCaps;
use super::block_slot::BlockSlot;
use super::blocks::{Blocks, Interruption, Width};
use super::hubs::Hubs;
use super::schedule::{Build, HubStatus, Status, TableStatus, Urgency};
use super::staleness::{IndexedMap, Staleness};
use super::version::VersionHubs;
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::handover::Handover;
use crate::engine::map::Changes;
use crate::engine::switches::Speedup;
use crate::engine::view::View;

/// What a unit of work takes in a build, which misses the caches more than a search does.
const WORK_UNIT: Duration = Duration::from_nanos(80);
/// By the clock, a build may take this many times its processor time.
const PATIENCE: u32 = 6;

/// The hub labels of one version.
#[derive(Clone, Debug)]
enum HubState {
    Unbuilt,
    Built(Arc<VersionHubs>),
    /// A build has passed its caps, so another would too. It may have left stale labels in use.
    TooLarge(Option<Arc<VersionHubs>>),
}

impl HubState {
    fn in_use(&self) -> Option<&Arc<VersionHubs>> {
        match self {
            Self::Built(hubs) | Self::TooLarge(Some(hubs)) => Some(hubs),
            Self::Unbuilt | Self::TooLarge(None) => None,
        }
    }

    fn status(&self) -> HubStatus {
        match self {
            Self::Unbuilt => HubStatus::Lacking,
            Self::Built(hubs) => hubs.status(),
            Self::TooLarge(_) => HubStatus::Unsuitable,
        }
    }
}

/// What has been asked of a slot, a bit for each of the constants. Queries set them without a lock.
#[derive(Debug, Default)]
struct Demand(AtomicU8);

impl Demand {
    /// An upload or a long query wants an index.
    const INDEX: u8 = 1;
    /// A query has wanted one, on this version or an earlier one.
    const QUERIED: u8 = 2;
    /// By width: a search has used those blocks.
    const TABLES: [u8; 2] = [4, 8];

    #[inline]
    fn has(&self, bits: u8) -> bool {
        self.0.load(Ordering::Relaxed) & bits == bits
    }

    /// Reading first keeps the cache line shared between the threads that search.
    #[inline]
    fn add(&self, bits: u8) {
        if !self.has(bits) {
            self.0.fetch_or(bits, Ordering::Relaxed);
        }
    }
}

/// The hub labels and the blocks of one view, and what has been asked of them.
#[derive(Debug)]
pub(crate) struct IndexSlot {
    /// Whether the view's rules are ones that get an index at all.
    pub eligible: bool,
    demand: Demand,
    hubs: RwLock<HubState>,
    /// Where a build leaves its labels for the versions that edits have made meanwhile, or `None` if it has passed its
    /// caps.
    arriving_hubs: Handover<Option<Arc<IndexedMap>>>,
    /// By width.
    blocks: [BlockSlot; 2],
}

/// What queries use.
impl IndexSlot {
    pub fn new(eligible: bool) -> Self {
        let (hubs, blocks) = (HubState::Unbuilt.into(), Width::BOTH.map(BlockSlot::new));
        Self { eligible, demand: Demand::default(), hubs, arriving_hubs: Handover::default(), blocks }
    }

    pub fn hubs(&self) -> Option<Arc<VersionHubs>> {
        self.hub_state().in_use().cloned()
    }

    /// Takes over the result of a build for another version, if this one lacks labels. Returns what it then has.
    fn hub_state(&self) -> HubState {
        let state = self.hubs.read().unwrap_or_else(PoisonError::into_inner).clone();
        let Some(arrived) = self.arriving_hubs.get() else { return state };
        let state = match &*arrived {
            _ if state.status() != HubStatus::Lacking => state,
            Some(indexed) => self.set(HubState::Built(VersionHubs::of(Arc::clone(indexed), OnceLock::new()))),
            None => self.set(HubState::TooLarge(None)),
        };
        self.arriving_hubs.clear();
        state
    }

    /// Returns the new `state`.
    fn set(&self, state: HubState) -> HubState {
        let old = std::mem::replace(&mut *self.hubs.write().unwrap_or_else(PoisonError::into_inner), state.clone());
        // Freeing labels takes time, for which queries should not be locked out.
        drop(old);
        state
    }

    /// Runs `search` on the narrow blocks of `view`, whose slot this is, and if it must on the wide ones. Their tables
    /// are wanted from then on. Returns `None` if another kind of search must answer.
    pub fn search_blocks<T>(
        &self,
        view: &Arc<View>,
        budget: &mut Budget,
        mut search: impl FnMut(&Blocks, &mut Budget) -> Result<T, Interruption>,
    ) -> Result<Option<T>, Stop> {
        for (slot, tables) in self.blocks.iter().zip(Demand::TABLES) {
            let Some(blocks) = slot.get(view, budget)? else { continue };
            if self.eligible {
                self.demand.add(tables);
            }
            match search(&blocks, budget) {
                Ok(found) => return Ok(Some(found)),
                Err(Interruption::Stopped(stop)) => return Err(stop),
                Err(Interruption::Declined) => break,
                Err(Interruption::TooNarrow) => {}
            }
        }
        Ok(None)
    }

    /// Returns what `look` makes of the view's own blocks, if there are any yet. Those are the narrow ones, unless the
    /// view's costs need wide lanes.
    fn own_blocks<T>(&self, look: impl Fn(&Blocks) -> T) -> Option<T> {
        self.blocks.iter().find_map(|slot| slot.look(&look))
    }

    pub fn has_tables(&self) -> bool {
        self.own_blocks(|blocks| blocks.bytes() > 0) == Some(true)
    }

    /// Notes that a query has come which an index would speed up.
    #[inline]
    pub fn want(&self) {
        if self.eligible {
            self.demand.add(Demand::INDEX | Demand::QUERIED);
        }
    }
}

/// What `PreparedMap` uses to build the indexes, hand them on and free them.
impl IndexSlot {
    /// The slot of the version that `changes` lead to.
    pub fn after(&self, changes: &Changes) -> Self {
        // The handover is shared before the state is read, so labels that arrive meanwhile are in at least one of them.
        let (arriving_hubs, state) = (self.arriving_hubs.after(), self.hub_state());
        let (mut demand, edited) = (self.demand.0.load(Ordering::Relaxed), state.in_use().map(|it| it.after_edit()));
        // If the labels still help, only another long query asks for new ones. Otherwise the demand outlasts the edit,
        // or a map that is edited every tick would never get its index.
        if !changes.is_empty() && edited.as_ref().is_some_and(|hubs| hubs.status() != HubStatus::Lacking) {
            demand &= !Demand::INDEX;
        }
        let hubs = match state {
            _ if changes.is_empty() => state,
            // If there was no room for tables either, memory may only have been short, so the next version tries again.
            HubState::TooLarge(_) if self.table_status() != TableStatus::NoRoom => HubState::TooLarge(edited),
            _ => edited.map_or(HubState::Unbuilt, HubState::Built),
        };
        let blocks = self.blocks.each_ref().map(BlockSlot::after);
        Self { eligible: self.eligible, demand: Demand(demand.into()), hubs: hubs.into(), arriving_hubs, blocks }
    }

    /// Wants an index before any query has.
    pub fn request(&self) {
        self.demand.add(Demand::INDEX);
    }

    pub fn is_queried(&self) -> bool {
        self.demand.has(Demand::QUERIED)
    }

    /// Frees the indexes, and forgets that any was wanted.
    pub fn shed(&self) {
        self.demand.0.fetch_and(Demand::QUERIED, Ordering::Relaxed);
        self.arriving_hubs.clear();
        self.set(HubState::Unbuilt);
        self.blocks.iter().for_each(BlockSlot::shed);
    }

    /// What its indexes take, but for labels that are about to be replaced.
    pub fn lasting_bytes(&self) -> usize {
        let hubs = self.hubs().filter(|hubs| matches!(hubs.status(), HubStatus::Fresh | HubStatus::Slow));
        let tables = self.blocks.iter().filter_map(|slot| slot.look(Blocks::bytes));
        hubs.map_or(0, |hubs| hubs.hubs().bytes()) + tables.sum::<usize>()
    }

    /// The blocks that searches have used, and whose tables have not been built.
    fn lacking_tables(&self) -> impl Iterator<Item = &BlockSlot> {
        let used = self.blocks.iter().zip(Demand::TABLES).filter(|(_, tables)| self.demand.has(*tables));
        used.map(|(slot, _)| slot).filter(|slot| slot.look(Blocks::is_filled) == Some(false))
    }

    fn table_status(&self) -> TableStatus {
        let status = self.own_blocks(|blocks| match blocks.bytes() {
            _ if !blocks.is_filled() => TableStatus::Unbuilt,
            0 => TableStatus::NoRoom,
            _ => TableStatus::Built,
        });
        status.unwrap_or(TableStatus::Unbuilt)
    }

    /// Returns what the schedule needs to know. `view` is the slot's own, if it has been built.
    pub fn status(&self, view: Option<&View>) -> Status {
        let is_plain = view.is_none_or(|view| view.features == Features::NONE) && Speedup::HubLabels.is_on();
        Status {
            is_wanted: self.demand.has(Demand::INDEX),
            searches_lack_tables: self.lacking_tables().next().is_some(),
            hubs: if is_plain { self.hub_state().status() } else { HubStatus::Unsuitable },
            tables: self.table_status(),
        }
    }

    /// Builds what is wanted for `view`, whose slot this is, with at least the urgency `least`. Returns the bytes
    /// that it took.
    pub fn build(&self, view: &Arc<View>, least: Urgency, caps: &IndexCaps, cancel: &AtomicBool) -> usize {
        let work = (caps.time.as_nanos() / WORK_UNIT.as_nanos()) as u64;
        let mut bytes = 0;
        // There are hub labels, and tables of two widths.
        for _ in 0..3 {
            let next = self.status(Some(view)).next_build(least);
            let Some(build) = next.filter(|_| !cancel.load(Ordering::Relaxed)) else { break };
            let budget =
                &mut Budget::until(Instant::now() + PATIENCE * caps.time).cancelled_by(cancel).with_allowance(work);
            let room = caps.bytes.saturating_sub(bytes);
            bytes += match build {
                Build::Hubs => self.build_hubs(view, room, budget),
                Build::Tables => self.build_tables(view, room, budget),
            };
        }
        bytes
    }

    /// Returns the bytes that the new labels take.
    fn build_hubs(&self, view: &View, room: usize, budget: &mut Budget) -> usize {
        let mut stale = self.hubs();
        if stale.as_ref().is_some_and(|hubs| hubs.staleness(view, budget) == Ok(Staleness::Fresh)) {
            return 0;
        }
        // Labels that prove nothing make room for their successors.
        if stale.take_if(|hubs| hubs.status() == HubStatus::Lacking).is_some() {
            self.set(HubState::Unbuilt);
        }
        let built = Hubs::build(view, room, budget).ok().map(|hubs| Arc::new(IndexedMap::new(hubs, view)));
        self.set(match &built {
            Some(indexed) => HubState::Built(VersionHubs::of(Arc::clone(indexed), Staleness::Fresh.into())),
            None if budget.is_cancelled() => return 0,
            None => HubState::TooLarge(stale.clone()),
        });
        let bytes = built.as_ref().map_or(0, |indexed| indexed.hubs.bytes());
        if stale.is_none() {
            // This gives the result to the versions that edits have made meanwhile. This version has it already.
            self.arriving_hubs.put(&Arc::new(built));
            self.arriving_hubs.clear();
        }
        bytes
    }

    /// Fills the blocks that suit the view's own costs, or else those that searches have used. Returns the bytes that
    /// the new tables take.
    fn build_tables(&self, view: &Arc<View>, room: usize, budget: &mut Budget) -> usize {
        let made = |slot: &BlockSlot| slot.get(view, &mut Budget::unlimited()).ok().flatten();
        let own = self.blocks.iter().find_map(made).filter(|blocks| !blocks.is_filled());
        let Some(blocks) = own.or_else(|| self.lacking_tables().find_map(made)) else { return 0 };
        let before = blocks.bytes();
        // A build that runs out of time counts as finished, as searches build the tables that it has left.
        if blocks.fill(if Speedup::Tables.is_on() { before.saturating_add(room) } else { 0 }, budget).is_ok()
            || !budget.is_cancelled()
        {
            blocks.finish();
        }
        blocks.bytes().saturating_sub(before)
    }
}
