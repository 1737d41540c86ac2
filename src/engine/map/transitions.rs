//! Costs that depend on the terrain that a step leaves, as well as on the one that it enters.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use super::costs::Cost;
use super::terrain_set::TerrainSet;
use crate::engine::fault::{Fault, FaultKind, for_each};
use crate::engine::memory::MemoryCharge;

pub const MAX_TRANSITIONS: usize = 256;

/// Replaces the cost of the terrain that a step enters. A list that is `None` matches any terrain.
#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub from: Option<TerrainSet>,
    pub to: Option<TerrainSet>,
    pub cost: Cost,
}

/// Transitions in the order in which they are tried. All copies share the list.
#[derive(Clone, Debug, Default)]
pub struct Transitions(Option<Arc<Shared>>);

#[derive(Debug)]
struct Shared {
    list: Box<[Transition]>,
    /// Each request looks up its rules by their hash, and the list may be long.
    hash: u64,
    _charge: MemoryCharge,
}

impl Transitions {
    pub fn as_slice(&self) -> &[Transition] {
        self.0.as_ref().map_or(&[], |shared| &shared.list)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The rows, and the entries of all their lists.
    pub fn terrains_named(&self) -> usize {
        let lists = self.as_slice().iter().flat_map(|row| [&row.from, &row.to]).flatten();
        self.as_slice().len() + lists.map(|list| list.as_slice().len()).sum::<usize>()
    }

    pub(super) fn validate(&self) -> Result<(), Fault> {
        let count = self.as_slice().len();
        if count > MAX_TRANSITIONS {
            let detail = format!("there are at most {MAX_TRANSITIONS} transitions, not {count}; no flag raises that");
            return Err(Fault::new(FaultKind::TooLarge, detail).at("/transitions"));
        }
        for_each("transitions", self.as_slice(), |row| row.cost.validate("a transition").map_err(|it| it.at("/cost")))
    }
}

impl FromIterator<Transition> for Transitions {
    fn from_iter<I: IntoIterator<Item = Transition>>(rows: I) -> Self {
        let list: Box<[Transition]> = rows.into_iter().collect();
        let keys: Vec<_> = list.iter().map(|row| (&row.from, &row.to, row.cost.as_number().to_bits())).collect();
        let hash = foldhash::fast::FixedState::default().hash_one(keys);
        let charge = MemoryCharge::shared(size_of::<Shared>() + size_of_val(&*list));
        Self((!list.is_empty()).then(|| Arc::new(Shared { list, hash, _charge: charge })))
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_slice(), other.as_slice()) || self.as_slice() == other.as_slice()
    }
}

impl Hash for Transitions {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ref().map(|shared| shared.hash).hash(state);
    }
}
