//! What a map consists of: terrain, costs, movement rules, links, fences and floors.

pub(super) mod cells;
mod changes;
mod costs;
mod data;
mod edit;
mod fences;
mod floors;
mod layout;
mod links;
mod movement;
mod paint;
mod sight;
mod terrain;
mod terrain_block;
mod terrain_set;
mod transitions;

pub(super) use changes::Changes;
pub use costs::{Cost, Costs, freed_wall};
pub(super) use data::MapData;
pub use data::{MAX_PROFILES, MapSpec, Profiles};
pub use edit::Edit;
pub use fences::Fence;
pub(super) use fences::Fences;
pub(super) use floors::Floors;
pub use floors::MAX_FLOORS;
pub use layout::{Layout, LayoutBuilder, MAX_SIDE, MAX_TERRAINS, check_size};
pub(super) use links::{DirectedLink, DirectedLinks, LinkCosts};
pub use links::{Ends, Link, MAX_LINKS};
pub use movement::{MAX_SIZE, Movement, Rules, StatedRules};
pub use paint::Paint;
pub use sight::SightRules;
pub use terrain::{MAX_NAME_CHARS, Terrain};
pub use terrain_block::TerrainBlock;
pub use terrain_set::TerrainSet;
pub use transitions::{MAX_TRANSITIONS, Transition, Transitions};
