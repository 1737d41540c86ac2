//! The lists of terrains that sight and transitions name.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::terrain::Terrain;
use crate::engine::memory::MemoryCharge;

/// Some terrains, which all copies of the set share.
#[derive(Clone, Debug, Default)]
pub struct TerrainSet(Option<Arc<(Box<[Terrain]>, MemoryCharge)>>);

impl TerrainSet {
    /// Each terrain once, in rising order.
    pub fn as_slice(&self) -> &[Terrain] {
        self.0.as_ref().map_or(&[], |shared| &shared.0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn contains(&self, terrain: &Terrain) -> bool {
        self.as_slice().binary_search(terrain).is_ok()
    }

    /// The first terrain that is in both sets. It looks up each of the smaller one.
    pub(super) fn first_shared<'a>(&'a self, other: &'a Self) -> Option<&'a Terrain> {
        let (few, many) = if self.as_slice().len() < other.as_slice().len() { (self, other) } else { (other, self) };
        few.as_slice().iter().find(|terrain| many.contains(terrain))
    }
}

impl FromIterator<Terrain> for TerrainSet {
    fn from_iter<I: IntoIterator<Item = Terrain>>(terrains: I) -> Self {
        let mut terrains: Vec<Terrain> = terrains.into_iter().collect();
        terrains.sort_unstable();
        terrains.dedup();
        Self((!terrains.is_empty()).then(|| {
            let charge = MemoryCharge::shared(size_of::<(Box<[Terrain]>, MemoryCharge)>() + size_of_val(&*terrains));
            Arc::new((terrains.into(), charge))
        }))
    }
}

impl PartialEq for TerrainSet {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.as_slice(), other.as_slice()) || self.as_slice() == other.as_slice()
    }
}

impl Eq for TerrainSet {}

impl Hash for TerrainSet {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}
