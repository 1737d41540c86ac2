//! Pathfinding. Synchronous, and knows nothing of HTTP, JSON, SQL or flags.

mod budget;
mod cpu;
mod crowd;
mod distance;
mod fault;
mod features;
mod geometry;
mod goal;
mod handover;
mod helpers;
mod index;
mod map;
mod memory;
mod moves;
mod path;
mod plan;
mod prepared;
mod query;
mod search;
mod shape;
mod switches;
mod topology;
mod view;

pub use budget::{Budget, Stop};
pub use cpu::with_portable_code;
pub use crowd::{Memo, MoveStatus, Speed};
pub use fault::{Fault, FaultKind, Limit, pointer_segment};
pub use geometry::{Area, Point};
pub use goal::{GoalRange, Goals};
pub use index::{IndexCaps, IndexState, Urgency};
pub use map::{
    Cost, Costs, Edit, Ends, Fence, Layout, LayoutBuilder, Link, MAX_FLOORS, MAX_LINKS, MAX_NAME_CHARS, MAX_PROFILES,
    MAX_SIDE, MAX_SIZE, MAX_TERRAINS, MAX_TRANSITIONS, MapSpec, Movement, Paint, Profiles, Rules, SightRules,
    StatedRules, Terrain, TerrainBlock, TerrainSet, Transition, Transitions, check_size, freed_wall,
};
pub use memory::resident_bytes;
pub use moves::points::{LastStep, MovementPoints};
pub use path::{Format, Route};
pub use plan::{Algorithm, Method};
pub use prepared::PreparedMap;
pub use query::{
    Answer, CheckFormat, CheckQuery, CrowdQuery, CrowdUnit, FieldOfView, FlowField, FlowQuery, MAX_STEPS, Matrix,
    MatrixQuery, Move, MovePath, MoveRange, MoveTimes, NearGoal, NearestQuery, PathAnswer, PathQuery, Pathfinder,
    Query, QueryHelpers, Question, ReachableQuery, Reached, Reason, Region, Regions, RegionsQuery, Sampling, Scratch,
    SightQuery, Stats, Status, Tactics, TraceNode, TraceStep, VisibleQuery,
};
pub use shape::{GridKind, Shape, Wrap};
pub use topology::{Diagonal, RangeShape};
pub use view::{Overlay, Penalty};
