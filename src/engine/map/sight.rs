//! The movement rules that say what stops sight.

use super::terrain_set::TerrainSet;
use crate::engine::fault::Fault;

/// What stops sight. A terrain that is in neither set stops it if it is blocked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SightRules {
    pub transparent: TerrainSet,
    pub opaque: TerrainSet,
    pub obstacles_stop_sight: bool,
}

impl Default for SightRules {
    fn default() -> Self {
        Self { transparent: TerrainSet::default(), opaque: TerrainSet::default(), obstacles_stop_sight: true }
    }
}

impl SightRules {
    pub(crate) fn names_terrain(&self) -> bool {
        !(self.transparent.is_empty() && self.opaque.is_empty())
    }

    /// Refuses a terrain that is in both sets, and blames the field `stated`.
    pub(super) fn validate(&self, stated: &str) -> Result<(), Fault> {
        let Some(terrain) = self.transparent.first_shared(&self.opaque) else { return Ok(()) };
        let detail = format!(
            "the terrain {:?} is both transparent and opaque; a list that is left out comes from the profile or the \
             map, so state both to move a terrain from one to the other",
            terrain.to_string()
        );
        Err(Fault::field(format!("/{stated}"), detail))
    }
}
