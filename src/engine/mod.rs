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
mod prepared;
mod query;
mod questions;
mod scene;
mod search;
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
pub use prepared::PreparedMap;
pub use query::{
    Algorithm, Answer, CheckQuery, Format, Goals, Method, NearestQuery, Overlay, PathAnswer, PathQuery, Penalty, Query,
    Question, Reason, Route, SightQuery, Stats, Status, TraceNode, TraceStep, Unit,
};
pub use questions::{FlowField, FlowQuery, MatrixQuery, MoveRange, ReachableQuery, Reached};
pub use scene::Scene;
pub use search::Scratch;
