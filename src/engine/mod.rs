//! Pathfinding. Synchronous, and knows nothing of HTTP, JSON or SQL.

mod budget;
mod fault;
mod geometry;
mod map;
mod memory;
mod query;

pub use budget::{Budget, Stop};
pub use fault::{Fault, FaultKind, pointer_segment};
pub use geometry::{Area, Point};
pub use map::{
    Cost, Costs, Diagonal, Edit, Ends, Fence, Layout, LayoutBuilder, Link, MAX_LINKS, MAX_PROFILES, MAX_SIDE, MAX_SIZE,
    MAX_TERRAINS, MapSpec, Movement, Paint, Profiles, Rules, Terrain, check_size,
};
pub use memory::resident_bytes;
pub use query::{
    Algorithm, Format, Goals, Method, Overlay, PathAnswer, PathQuery, Penalty, Reason, Route, Stats, Status, TraceNode,
    TraceStep, Unit,
};
