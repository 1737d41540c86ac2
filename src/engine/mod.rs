//! Pathfinding. Synchronous, and knows nothing of HTTP, JSON or SQL.

mod budget;
mod cpu;
mod fault;
mod geometry;
mod index;
mod map;
mod memory;
mod path;
mod plan;
mod query;
mod questions;
mod scene;
mod search;
mod snapshot;
mod view;

pub use budget::{Budget, Stop};
pub use fault::{Fault, FaultKind, pointer_segment};
pub use geometry::{Area, Point};
pub use index::{IndexCaps, IndexState};
pub use map::{
    Cost, Costs, Diagonal, Edit, Ends, Fence, Layout, LayoutBuilder, Link, MAX_LINKS, MAX_PROFILES, MAX_SIDE, MAX_SIZE,
    MAX_TERRAINS, MapSpec, Movement, Paint, Profiles, Rules, Terrain, check_size,
};
pub use memory::resident_bytes;
pub use query::{
    Algorithm, Format, Goals, Method, Overlay, PathAnswer, PathQuery, Penalty, Reason, Route, Stats, Status, TraceNode,
    TraceStep, Unit,
};
pub use questions::{FlowField, FlowQuery, MatrixQuery, ReachableQuery, Reached};
pub use scene::Scene;
pub use search::Scratch;
pub use snapshot::Map;
