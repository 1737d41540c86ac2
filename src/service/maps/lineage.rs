//! A map's place among the stored revisions, and which of those are in memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::locked;
use crate::engine::{Edit, PreparedMap};

/// Work is counted in cells decoded. This is what any edit takes,
const EDIT_WORK: u64 = 4096;
/// and this what each of its areas, links, fences and costs adds.
pub const ITEM_WORK: u64 = 512;

/// A stored revision, decoded.
#[derive(Clone)]
pub struct Decoded {
    pub number: u64,
    pub map: Arc<PreparedMap>,
    /// The work of replaying the log from the base to here.
    pub backlog: u64,
}

#[derive(Clone)]
pub struct Lineage {
    pub head: Decoded,
    /// The newest revision that other maps descend from too. It is kept in memory so that they, once
    /// loaded, share its cells and views.
    pub fork: Option<Decoded>,
    /// The oldest such revision, kept for the maps that branched off before `fork`.
    pub root: Option<Decoded>,
}

impl Lineage {
    /// Of a map that is stored whole.
    pub fn base(number: u64, map: Arc<PreparedMap>) -> Self {
        Self { head: Decoded { number, map, backlog: 0 }, fork: None, root: None }
    }

    pub fn advance(&mut self, number: u64, map: Arc<PreparedMap>, work: u64) {
        self.head = Decoded { number, map, backlog: self.head.backlog.saturating_add(work) };
    }

    /// Notes that another map shares the head.
    pub fn branch(&mut self) {
        self.fork = Some(self.head.clone());
        self.root.get_or_insert_with(|| self.head.clone());
    }
}

/// The work of decoding, encoding or preparing a whole map.
pub fn map_work(map: &PreparedMap) -> u64 {
    u64::from(map.layout().width()) * u64::from(map.layout().height()) + 64 * map.links().len() as u64
}

/// Roughly the work of applying `edit`, which need not be valid, to `map`.
pub fn edit_work(edit: &Edit, map: &PreparedMap) -> u64 {
    let links = edit.add_links.len() + edit.remove_links.len();
    let profile_items = edit.profiles.iter().flatten().map(|(_, profile)| 1 + profile.costs.table.len());
    let items = edit.set.len() + links + edit.add_fences.len() + edit.remove_fences.len() + edit.costs.table.len();
    let parts = [
        EDIT_WORK + 16 * map.layout().terrains().len() as u64,
        ITEM_WORK * (items + profile_items.sum::<usize>()) as u64,
        if links > 0 { 64 * map.links().len() as u64 } else { 0 },
        if edit.costs.is_empty() { 0 } else { map_work(map) / 8 },
    ];
    let side = |length: i32| u64::from(length.unsigned_abs());
    let areas = edit.set.iter().map(|paint| side(paint.area.width) * side(paint.area.height));
    areas.chain(parts).fold(0, u64::saturating_add)
}

/// Finds a revision by its number for as long as anything else keeps it in memory.
#[derive(Default)]
pub struct Revisions(Mutex<HashMap<u64, (Weak<PreparedMap>, u64)>>);

impl Revisions {
    pub fn get(&self, number: u64) -> Option<Decoded> {
        let revisions = locked(&self.0);
        let (map, backlog) = revisions.get(&number)?;
        Some(Decoded { number, map: map.upgrade()?, backlog: *backlog })
    }

    /// The revisions must have been committed: the numbers of a failed write are given out again.
    pub fn add(&self, lineage: &Lineage) {
        let mut revisions = locked(&self.0);
        if revisions.len() + 3 > revisions.capacity() {
            revisions.retain(|_, (map, _)| map.strong_count() > 0);
            let alive = revisions.len();
            revisions.reserve(alive + 16);
        }
        for revision in lineage.root.iter().chain(&lineage.fork).chain([&lineage.head]) {
            revisions.insert(revision.number, (Arc::downgrade(&revision.map), revision.backlog));
        }
    }

    pub fn clear(&self) {
        locked(&self.0).clear();
    }
}
