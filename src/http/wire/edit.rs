//! The bodies of an edit and of a clone.

use serde::Deserialize;
use utoipa::ToSchema;

use super::geometry::{EndsBody, FenceBody, LinkBody, converted};
use super::movement::ProfileTable;
use crate::engine::{Area, Costs, Edit, Paint, Terrain};

/// Gives every cell of an area a terrain, which the map's costs must cover.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Paint)]
pub struct PaintBody {
    area: Area,
    terrain: Terrain,
}

impl From<PaintBody> for Paint {
    fn from(PaintBody { area, terrain }: PaintBody) -> Self {
        Self { area, terrain }
    }
}

/// Changes to a map, applied whole or not at all. Removals come before additions.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"set": [{"area": [2, 0], "terrain": "."}]})))]
pub struct MapEdit {
    /// Applied in order.
    set: Option<Vec<PaintBody>>,
    /// Merged into the map's, before `set`.
    costs: Option<Costs>,
    /// Replaces all of the map's profiles.
    profiles: Option<ProfileTable>,
    remove_links: Option<Vec<EndsBody>>,
    /// Each replaces any link with the same ends.
    add_links: Option<Vec<LinkBody>>,
    remove_fences: Option<Vec<EndsBody>>,
    /// Each replaces any fence with the same ends.
    add_fences: Option<Vec<FenceBody>>,
    /// The map's new lifetime after each write; 0 keeps it for good.
    pub ttl_seconds: Option<u64>,
}

impl From<MapEdit> for Edit {
    fn from(edit: MapEdit) -> Self {
        Self {
            set: converted(edit.set),
            costs: edit.costs.unwrap_or_default(),
            profiles: edit.profiles.map(|table| table.0),
            remove_links: converted(edit.remove_links),
            add_links: converted(edit.add_links),
            remove_fences: converted(edit.remove_fences),
            add_fences: converted(edit.add_fences),
        }
    }
}

#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(examples(json!({"id": "dungeon-17", "ttl_seconds": 3600})))]
pub struct CloneRequest {
    /// The copy's id, which must be free; a random one if not given.
    #[schema(pattern = "^[A-Za-z0-9][A-Za-z0-9._:-]{0,127}$")]
    pub id: Option<String>,
    /// Deletes the copy this long after its last write. The source's expiry is not inherited.
    pub ttl_seconds: Option<u64>,
}
